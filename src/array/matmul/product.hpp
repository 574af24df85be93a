// A checked call of matmul, in the one form that all sides compute.
#pragma once

#include <lockstep/array/matmul.hpp>
#include <lockstep/coop/arithmetic.hpp>

#include "array/types.hpp"

namespace lockstep::array::backend {

/// The last step of every entry. With a beta of 0 the caller need not read `old`.
template <Real T>
LOCKSTEP_DEVICE T finish_entry(T alpha, T chain, std::type_identity_t<T> beta,
                               std::type_identity_t<T> old) {
  return lockstep::fma(alpha, chain, beta == 0 ? T{0} : any_nan::mul(beta, old));
}

/// C is row-major: a column-major one is computed as its transpose, B' A', with the same bits. The
/// two factors have k as their second index, so that one piece of code serves both.
template <Real T>
struct ProductOf {
  MatrixView<const T> left;   ///< A, with C's rows.
  MatrixView<const T> right;  ///< B', with a row for each of C's columns.
  MatrixView<T> c;
  MatmulOptions options;
  T alpha = stored_as<T>(options.alpha);
  T beta = stored_as<T>(options.beta);

  LOCKSTEP_DEVICE std::int64_t depth() const { return left.columns; }
  bool empty() const { return c.rows == 0 || c.columns == 0 || options.batch.count == 0; }

  /// One product of the batch.
  LOCKSTEP_DEVICE ProductOf member(std::int64_t index) const {
    ProductOf own = *this;
    own.options.batch = {};
    own.c.data += index * options.batch.c_stride;
    if (depth() == 0) return own;
    own.left.data += index * options.batch.a_stride;
    own.right.data += index * options.batch.b_stride;
    return own;
  }

  LOCKSTEP_DEVICE void finish(std::int64_t row, std::int64_t column, T chain) const {
    T& entry = c.data[row * c.leading_dimension + column];
    entry = finish_entry(alpha, chain, beta, beta == 0 ? 0 : entry);
  }
};

using Product = ProductOf<double>;

/// Throws InputError if the arguments do not make a product.
template <Real T>
ProductOf<T> make_product(MatrixView<const T> a, MatrixView<const T> b, MatrixView<T> c,
                          const MatmulOptions& options);

/// A matrix as it lies in memory: line after line.
template <class T>
MatrixView<T> as_stored(const MatrixView<T>& matrix) {
  return matrix.order == Order::row_major ? matrix : matrix.transposed();
}

}  // namespace lockstep::array::backend
