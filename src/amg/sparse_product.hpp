// The one kernel of algebraic multigrid: out = base + step weights (A x - b), row by row.
#pragma once

#include <cstdint>

#include <lockstep/execution.hpp>

#include "runtime/number.hpp"

namespace lockstep::internal {

/// Compressed rows, in ascending order of the columns' keys. A column i < 0 is another rank's, and
/// its value is ghosts[~i].
struct SparseView {
  std::int32_t rows = 0;
  const std::int64_t* starts = nullptr;
  const std::int32_t* columns = nullptr;
  const double* values = nullptr;
  const double* ghosts = nullptr;
};

/// A row's sum is so many chains, each over every eighth entry, joined by `fold`.
inline constexpr int chains_per_row = 8;

/// Every vector but `out` may be null: `weights` then stands for ones, and the others for zeros.
/// It moves 12 bytes an entry.
struct SparseJob {
  double* out = nullptr;
  const double* base = nullptr;
  double step = 1;
  const double* weights = nullptr;
  const double* x = nullptr;
  const double* b = nullptr;
  SparseView matrix = {};

  LOCKSTEP_POINTWISE double x_at(std::int32_t column) const {
    return *(column >= 0 ? x + column : matrix.ghosts + ~column);
  }

  struct RowTerms {
    double b;
    double weight;
    double base;
  };

  LOCKSTEP_POINTWISE RowTerms terms_of(std::int64_t row) const {
    return {b == nullptr ? 0.0 : b[row], weights == nullptr ? 1.0 : weights[row],
            base == nullptr ? 0.0 : base[row]};
  }

  LOCKSTEP_POINTWISE void finish(std::int64_t row, const RowTerms& terms, double sum) const {
    out[row] = mul_add(step, (sum - terms.b) * terms.weight, terms.base);
  }
};

void run_sparse(const Execution& on, const SparseJob& job);

}  // namespace lockstep::internal
