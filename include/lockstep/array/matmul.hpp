// C = alpha A B + beta C in float or double. Every side gives the bits of this loop:
//
//   T chain = 0;
//   for (k = 0; k < depth; ++k) chain = fma(A(i, k), B(k, j), chain);
//   C(i, j) = fma(alpha, chain, beta == 0 ? 0 : beta * C(i, j));
//
// A NaN result is always that of lockstep::fma.
#pragma once

#include <concepts>
#include <cstdint>

#include <lockstep/coop/config.hpp>
#include <lockstep/coop/launch_config.hpp>

namespace lockstep::group {
struct OnBlackhole;
struct OnGrid;
}  // namespace lockstep::group

namespace lockstep::array {

enum class Order { row_major, column_major };

template <class T>
struct MatrixView {
  T* data = nullptr;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t leading_dimension = 0;  ///< From one row to the next, or else column.
  Order order = Order::row_major;

  /// The same memory, with rows and columns exchanged.
  MatrixView transposed() const {
    return {data, columns, rows, leading_dimension,
            order == Order::row_major ? Order::column_major : Order::row_major};
  }

  LOCKSTEP_DEVICE T& operator()(std::int64_t row, std::int64_t column) const {
    return order == Order::row_major ? data[row * leading_dimension + column]
                                     : data[column * leading_dimension + row];
  }

  template <std::same_as<const T> Constant>
  operator MatrixView<Constant>() const {
    return {data, rows, columns, leading_dimension, order};
  }
};

template <class T>
MatrixView<T> row_major(T* data, std::int64_t rows, std::int64_t columns,
                        std::int64_t leading_dimension) {
  return {data, rows, columns, leading_dimension, Order::row_major};
}

template <class T>
MatrixView<T> row_major(T* data, std::int64_t rows, std::int64_t columns) {
  return row_major(data, rows, columns, columns);
}

template <class T>
MatrixView<T> column_major(T* data, std::int64_t rows, std::int64_t columns,
                           std::int64_t leading_dimension) {
  return {data, rows, columns, leading_dimension, Order::column_major};
}

template <class T>
MatrixView<T> column_major(T* data, std::int64_t rows, std::int64_t columns) {
  return column_major(data, rows, columns, rows);
}

/// Products of one shape. A stride is the entries from one matrix to the next; with 0, all products
/// share that factor.
struct Batch {
  std::int64_t count = 1;
  std::int64_t a_stride = 0;
  std::int64_t b_stride = 0;
  std::int64_t c_stride = 0;
};

/// Only `alpha` and `beta` change a product's result. They are rounded to the matrices' type.
struct MatmulOptions {
  double alpha = 1;
  double beta = 0;  ///< With 0, C is not read.

  /// On a GPU or a grid of cores, how many tiles of C, down and across, one group computes. Its
  /// rows share tiles of A, and its columns tiles of B. With both 0, Lockstep chooses.
  int group_rows = 0;
  int group_columns = 0;

  bool tensor_cores = true;  ///< False forces plain multiply-adds.
  Stream stream = nullptr;
  Batch batch = {};
};

// C must not overlap A or B. On a GPU the call only enqueues.

LOCKSTEP_VISIBLE void matmul(const OnHost& host, MatrixView<const double> a,
                             MatrixView<const double> b, MatrixView<double> c,
                             const MatmulOptions& options = {});

LOCKSTEP_VISIBLE void matmul(OnDevice device, MatrixView<const double> a,
                             MatrixView<const double> b, MatrixView<double> c,
                             const MatmulOptions& options = {});

LOCKSTEP_VISIBLE void matmul(const OnHost& host, MatrixView<const float> a,
                             MatrixView<const float> b, MatrixView<float> c,
                             const MatmulOptions& options = {});

LOCKSTEP_VISIBLE void matmul(OnDevice device, MatrixView<const float> a, MatrixView<const float> b,
                             MatrixView<float> c, const MatmulOptions& options = {});

/// Runs the GPU's kernel on a simulated grid of cores.
LOCKSTEP_VISIBLE void matmul(const group::OnGrid& on, MatrixView<const double> a,
                             MatrixView<const double> b, MatrixView<double> c,
                             const MatmulOptions& options = {});

// These copy the matrices from the host's memory to the chip's, and C back.

LOCKSTEP_VISIBLE void matmul(const group::OnBlackhole& on, MatrixView<const double> a,
                             MatrixView<const double> b, MatrixView<double> c,
                             const MatmulOptions& options = {});

LOCKSTEP_VISIBLE void matmul(const group::OnBlackhole& on, MatrixView<const float> a,
                             MatrixView<const float> b, MatrixView<float> c,
                             const MatmulOptions& options = {});

}  // namespace lockstep::array
