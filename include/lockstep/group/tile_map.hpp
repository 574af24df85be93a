// Where a tile comes from: consecutive bytes, or a window on a matrix.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <lockstep/coop/config.hpp>

namespace lockstep::group {

class TileMap;

struct Source {
  /// As many bytes as the operand has, from a multiple of 16 in main memory.
  LOCKSTEP_DEVICE Source(const void* first_byte) : bytes(first_byte) {}

  /// The tile whose corner is that entry, which must lie a multiple of 16 bytes into its row.
  LOCKSTEP_DEVICE Source(const TileMap& matrix, int first_row, int first_column)
      : map(&matrix), row(first_row), column(first_column) {}

  const void* bytes = nullptr;
  const TileMap* map = nullptr;
  int row = 0;
  int column = 0;
};

/// Cuts tiles of one size from a matrix that is stored row after row. A tile arrives with its rows
/// back to back, and with zeros wherever it reaches past the matrix. The kernel must use the map
/// where it is, in the kernel object or an argument taken by reference, and not copy it.
class LOCKSTEP_VISIBLE TileMap {
 public:
  struct Sizes {
    std::int64_t rows = 0;  ///< Like the columns, from 1 to 2^31 - 1.
    std::int64_t columns = 0;
    std::int64_t pitch = 0;  ///< Entries from one row to the next.
    int tile_rows = 0;       ///< At most 256.
    int tile_columns = 0;    ///< At most 256, and a multiple of 16 bytes.
  };

  /// Of no matrix, and not to be read from.
  TileMap() = default;

  /// For the host's sides. `group::map_tiles` makes one for any side.
  template <class T>
    requires(std::is_trivially_copyable_v<T> && (sizeof(T) == 4 || sizeof(T) == 8))
  TileMap(const T* matrix, const Sizes& sizes)
      : matrix_(matrix), sizes_(sizes), entry_bytes_(sizeof(T)) {
    check();
  }

  LOCKSTEP_DEVICE const void* matrix() const { return matrix_; }
  LOCKSTEP_DEVICE const Sizes& sizes() const { return sizes_; }
  LOCKSTEP_DEVICE int entry_bytes() const { return entry_bytes_; }
  LOCKSTEP_DEVICE std::uint32_t tile_bytes() const {
    return sizes_.tile_rows * sizes_.tile_columns * entry_bytes_;
  }

  /// Whether a GPU can read tiles from it: each row must start at a multiple of 16 bytes.
  bool rows_are_aligned() const {
    return (reinterpret_cast<std::uintptr_t>(matrix_) | sizes_.pitch * entry_bytes_) % 16 == 0;
  }

  /// The same facts in the form that Hopper's copy engine reads.
  LOCKSTEP_DEVICE const void* descriptor() const { return descriptor_; }
  void* descriptor() { return descriptor_; }

 private:
  void check() const;

  alignas(64) std::uint64_t descriptor_[16] = {};
  const void* matrix_ = nullptr;  ///< Blackhole's cores read its lower half, and skip the upper.
  Sizes sizes_;
  int entry_bytes_ = 0;
};

}  // namespace lockstep::group
