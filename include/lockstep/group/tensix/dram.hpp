// Copies between a Tensix core's memory and DRAM, at any alignment. Where the network cannot join
// the two addresses, the bytes pass through a bounce buffer.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include <lockstep/group/tensix/block.hpp>
#include <lockstep/group/tensix/network.hpp>
#include <lockstep/group/tile_map.hpp>

namespace lockstep::group::tensix::dram {

static_assert(memory::bounce_buffer + page_bytes + blackhole_limits.read_alignment <=
              memory::shared);

/// Calls move(DRAM's end, the local address, a local address that is congruent, bytes).
template <class Move>
void for_each_piece(std::uint32_t address, std::uint32_t local, std::uint32_t bytes,
                    std::uint32_t alignment, const detail::Call& call, Move move) {
  detail::expect(address >= begin && address <= end && bytes <= end - address, call,
                 "the address must be in DRAM", address);
  while (bytes > 0) {
    const Piece piece = first_piece(address, bytes, job().banks);
    const bool congruent = (address - local) % alignment == 0;
    move(network::End{node_at(piece.x, piece.y), piece.address}, local,
         congruent ? local : memory::bounce_buffer + address % alignment, piece.bytes);
    address += piece.bytes;
    local += piece.bytes;
    bytes -= piece.bytes;
  }
}

inline void read(std::uint32_t from, void* to, std::uint32_t bytes, const detail::Call& call) {
  for_each_piece(from, address_of(to), bytes, blackhole_limits.read_alignment, call,
                 [](network::End bank, std::uint32_t local, std::uint32_t via, std::uint32_t size) {
                   network::read(bank, via, size);
                   if (via != local) std::memcpy(at<char>(local), at<char>(via), size);
                 });
}

inline void write(const void* from, std::uint32_t to, std::uint32_t bytes,
                  const detail::Call& call) {
  for_each_piece(to, address_of(from), bytes, blackhole_limits.write_alignment, call,
                 [](network::End bank, std::uint32_t local, std::uint32_t via, std::uint32_t size) {
                   if (via != local) std::memcpy(at<char>(via), at<char>(local), size);
                   network::write(via, bank, size);
                 });
}

template <class T>
T load(const T* source, const detail::Call& call) {
  struct alignas(T) {
    char bytes[sizeof(T)];
  } value;
  read(address_of(source), &value, sizeof(T), call);
  return __builtin_bit_cast(T, value);
}

template <class T>
void store(T* target, const T& value, const detail::Call& call) {
  static_assert(std::is_trivially_copyable_v<T>);
  write(&value, address_of(target), sizeof(T), call);
}

/// Row by row, with zeros for what lies outside the matrix.
inline void read_window(const Source& source, char* to, const detail::Call& call) {
  const TileMap::Sizes& sizes = source.map->sizes();
  const int entry_bytes = source.map->entry_bytes();
  const auto clamp = [](std::int64_t index, std::int64_t size) {
    return index < 0 ? 0 : index > size ? size : index;
  };
  const std::int64_t top = clamp(source.row, sizes.rows);
  const std::int64_t bottom = clamp(std::int64_t{source.row} + sizes.tile_rows, sizes.rows);
  const std::int64_t left = clamp(source.column, sizes.columns);
  const std::int64_t right = clamp(std::int64_t{source.column} + sizes.tile_columns, sizes.columns);
  if (bottom - top < sizes.tile_rows || right - left < sizes.tile_columns) {
    std::memset(to, 0, source.map->tile_bytes());
  }
  for (std::int64_t row = top; row < bottom && left < right; ++row) {
    const std::int64_t entry = (row - source.row) * sizes.tile_columns + left - source.column;
    read(address_of(source.map->matrix()) + (row * sizes.pitch + left) * entry_bytes,
         to + entry * entry_bytes, (right - left) * entry_bytes, call);
  }
}

}  // namespace lockstep::group::tensix::dram
