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

/// The same value, of which the compiler knows nothing. What is loaded or computed with it is done
/// afresh, rather than kept from an earlier phase in registers that would then spill.
LOCKSTEP_DEVICE int forget(int value) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+r"(value));
#endif
  return value;
}

enum class Direction { forward, transposed };

template <int n, class Form>
struct ElementArguments {
  Form form;
  Batch batch;
  Operands operands;
  BasisView tables;
  ConstantBasis<n> basis;
  /// Always n. Testing it between levels ends a basic block; within one, the scheduler would start
  /// the geometry of all levels at once, and spill.
  int levels = n;

  ElementArguments(const ElementJob& job, const Form& job_form)
      : form(job_form),
        batch(job.batch),
        operands(job.operands),
        tables(job.tables),
        basis(*job.basis) {}

  /// Continues the chains in `out` with the matrix times lines of n points. Lines taken together
  /// share the fetch of each entry.
  template <Direction direction, int lines = 2>
  LOCKSTEP_DEVICE void contract_lines(const double (*in)[n], double (*out)[n]) const {
    const double* matrix = basis.derivative + forget(0);
    LOCKSTEP_UNROLL
    for (int l = 0; l < n; ++l) {
      LOCKSTEP_UNROLL
      for (int i = 0; i < n; ++i) {
        const double entry = matrix[direction == Direction::forward ? i * n + l : l * n + i];
        LOCKSTEP_UNROLL
        for (int line = 0; line < lines; ++line)
          out[line][i] = mul_add(entry, in[line][l], out[line][i]);
      }
    }
  }

  template <Direction direction>
  LOCKSTEP_DEVICE void contract_line(const double (&in)[n], double (&out)[n]) const {
    contract_lines<direction, 1>(&in, &out);
  }

  LOCKSTEP_DEVICE Level level(int k) const { return level_at<Form>(basis, n, k); }

  /// Adds the form's reaction to a column of the result, and returns the column's energy.
  LOCKSTEP_DEVICE double finish_column(Column<double> column, const double* u,
                                       double* result) const {
    if (form.reacts()) {
      column.slot = forget(column.slot);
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
