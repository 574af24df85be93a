// The matrix product on a simulated grid of cores.
#include "array/matmul/grid_shape.hpp"
#include "array/matmul/launch.hpp"

namespace lockstep::array {

void matmul(const group::OnGrid& on, MatrixView<const double> a, MatrixView<const double> b,
            MatrixView<double> c, const MatmulOptions& options) {
  using namespace backend;
  const Product product = make_product(a, b, c, options);
  if (product.empty()) return;
  check_sizes_for_groups(product);

  const group::Shape shape =
      shape_on(on.grid.grid(), product, compact_tiles.rows, compact_tiles.columns);
  for (std::int64_t index = 0; index < options.batch.count; ++index) {
    launch_matmul<compact_tiles>(on, product.member(index), shape, options.tensor_cores);
  }
}

}  // namespace lockstep::array
