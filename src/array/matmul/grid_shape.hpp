#pragma once

#include <algorithm>

#include <lockstep/group/grid.hpp>
#include <lockstep/group/shape.hpp>

#include "array/matmul/product.hpp"

namespace lockstep::array::backend {

/// The group that the options ask for, or else the largest that fits and has work: the larger a
/// group, the less it reads of main memory.
template <Real T>
group::Shape shape_on(const group::Grid& grid, const ProductOf<T>& product, int tile_rows,
                      int tile_columns) {
  const MatmulOptions& options = product.options;
  if (options.group_rows != 0) return {options.group_rows, options.group_columns};
  const auto as_many_as_fit = [](std::int64_t size, int tile, int cores) {
    return static_cast<int>(std::min<std::int64_t>(pieces_of(size, tile), cores));
  };
  return {as_many_as_fit(product.c.rows, tile_rows, grid.height()),
          as_many_as_fit(product.c.columns, tile_columns, grid.width())};
}

}  // namespace lockstep::array::backend
