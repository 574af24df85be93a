// The matrix product on Blackhole: copies the matrices to its DRAM, launches, and copies C back.
#include <vector>

#include <lockstep/coop/float_mode.hpp>

#include "array/matmul/grid_shape.hpp"
#include "array/matmul/tensix_kernel.hpp"

namespace lockstep::array {
namespace backend {
namespace {

/// Row after row, each `pitch` entries after the last.
template <class T>
group::DramArray<T> copy_to_chip(group::Blackhole& chip, MatrixView<const T> matrix,
                                 std::int64_t pitch) {
  group::DramArray<T> array(chip, matrix.rows * pitch);
  std::vector<T> entries(array.size());
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    for (std::int64_t column = 0; column < matrix.columns; ++column) {
      entries[row * pitch + column] = matrix(row, column);
    }
  }
  array.write(entries);
  return array;
}

template <class T>
void multiply_one_on_chip(const group::OnBlackhole& on, const ProductOf<T>& product) {
  using Kernel = TensixMatmul<T>;
  const MatrixView<T>& c = product.c;
  // With a pitch of whole slices, each row of a slice is one aligned read.
  const std::int64_t pitch = pieces_of(product.depth(), Kernel::slice) * Kernel::slice;
  const group::DramArray<T> left = copy_to_chip(on.chip, product.left, pitch);
  const group::DramArray<T> right = copy_to_chip(on.chip, product.right, pitch);
  const group::DramArray<T> result = product.beta == 0
                                         ? group::DramArray<T>(on.chip, c.rows * c.columns)
                                         : copy_to_chip<T>(on.chip, c, c.columns);
  const auto map_of = [&](const group::DramArray<T>& factor, std::int64_t rows) {
    if (product.depth() == 0) return group::TileMap();
    return group::map_tiles(on, factor.data(), {rows, pitch, pitch, Kernel::side, Kernel::slice});
  };

  // What fits the chip's DRAM can be counted in ints.
  const group::Shape shape = shape_on(on.chip.grid(), product, Kernel::side, Kernel::side);
  const auto across = static_cast<int>(pieces_of(c.columns, Kernel::side * shape.columns));
  const Kernel kernel{static_cast<int>(c.rows),
                      static_cast<int>(c.columns),
                      static_cast<int>(product.depth()),
                      across,
                      product.alpha,
                      product.beta};
  group::Config config{.groups = pieces_of(c.rows, Kernel::side * shape.rows) * across,
                       .shape = shape};
  constexpr std::uint32_t bytes = Kernel::side * Kernel::slice * sizeof(T);
  config.lay_out({{bytes, group::Sharing::row}, {bytes, group::Sharing::column}},
                 group::limits_of(on));
  group::launch(on, config, kernel, map_of(left, c.rows), map_of(right, c.columns), result.data());

  const std::vector<T> entries = result.read();
  for (std::int64_t at = 0; at < std::ssize(entries); ++at) {
    c(at / c.columns, at % c.columns) = entries[at];
  }
}

template <class T>
void multiply_on_chip(const group::OnBlackhole& on, MatrixView<const T> a, MatrixView<const T> b,
                      MatrixView<T> c, const MatmulOptions& options) {
  const StrictFloatMode strict;  // For rounding alpha and beta, and comparing the latter.
  const ProductOf<T> product = make_product(a, b, c, options);
  if (product.empty()) return;
  for (std::int64_t index = 0; index < options.batch.count; ++index) {
    multiply_one_on_chip(on, product.member(index));
  }
}

}  // namespace
}  // namespace backend

void matmul(const group::OnBlackhole& on, MatrixView<const double> a, MatrixView<const double> b,
            MatrixView<double> c, const MatmulOptions& options) {
  backend::multiply_on_chip(on, a, b, c, options);
}

void matmul(const group::OnBlackhole& on, MatrixView<const float> a, MatrixView<const float> b,
            MatrixView<float> c, const MatmulOptions& options) {
  backend::multiply_on_chip(on, a, b, c, options);
}

}  // namespace lockstep::array
