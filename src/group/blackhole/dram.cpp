// Arrays in a Blackhole's DRAM: where they lie, and the host's copies to and from them.
#include <algorithm>
#include <iterator>

#include <lockstep/group/blackhole.hpp>
#include <lockstep/group/detail/blackhole_launch.hpp>
#include <lockstep/group/tensix/job.hpp>

#include "group/text.hpp"

namespace lockstep::group {
namespace {

template <class Byte, class Move>
void for_each_page(const Blackhole& chip, const void* first, std::span<Byte> bytes, Move move) {
  for (std::uint32_t address = chip.dram_address(first, bytes.size()); !bytes.empty();) {
    const tensix::dram::Piece piece =
        tensix::dram::first_piece(address, bytes.size(), chip.grid().hardware().banks);
    move(Coordinate{piece.x, piece.y}, piece.address, bytes.first(piece.bytes));
    address += piece.bytes;
    bytes = bytes.subspan(piece.bytes);
  }
}

}  // namespace

// First fit. A byte stays free after each array, so that its end is not the start of another.
void* Blackhole::allocate(std::size_t count, std::size_t element_bytes) {
  constexpr std::uint64_t alignment = tensix::dram::page_bytes;
  constexpr std::uint64_t capacity = tensix::dram::end - tensix::dram::begin;
  const bool too_many = element_bytes > 0 && count > capacity / element_bytes;
  const std::uint64_t bytes = too_many ? capacity : count * element_bytes;
  std::uint64_t address = tensix::dram::begin;
  std::uint64_t taken = 0;
  for (const auto& [first, size] : arrays_) {
    if (address + bytes >= first) address = (first + size + alignment) / alignment * alignment;
    taken += size;
  }
  if (address + bytes >= tensix::dram::end) {
    throw DeviceError(detail::text("no room for ", count, " elements of ", element_bytes,
                                   " bytes: kernels reach ", capacity, " bytes of DRAM, and ",
                                   taken, " are taken"));
  }
  arrays_.emplace(address, bytes);
  return reinterpret_cast<void*>(tag_ | address);  // NOLINT(performance-no-int-to-ptr)
}

void Blackhole::release(const void* first) noexcept {
  const std::uint64_t address = reinterpret_cast<std::uintptr_t>(first) ^ tag_;
  if (address <= UINT32_MAX) arrays_.erase(address);
}

std::uint32_t Blackhole::dram_address(const void* pointer, std::uint64_t bytes) const {
  const std::uint64_t address = reinterpret_cast<std::uintptr_t>(pointer) ^ tag_;
  const auto next = address <= UINT32_MAX ? arrays_.upper_bound(address) : arrays_.begin();
  const std::uint64_t end =
      next == arrays_.begin() ? 0 : std::prev(next)->first + std::prev(next)->second;
  if (address > end || end == 0) {
    throw InputError("on Blackhole, a pointer must lead into a DramArray of the same chip");
  }
  if (bytes > end - address) {
    throw InputError(
        detail::text(bytes, " bytes do not fit the ", end - address, " that their DramArray has"));
  }
  return address;
}

void detail::check_in_dram(const Blackhole& chip, const TileMap& map) {
  if (map.matrix() == nullptr) return;
  // No array has 2^32 entries, and a longer pitch could overflow.
  const TileMap::Sizes& sizes = map.sizes();
  const std::uint64_t pitch = std::min<std::int64_t>(sizes.pitch, UINT32_MAX);
  const auto entries =
      std::min<std::uint64_t>((sizes.rows - 1) * pitch + sizes.columns, UINT32_MAX);
  chip.dram_address(map.matrix(), entries * map.entry_bytes());
}

void Blackhole::copy_to_dram(void* target, std::span<const std::byte> bytes) {
  for_each_page(*this, target, bytes, [this](Coordinate bank, std::uint32_t address, auto piece) {
    link_->write_at(bank, address, piece);
  });
}

void Blackhole::copy_from_dram(const void* source, std::span<std::byte> bytes) {
  for_each_page(*this, source, bytes, [this](Coordinate bank, std::uint32_t address, auto piece) {
    link_->read_at(bank, address, piece);
  });
}

}  // namespace lockstep::group
