#include "array/matmul/product.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace lockstep::array::backend {
namespace {

constexpr std::int64_t most_entries = std::int64_t{1} << 56;

template <class Matrix>
bool is_empty(const Matrix& matrix) {
  return matrix.rows == 0 || matrix.columns == 0;
}

/// From its first entry to beyond its last.
template <class Matrix>
std::int64_t extent(const Matrix& matrix) {
  const Matrix stored = as_stored(matrix);
  return (stored.rows - 1) * stored.leading_dimension + stored.columns;
}

template <class Matrix>
std::int64_t entry_number(const Matrix& matrix) {
  return static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(matrix.data) /
                                   sizeof *matrix.data);
}

template <class Matrix>
void check_matrix(const Matrix& matrix, char name, const Batch& batch) {
  if (matrix.rows < 0 || matrix.columns < 0) {
    throw InputError(
        fmt::format("{} cannot have {} rows and {} columns", name, matrix.rows, matrix.columns));
  }
  if (is_empty(matrix)) return;
  if (matrix.data == nullptr && batch.count != 0)
    throw InputError(fmt::format("{} is a null pointer", name));
  const Matrix stored = as_stored(matrix);
  if (stored.leading_dimension < stored.columns) {
    throw InputError(fmt::format(
        "{}'s leading dimension must be at least its {} {}, not {}", name, stored.columns,
        matrix.order == Order::row_major ? "columns" : "rows", stored.leading_dimension));
  }
  if (stored.rows > most_entries / stored.leading_dimension) {
    throw InputError(fmt::format("{} is larger than any memory: {} lines of {} entries", name,
                                 stored.rows, stored.leading_dimension));
  }
}

/// Exact, because blocks of one larger matrix may interleave without sharing an entry.
template <class Matrix>
bool overlap(Matrix first, Matrix second) {
  if (is_empty(first) || is_empty(second)) return false;
  first = as_stored(first);
  second = as_stored(second);
  if (first.rows > second.rows) std::swap(first, second);
  const std::int64_t distance = entry_number(first) - entry_number(second);
  if (distance >= extent(second) || -distance >= extent(first)) return false;

  for (std::int64_t line = 0; line < first.rows; ++line) {
    const std::int64_t start = distance + line * first.leading_dimension;
    // The earliest line of the second that ends after this one starts.
    const std::int64_t rival =
        start < second.columns ? 0 : (start - second.columns) / second.leading_dimension + 1;
    if (rival < second.rows && rival * second.leading_dimension < start + first.columns) {
      return true;
    }
  }
  return false;
}

template <class Matrix>
void check_batch(const Matrix& a, const Matrix& b, const Matrix& c, const Batch& batch) {
  for (const std::int64_t stride : {batch.a_stride, batch.b_stride, batch.c_stride}) {
    if (batch.count < 0 || stride < 0 || (stride > 0 && batch.count > most_entries / stride)) {
      throw InputError(
          fmt::format("no batch has {} matrices at a stride of {}", batch.count, stride));
    }
  }
  if (batch.count < 2 || is_empty(c)) return;
  const Matrix stored = as_stored(c);
  const bool share_lines =
      batch.c_stride >= stored.columns &&
      (batch.count - 1) * batch.c_stride + stored.columns <= stored.leading_dimension;
  if (batch.c_stride < extent(c) && !share_lines) {
    throw InputError(fmt::format("the batch's results overlap at a stride of {}", batch.c_stride));
  }
  const auto end_of = [&](const Matrix& matrix, std::int64_t stride) {
    return entry_number(matrix) + (batch.count - 1) * stride + extent(matrix);
  };
  const auto lies_among_results = [&](const Matrix& factor, std::int64_t stride) {
    return !is_empty(factor) && entry_number(factor) < end_of(c, batch.c_stride) &&
           entry_number(c) < end_of(factor, stride);
  };
  if (lies_among_results(a, batch.a_stride) || lies_among_results(b, batch.b_stride)) {
    throw InputError("the factors of a batch must lie apart from its results");
  }
}

}  // namespace

template <Real T>
ProductOf<T> make_product(MatrixView<const T> a, MatrixView<const T> b, MatrixView<T> c,
                          const MatmulOptions& options) {
  const MatrixView<const T> result = c;
  check_matrix(a, 'A', options.batch);
  check_matrix(b, 'B', options.batch);
  check_matrix(result, 'C', options.batch);
  if (a.columns != b.rows || c.rows != a.rows || c.columns != b.columns) {
    throw InputError(fmt::format("cannot multiply A, {} x {}, by B, {} x {}, into C, {} x {}",
                                 a.rows, a.columns, b.rows, b.columns, c.rows, c.columns));
  }
  if (options.batch.count != 0) {
    if (overlap(result, a)) throw InputError("C overlaps A");
    if (overlap(result, b)) throw InputError("C overlaps B");
  }
  check_batch(a, b, result, options.batch);
  const auto [fewer, more] = std::minmax(options.group_rows, options.group_columns);
  constexpr int longest_side = 1 << 15;
  if (fewer < 0 || (fewer == 0 && more != 0) || more > longest_side) {
    throw InputError(
        fmt::format("a group has 1 to 32768 rows and columns, or both are 0, not {} x {}",
                    options.group_rows, options.group_columns));
  }

  if (c.order == Order::row_major) return {a, b.transposed(), c, options};
  ProductOf<T> product{b.transposed(), a, c.transposed(), options};
  std::swap(product.options.group_rows, product.options.group_columns);
  std::swap(product.options.batch.a_stride, product.options.batch.b_stride);
  return product;
}

template ProductOf<float> make_product(MatrixView<const float>, MatrixView<const float>,
                                       MatrixView<float>, const MatmulOptions&);
template ProductOf<double> make_product(MatrixView<const double>, MatrixView<const double>,
                                        MatrixView<double>, const MatmulOptions&);

}  // namespace lockstep::array::backend
