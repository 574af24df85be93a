// What both element kernels are given, and the work on one column that they share.
#pragma once

#include <algorithm>

#include "space/element_job.hpp"

namespace lockstep::internal::gpu {

/// Passed by value, so that a multiply-add takes its matrix entry straight from constant memory.
template <int n>
struct ConstantBasis {
  double derivative[n * n];
  double points[n];
  double weights[n];

  explicit ConstantBasis(const Basis& basis) {
    std::ranges::copy(basis.derivative, derivative);
    std::ranges::copy(basis.points, points);
    std::ranges::copy(basis.weights, weights);
  }
};

enum class Direction { forward, transposed };

template <int n, class Form>
struct ElementArguments {
  Form form;
  Batch batch;
  Operands operands;
  BasisView tables;
  ConstantBasis<n> basis;

  ElementArguments(const ElementJob& job, const Form& job_form)
      : form(job_form),
        batch(job.batch),
        operands(job.operands),
        tables(job.tables),
        basis(*job.basis) {}

  /// Continues the chains in `out` with the matrix times a line of n points.
  template <Direction direction>
  LOCKSTEP_DEVICE void contract_line(const double* in, double* out) const {
    LOCKSTEP_UNROLL
    for (int l = 0; l < n; ++l) {
      LOCKSTEP_UNROLL
      for (int i = 0; i < n; ++i) {
        const int entry = direction == Direction::forward ? i * n + l : l * n + i;
        out[i] = mul_add(basis.derivative[entry], in[l], out[i]);
      }
    }
  }

  LOCKSTEP_DEVICE Level level(int k) const { return level_at<Form>(basis, n, k); }

  /// Adds the form's reaction to a column of the result, and returns the column's energy.
  LOCKSTEP_DEVICE double finish_column(const Column<double>& column, const double* u,
                                       double* result) const {
    if (form.reacts()) {
      const auto geometry = form.along(column);
      LOCKSTEP_UNROLL
      for (int k = 0; k < n; ++k)
        result[k] = form.react(geometry, column, level(k), u[k], result[k]);
    }
    double energy = 0;
    LOCKSTEP_UNROLL
    for (int k = 0; k < n; ++k) energy = mul_add(u[k], result[k], energy);
    return energy;
  }

  LOCKSTEP_DEVICE bool needs_finish() const {
    return form.reacts() || operands.energies != nullptr;
  }
};

}  // namespace lockstep::internal::gpu
