// Solves every element's local problem by fast diagonalisation.
//
// The element forms the residual at its points and multiplies it by its weights. It changes to
// modes along r, s and t, divides by their eigenvalues, changes back along t, r and s, and
// multiplies by the weights again. Each contraction is a chain of fused multiply-adds from +0.
//
// Traffic at order 7 in single precision, in bytes an element: 2744 of the two inputs, 1372 of the
// output that is added to, 2048 of weights and 264 of parts and scales are read, and 2048 written.
#pragma once

#include "basis/basis.hpp"
#include "field/batch.hpp"
#include "field/short_double.hpp"
#include "runtime/dispatch.hpp"
#include "space/layout.hpp"

namespace lockstep::internal {

/// The eigenvectors and eigenvalues of a local problem along one axis.
struct LineModes {
  const double* to_points;  ///< [point * n + mode]
  const double* to_modes;   ///< Its transpose.
  const double* eigenvalues;

  LOCKSTEP_POINTWISE static constexpr int doubles(int n) { return n * (2 * n + 1); }
};

struct alignas(16) LocalProblem {
  double stiffness[3];
  double mass;
  std::int32_t modes[3];  ///< Places in the job's table.
};

/// Sums and differences of stored values are in their own precision, and all else in double.
template <class T>
struct SchwarzJob {
  int n;
  Batch batch;
  const Part* parts;
  const LocalProblem* problems;
  const double* mode_table;
  const ShortDouble* weights;  ///< Element-local.
  /// The residual is `in`, less `product` if that is given.
  const T* in;
  const T* product;
  /// The first half of assembly takes `step` times the result to `out` and `copies`.
  double step;
  T* out;
  T* copies;
  bool add;  ///< Whether an owner adds to its nodes.

  LOCKSTEP_POINTWISE LineModes modes(const LocalProblem& problem, int axis) const {
    const double* first = mode_table + std::int64_t{problem.modes[axis]} * LineModes::doubles(n);
    return {first, first + n * n, first + 2 * n * n};
  }
};

/// The eigenvalue of a column of modes, still without the part along t.
template <class Number>
LOCKSTEP_POINTWISE Number column_eigenvalue(const LocalProblem& problem, const Number& along_r,
                                            double along_s) {
  return mul_add(Number(problem.stiffness[1]), Number(along_s),
                 mul_add(Number(problem.stiffness[0]), along_r, Number(problem.mass)));
}

template <class Number>
LOCKSTEP_POINTWISE Number solve_mode(const LocalProblem& problem, const Number& column,
                                     double along_t, const Number& value) {
  return value * reciprocal(mul_add(Number(problem.stiffness[2]), Number(along_t), column));
}

// Single precision is for the default order only.
template <class T>
void solve_local_problems(const OnReference& on, const SchwarzJob<T>& job);
template <class T>
void solve_local_problems(const OnSimd& on, const SchwarzJob<T>& job);
template <class T>
void solve_local_problems(const OnEmulator& on, const SchwarzJob<T>& job);
template <class T>
void solve_local_problems(const OnCuda& on, const SchwarzJob<T>& job);

}  // namespace lockstep::internal
