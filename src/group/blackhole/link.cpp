#include <lockstep/group/link.hpp>

#include <algorithm>

#include "group/text.hpp"

namespace lockstep::group {
namespace {

template <class Byte, class Move>
void for_each_window(Link& link, Coordinate node, std::uint64_t address, std::span<Byte> bytes,
                     Move move) {
  while (!bytes.empty()) {
    const auto offset = static_cast<std::uint32_t>(address % Link::window_bytes);
    const auto size = std::min<std::size_t>(bytes.size(), Link::window_bytes - offset);
    link.aim(node, address - offset);
    move(offset, bytes.first(size));
    address += size;
    bytes = bytes.subspan(size);
  }
}

}  // namespace

void Link::check_aim(Coordinate node, std::uint64_t address) {
  if (!Box{{0, 0}, {63, 63}}.contains(node) || address % window_bytes != 0) {
    throw InputError(
        detail::text("a window starts at a multiple of 2 MiB in a node up to (63, 63), not at ",
                     address, " in ", to_string(node)));
  }
}

void Link::check_in_window(std::uint32_t offset, std::size_t bytes) {
  if (bytes == 0 || offset + bytes > window_bytes) {
    throw InputError(detail::text(
        "an access is of 1 byte or more within a window of 2 MiB, not of ", bytes, " at ", offset));
  }
}

void Link::read_at(Coordinate node, std::uint64_t address, std::span<std::byte> bytes) {
  for_each_window(*this, node, address, bytes,
                  [this](std::uint32_t offset, auto piece) { read(offset, piece); });
}

void Link::write_at(Coordinate node, std::uint64_t address, std::span<const std::byte> bytes) {
  for_each_window(*this, node, address, bytes,
                  [this](std::uint32_t offset, auto piece) { write(offset, piece); });
}

}  // namespace lockstep::group
