// The matrix product by plain multiply-adds: all of f32, and batches of small f64 products.
#pragma once

#include <lockstep/coop/bulk_copy.hpp>
#include <lockstep/coop/launch.hpp>

#include "array/matmul/product.hpp"
#include "array/types.hpp"

namespace lockstep::array::backend {

/// A thread for each entry, for products that would leave most of a tile empty.
template <Real T>
struct DirectKernel {
  static constexpr int max_threads = 128;

  ProductOf<T> product;

  LOCKSTEP_DEVICE void operator()() const {
    const MatrixView<T>& c = product.c;
    const std::int64_t column = grid::thread_id() % c.columns;
    const std::int64_t row = grid::thread_id() / c.columns % c.rows;
    const std::int64_t member = grid::thread_id() / c.columns / c.rows;
    if (member >= product.options.batch.count) return;
    const ProductOf<T> own = product.member(member);
    T chain = 0;
    LOCKSTEP_UNROLL_BY(16)
    for (std::int64_t k = 0; k < own.depth(); ++k) {
      chain = any_nan::fma(own.left(row, k), own.right(column, k), chain);
    }
    own.finish(row, column, chain);
  }
};

/// A factor as the tiled kernel reads it: for each member and tile of rows, k after k. So a slice
/// is one bulk copy, whatever the factor's layout, and needs no check of bounds.
template <Real T>
struct Panels {
  T* entries;
  int tile_rows;
  std::int64_t tiles;
  std::int64_t depth;    ///< Padded to whole slices.
  std::int64_t members;  ///< 1 if all share the factor.

  LOCKSTEP_DEVICE T* panel(std::int64_t member, std::int64_t tile) const {
    return entries + ((members > 1 ? member : 0) * tiles + tile) * depth * tile_rows;
  }
};

/// A block moves a square of 32 rows and 32 values of k.
template <Real T>
struct PackKernel {
  static constexpr int max_threads = 256;
  static constexpr int side = lane::width;
  static constexpr int lines_at_once = max_threads / side;
  using Square = T[side][side + 1];

  MatrixView<const T> factor;
  std::int64_t stride;
  Panels<T> panels;
  T padding;

  std::int64_t blocks() const {
    return panels.members * panels.tiles * (panels.tile_rows / side) *
           pieces_of(panels.depth, side);
  }

  LOCKSTEP_DEVICE void operator()() const {
    Square& square = *block::shared_memory<Square>();
    const auto deep = static_cast<int>(pieces_of(panels.depth, side));
    const auto down = static_cast<int>(panels.tiles * (panels.tile_rows / side));
    const std::int64_t first_k = std::int64_t{block::id() % deep} * side;
    const std::int64_t first_row = std::int64_t{block::id() / deep % down} * side;
    const int member = block::id() / deep / down;
    const bool along_k = factor.order == Order::row_major;
    LOCKSTEP_UNROLL
    for (int step = 0; step < side; step += lines_at_once) {
      const int row = along_k ? step + lane::subgroup_id() : lane::id();
      const int k = along_k ? lane::id() : step + lane::subgroup_id();
      const bool inside = first_row + row < factor.rows && first_k + k < factor.columns;
      square[k][row] = inside ? (&factor(first_row + row, first_k + k))[member * stride] : padding;
    }
    block::barrier();
    T* const to = panels.panel(member, first_row / panels.tile_rows) + first_row % panels.tile_rows;
    for (int k = lane::subgroup_id(); k < side && first_k + k < panels.depth; k += lines_at_once) {
      to[(first_k + k) * panels.tile_rows + lane::id()] = square[k][lane::id()];
    }
  }
};

/// A block computes a tile, and each thread Side x Side squares of 4 x 4 entries.
///
/// Traffic for each k: the tile's rows + columns reach shared memory, and a thread reads
/// 8 Side of them for 16 Side^2 multiply-adds.
template <Real T, int Side>
struct TiledKernel {
  static constexpr int max_threads = 256;
  static constexpr int min_blocks = 2;
  static constexpr int rows = 64 * Side;
  static constexpr int columns = 64 * Side;
  static constexpr int depth = 16;  ///< Of a slice.
  static constexpr int stages = 3;

  struct Shared {
    T left[stages][depth][rows];
    T right[stages][depth][columns];
    TransactionBarrier landed[stages];
  };

  ProductOf<T> product;
  Panels<T> left;
  Panels<T> right;

