// Sets the matrix product's kernel up for a GPU or a core grid.
#pragma once

#include <algorithm>
#include <string>

#include "array/matmul/kernel.hpp"

namespace lockstep::array::backend {

// For large and for small products on a GPU with Hopper's shared memory.
inline constexpr Tiling large_tiles{128, 128, 52, 2, 4, 1};
inline constexpr Tiling small_tiles{64, 64, 52, 4, 2, 2};

/// For other GPUs and core grids. It fits 64 KiB.
inline constexpr Tiling compact_tiles{64, 64, 28, 2, 2, 3};

/// The kernel counts in ints, and its tiles may reach a whole group past the end.
template <Real T>
void check_sizes_for_groups(const ProductOf<T>& product) {
  constexpr std::int64_t most = 2'000'000'000;
  const std::int64_t longest = std::max({product.c.rows, product.c.columns, product.depth()});
  if (longest > most) {
    throw InputError(
        "on a GPU or a core grid, a matrix has at most 2000000000 rows or columns, not " +
        std::to_string(longest));
  }
}

template <class Where>
Factor make_factor(const Where& where, MatrixView<const double> matrix, int tile_rows, int depth) {
  Factor factor;
  factor.k_is_contiguous = matrix.order == Order::row_major;
  const int lines = factor.k_is_contiguous ? tile_rows : depth;
  const int line = factor.k_is_contiguous ? depth : line_across_k(tile_rows);
  if (matrix.columns > 0) {
    const MatrixView<const double> stored = as_stored(matrix);
    factor.map = group::map_tiles(
        where, stored.data, {stored.rows, stored.columns, stored.leading_dimension, lines, line});
  }
  return factor;
}

template <Tiling tiling, class Where>
void launch_matmul(const Where& where, const Product& product, group::Shape shape,
                   bool tensor_cores) {
  constexpr int band_of_tiles = 12;
  const MatrixView<double>& c = product.c;
  const MatmulJob job{
      .left = make_factor(where, product.left, tiling.rows, tiling.depth),
      .right = make_factor(where, product.right, tiling.columns, tiling.depth),
      .c = c.data,
      .c_pitch = c.leading_dimension,
      .rows = static_cast<int>(c.rows),
      .columns = static_cast<int>(c.columns),
      .depth = static_cast<int>(product.depth()),
      .alpha = product.options.alpha,
      .beta = product.options.beta,
      .groups_down = static_cast<int>(pieces_of(c.rows, tiling.rows * shape.rows)),
      .groups_across = static_cast<int>(pieces_of(c.columns, tiling.columns * shape.columns)),
      .band = std::max(1, band_of_tiles / shape.rows),
      .tensor_cores = tensor_cores};

  group::Config config{.groups = std::int64_t{job.groups_down} * job.groups_across,
                       .shape = shape,
                       .threads = tiling.threads(),
                       .stages = Tiling::stages,
                       .stream = product.options.stream};
  // With a depth of 0 there are no maps, and nothing is requested.
  const auto bytes = [](const Factor& factor) { return std::max(16U, factor.map.tile_bytes()); };
  config.lay_out(
      {{bytes(job.left), group::Sharing::row}, {bytes(job.right), group::Sharing::column}},
      group::limits_of(where));
  group::launch(where, config, MatmulKernel<tiling>{}, job);
}

}  // namespace lockstep::array::backend
