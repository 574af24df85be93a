#include <lockstep/group/core_grid.hpp>

#include <algorithm>
#include <utility>

#include "group/local_access.hpp"

namespace lockstep::group {

CoreGrid::CoreGrid(Hardware hardware) : grid_(std::move(hardware)), memories_(grid_.cores()) {}

// A core gets its memory when it is first touched, as most runs use a few cores of many.
std::span<std::byte> CoreGrid::memory(Coordinate core) {
  const std::size_t bytes = grid_.hardware().local_bytes;
  std::vector<Line>& lines = memories_[grid_.index_of(core)];
  if (lines.empty()) {
    Line unwritten{};
    std::ranges::fill(unwritten.bytes, std::byte{0xff});
    lines.assign(bytes / sizeof(Line) + 1, unwritten);
  }
  return std::as_writable_bytes(std::span(lines)).first(bytes);
}

std::error_code CoreGrid::read(Coordinate core, std::uint32_t address, std::span<std::byte> bytes) {
  const std::error_code error = detail::check_access(grid_, core, address, bytes.size());
  if (!error) std::ranges::copy(memory(core).subspan(address, bytes.size()), bytes.begin());
  return error;
}

std::error_code CoreGrid::write(Coordinate core, std::uint32_t address,
                                std::span<const std::byte> bytes) {
  const std::error_code error = detail::check_access(grid_, core, address, bytes.size());
  if (!error) std::ranges::copy(bytes, memory(core).subspan(address).begin());
  return error;
}

}  // namespace lockstep::group
