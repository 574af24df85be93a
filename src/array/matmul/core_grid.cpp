// The matrix product on a simulated grid of cores.
#include <algorithm>

#include "array/matmul/launch.hpp"

namespace lockstep::array {

void matmul(const group::OnGrid& on, MatrixView<const double> a, MatrixView<const double> b,
            MatrixView<double> c, const MatmulOptions& options) {
  using namespace backend;
  const Product product = make_product(a, b, c, options);
  if (product.empty()) return;
  check_sizes_for_groups(product);

  // The larger a group, the less it reads of main memory.
  const group::Grid& grid = on.grid.grid();
  const auto as_many_as_fit = [](std::int64_t size, int tile, int cores) {
    return static_cast<int>(std::min<std::int64_t>(pieces_of(size, tile), cores));
  };
  group::Shape shape{product.options.group_rows, product.options.group_columns};
  if (shape.rows == 0) {
    shape = {as_many_as_fit(product.c.rows, compact_tiles.rows, grid.height()),
             as_many_as_fit(product.c.columns, compact_tiles.columns, grid.width())};
  }
  for (std::int64_t index = 0; index < options.batch.count; ++index) {
    launch_matmul<compact_tiles>(on, product.member(index), shape, options.tensor_cores);
  }
}

}  // namespace lockstep::array
