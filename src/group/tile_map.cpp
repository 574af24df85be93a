#include <lockstep/group/tile_map.hpp>

#include <lockstep/group/detail/sides.hpp>

#include "group/text.hpp"

namespace lockstep::group {

using detail::text;

void TileMap::check() const {
  constexpr int longest_tile_side = 256;
  constexpr std::int64_t longest_pitch = std::int64_t{1} << 36;
  const auto within = [](std::int64_t size, std::int64_t most) {
    return size >= 1 && size <= most;
  };
  if (matrix_ == nullptr) throw InputError("a tile map's matrix is a null pointer");
  if (!within(sizes_.rows, INT32_MAX) || !within(sizes_.columns, INT32_MAX)) {
    throw InputError(text("a tile map's matrix has 1 to 2^31 - 1 rows and columns, not ",
                          sizes_.rows, " and ", sizes_.columns));
  }
  if (sizes_.pitch < sizes_.columns || sizes_.pitch > longest_pitch) {
    throw InputError(text("a tile map's pitch must be from its ", sizes_.columns,
                          " columns to 2^36, not ", sizes_.pitch));
  }
  if (!within(sizes_.tile_rows, longest_tile_side) ||
      !within(sizes_.tile_columns, longest_tile_side) ||
      sizes_.tile_columns * entry_bytes_ % 16 != 0) {
    throw InputError(
        text("a tile has 1 to 256 rows and columns, and rows of a multiple of 16 "
             "bytes, not ",
             sizes_.tile_rows, " rows of ", sizes_.tile_columns));
  }
}

void detail::check_source(const Source& source, std::uint32_t address, std::uint32_t bytes,
                          const Call& call) {
  const auto reject = [&](const auto&... reason) {
    lockstep::detail::executor::reject_argument(call, text(reason...));
  };
  if (source.map == nullptr) {
    if (source.bytes == nullptr ||
        (reinterpret_cast<std::uintptr_t>(source.bytes) | bytes) % 16 != 0) {
      reject("the source must not be null, and its address and size must be multiples of 16");
    }
    return;
  }
  if (source.map->tile_bytes() != bytes) {
    reject("the map's tiles have ", source.map->tile_bytes(), " bytes, but the operand has ",
           bytes);
  }
  if (address % 128 != 0) {
    reject("a map's tile must go to a multiple of 128, not to address ", address);
  }
  if (std::int64_t{source.column} * source.map->entry_bytes() % 16 != 0) {
    reject("a tile must start a multiple of 16 bytes into a row, not at column ", source.column);
  }
}

}  // namespace lockstep::group
