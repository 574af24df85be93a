// Improves a solution until its true residual is small enough.
#pragma once

#include <lockstep/solve.hpp>

#include "solve/floating_pieces.hpp"
#include "solve/krylov.hpp"

namespace lockstep::internal {

/// Works in cycles, each a run of the Krylov method on the true residual. One is the rule. Another
/// starts where the method's recurrence has parted from the true residual, or has fallen so far
/// that it would underflow, or on a floating piece drift into the null space.
struct Refinement {
  const OperatorLevel& level;
  FloatingPieces& floating;
  Krylov& krylov;
  const Stopping& stopping;
  const double* load;
  double* u;  ///< The fixed values, and at the free nodes a first guess or zeros.

  /// Collective. Throws InputError if a residual is not finite.
  Convergence run(bool has_guess) const;

 private:
  /// A residual is kept in a power of two as its unit, which changes no digit and keeps its squares
  /// in range.
  struct Residual {
    double unit;
    double norm;
  };

  Residual find_residual(const double* solution) const;
  double norm_without_guess() const;
  KrylovStatus run_cycle(const Residual& residual, double aim, int done, double target) const;
  double finite(double value) const;
};

}  // namespace lockstep::internal
