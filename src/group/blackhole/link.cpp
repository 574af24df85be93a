#include <lockstep/group/link.hpp>

#include <algorithm>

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

void Link::read_at(Coordinate node, std::uint64_t address, std::span<std::byte> bytes) {
  for_each_window(*this, node, address, bytes,
                  [this](std::uint32_t offset, auto piece) { read(offset, piece); });
}

void Link::write_at(Coordinate node, std::uint64_t address, std::span<const std::byte> bytes) {
  for_each_window(*this, node, address, bytes,
                  [this](std::uint32_t offset, auto piece) { write(offset, piece); });
}

}  // namespace lockstep::group
