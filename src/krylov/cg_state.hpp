// The scalars of conjugate gradients, and their decision to stop. They may live in a GPU's memory,
// so that it runs on without the host.
#pragma once

#include <cmath>

#include <lockstep/coop/config.hpp>

namespace lockstep::internal {

/// An iteration stops at the first of these.
struct CgGoal {
  double residual = 0;  ///< |r|
  double rho = 0;       ///< r . z
  int max_iterations = 0;
};

/// Follows the lowest Ritz value of the preconditioned operator, from above, in a few operations a
/// step. Its reciprocal is the largest eigenvalue of the directions' Gram matrix, and each step
/// takes the best mix of the last eigenvector with the new direction (Meurant and Tichy, 2019).
struct LowestRitzValue {
  double reciprocal;
  double length;  ///< Of the last direction, squared, over rho.
  double link;    ///< The square of its product with the eigenvector, over alpha.

  LOCKSTEP_DEVICE void take_step(double alpha, double beta) {
    length = 1 + beta * length;
    const double coupling_squared = alpha * beta * link;
    const double half_gap = (alpha * length - reciprocal) / 2;
    const double root = std::sqrt(half_gap * half_gap + coupling_squared);
    const double gain = half_gap < 0 ? coupling_squared / (root - half_gap) : root + half_gap;
    reciprocal += gain;
    link = root > 0 ? reciprocal * reciprocal * gain / (2 * root * alpha) : 0.0;
  }
};

struct CgState {
  double alpha;
  double beta;
  double rho;       ///< r . z
  double residual;  ///< |r|, by the recurrence.
  double peak_residual;
  double squares;  ///< r . r, on its way to a host that has yet to find rho.
  LowestRitzValue ritz;
  CgGoal goal;
  int iterations;
  bool broken;  ///< No further step is possible.
  bool stopped;
  bool active;  ///< False for the iterations that were enqueued before the stop was known.

  /// Taking the first residual then leaves beta = 0 and no iteration done.
  static CgState before_start(const CgGoal& goal) {
    CgState state{};
    state.rho = HUGE_VAL;
    state.goal = goal;
    state.iterations = -1;
    state.active = true;
    return state;
  }

  LOCKSTEP_DEVICE void take_energy(double energy) {
    if (!stopped && !(energy > 0 && energy < HUGE_VAL)) stopped = broken = true;
    active = !stopped;
    if (!active) return;
    alpha = rho / energy;
    ritz.take_step(alpha, beta);
  }

  LOCKSTEP_DEVICE void take_residual(double new_rho, double norm_squared) {
    if (!active) return;
    beta = new_rho / rho;
    rho = new_rho;
    residual = std::sqrt(norm_squared);
    if (residual > peak_residual) peak_residual = residual;
    broken = !(rho > 0);
    ++iterations;
    decide();
  }

  LOCKSTEP_DEVICE void decide() { stopped = is_finished() || !(rho > goal.rho); }

  /// Whether it would stop whatever the goal for rho.
  LOCKSTEP_DEVICE bool is_finished() const {
    return broken || !(residual > goal.residual) || iterations >= goal.max_iterations;
  }
};

}  // namespace lockstep::internal