  LOCKSTEP_DEVICE void operator()() const {
    Shared& shared = *block::shared_memory<Shared>();
    // Tiles are taken in bands of rows, column by column, so that running blocks share the cache.
    constexpr int band = 16;
    const auto down = static_cast<int>(left.tiles);
    const auto across = static_cast<int>(right.tiles);
    const int member = block::id() / (down * across);
    const int tile = block::id() % (down * across);
    const int band_start = tile / (band * across) * band;
    const int band_rows = Min{}(band, down - band_start);
    const int tile_row = band_start + (tile - band_start * across) % band_rows;
    const int tile_column = (tile - band_start * across) / band_rows;
    const auto slices = static_cast<int>(left.depth / depth);

    const auto request = [&](int slice, int stage) {
      if (block::thread_id() >= copiers || slice >= slices) return;
      shared.landed[stage].arrive((sizeof shared.left[0] + sizeof shared.right[0]) / copiers);
      copy_part(shared.left[stage], left.panel(member, tile_row), slice, shared.landed[stage]);
      copy_part(shared.right[stage], right.panel(member, tile_column), slice, shared.landed[stage]);
    };
    if (block::thread_id() < stages) shared.landed[block::thread_id()].init(copiers);
    block::barrier();
    for (int stage = 0; stage < stages; ++stage) request(stage, stage);

    // A sub-group is 4 x 8 threads, whose reads of one k are whole lines of shared memory.
    const int row = lane::subgroup_id() % 4 * (16 * Side) + lane::id() / 8 * 4;
    const int column = lane::subgroup_id() / 4 * (32 * Side) + lane::id() % 8 * 4;
    T chains[4 * Side][4 * Side] = {};
    for (int slice = 0; slice < slices; ++slice) {
      const int stage = slice % stages;
      shared.landed[stage].wait(slice / stages);
      LOCKSTEP_UNROLL
      for (int k = 0; k < depth; ++k) {
        extend(chains, &shared.left[stage][k][row], &shared.right[stage][k][column]);
      }
      block::barrier();
      request(slice + stages, stage);
    }

    const ProductOf<T> own = product.member(member);
    LOCKSTEP_UNROLL
    for (int i = 0; i < 4 * Side; ++i) {
      const std::int64_t in_c = std::int64_t{tile_row} * rows + row + i / 4 * 16 + i % 4;
      LOCKSTEP_UNROLL
      for (int j = 0; j < 4 * Side; j += 4) {
        store_four(own, in_c, std::int64_t{tile_column} * columns + column + j * 8, &chains[i][j]);
      }
    }
  }

 private:
  /// Before Hopper a bulk copy is its thread's own work, so all share it.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
  static constexpr int copiers = max_threads;
#else
  static constexpr int copiers = 1;
#endif

  template <int Width>
  LOCKSTEP_DEVICE static void copy_part(T (&to)[depth][Width], const T* panel, std::int64_t slice,
                                        TransactionBarrier& landed) {
    constexpr int part = depth * Width / copiers;
    const int first = block::thread_id() * part;
    bulk_copy(&to[first / Width][first % Width], panel + slice * depth * Width + first,
              part * sizeof(T), landed);
  }

  LOCKSTEP_DEVICE static void extend(T (&chains)[4 * Side][4 * Side], const T* left_k,
                                     const T* right_k) {
    Vector<T, 4> a[Side];
    Vector<T, 4> b[Side];
    LOCKSTEP_UNROLL
    for (int i = 0; i < Side; ++i) a[i] = load_vector<4>(left_k + 16 * i);
    LOCKSTEP_UNROLL
    for (int j = 0; j < Side; ++j) b[j] = load_vector<4>(right_k + 32 * j);
    LOCKSTEP_UNROLL
    for (int i = 0; i < 4 * Side; ++i) {
      LOCKSTEP_UNROLL
      for (int j = 0; j < 4 * Side; ++j) {
        chains[i][j] = any_nan::fma(a[i / 4].items[i % 4], b[j / 4].items[j % 4], chains[i][j]);
      }
    }
  }

  LOCKSTEP_DEVICE static void store_four(const ProductOf<T>& own, std::int64_t row,
                                         std::int64_t column, const T* chains) {
    if (row >= own.c.rows) return;
    LOCKSTEP_UNROLL
    for (int j = 0; j < 4; ++j) {
      if (column + j < own.c.columns) own.finish(row, column + j, chains[j]);
    }
  }
};

template <class Kernel, Real T, class Gpu>
void launch_tiled(Gpu& gpu, const ProductOf<T>& product) {
  const Batch& batch = product.options.batch;
  const std::int64_t depth = pieces_of(product.depth(), Kernel::depth) * Kernel::depth;
  const auto pack = [&](const MatrixView<const T>& factor, std::int64_t stride, int tile_rows,
                        T padding) {
    Panels<T> panels{nullptr, tile_rows, pieces_of(factor.rows, tile_rows), depth,
                     stride == 0 ? 1 : batch.count};
    panels.entries =
        static_cast<T*>(gpu.scratch(panels.members * panels.tiles * depth * tile_rows * sizeof(T)));
    using Pack = PackKernel<T>;
    const Pack kernel{factor, stride, panels, padding};
    launch(gpu.where,
           {kernel.blocks(), Pack::max_threads, sizeof(typename Pack::Square), gpu.stream}, kernel);
    return panels;
  };
  // The padding's products are -0.0, which leaves every chain as it is.
  const Kernel kernel{product, pack(product.left, batch.a_stride, Kernel::rows, -0.0),
                      pack(product.right, batch.b_stride, Kernel::columns, 0.0)};
  launch(gpu.where,
         {batch.count * kernel.left.tiles * kernel.right.tiles, Kernel::max_threads,
          sizeof(typename Kernel::Shared), gpu.stream},
         kernel);
}

template <Real T, class Gpu>
void launch_plain_product(Gpu& gpu, const ProductOf<T>& product) {
  const MatrixView<T>& c = product.c;
  const std::int64_t members = product.options.batch.count;
  if (Min{}(c.rows, c.columns) < 8 || c.rows * c.columns < 1024 || product.depth() < 8) {
    using Kernel = DirectKernel<T>;
    return launch(gpu.where,
                  {pieces_of(members * c.rows * c.columns, Kernel::max_threads),
                   Kernel::max_threads, 0, gpu.stream},
                  Kernel{product});
  }
  if constexpr (sizeof(T) == 4) {
    using Large = TiledKernel<T, 2>;
    const std::int64_t tiles =
        members * pieces_of(c.rows, Large::rows) * pieces_of(c.columns, Large::columns);
    if (Min{}(c.rows, c.columns) > 64 && tiles >= gpu.multiprocessors())
      return launch_tiled<Large>(gpu, product);
  }
  launch_tiled<TiledKernel<T, 1>>(gpu, product);
}

}  // namespace lockstep::array::backend
