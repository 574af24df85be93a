#include "solve/refinement.hpp"

#include <algorithm>
#include <cmath>

#include <lockstep/error.hpp>

#include "exchange/failure.hpp"

namespace lockstep::internal {

Convergence Refinement::run(bool has_guess) const {
  // A later cycle aims below the target, lest rounding leave it just above again.
  constexpr double margin = 0.25;
  constexpr double least_gain = 0.9;
  const double deepest_fall = floating.empty() ? 1e-30 : 1e-11;

  Convergence result;
  if (has_guess) result.initial_residual = norm_without_guess();
  if (has_guess && result.initial_residual == 0) {
    // No guess could reach a target of 0, but the fixed values alone are exact.
    level.update(level.execution(), {.out = u, .term = krylov.solution()});
  }
  Residual residual = find_residual(u);
  if (!has_guess) result.initial_residual = residual.norm;
  const double target =
      std::max(stopping.tolerance * result.initial_residual, stopping.absolute_tolerance);

  while (residual.norm > target && result.iterations < stopping.max_iterations && !result.stalled) {
    const bool first = result.iterations == 0;
    const double aim = std::max(first ? target : margin * target, residual.norm * deepest_fall);
    const KrylovStatus status = run_cycle(residual, aim, result.iterations, target);
    result.iterations += status.iterations;
    level.update(level.execution(),
                 {.out = u, .base = u, .scale = residual.unit, .term = krylov.solution()});
    floating.remove_means(u);

    const double before = residual.norm;
    residual = find_residual(u);
    result.stalled = result.iterations < stopping.max_iterations &&
                     residual.norm > std::max(target, least_gain * before);
    if (stopping.on_progress) stopping.on_progress({result.iterations, residual.norm, target});
  }
  if (has_guess && result.iterations == 0) floating.remove_means(u);
  result.residual = residual.norm;
  result.converged = residual.norm <= target;
  return result;
}

KrylovStatus Refinement::run_cycle(const Residual& residual, double aim, int done,
                                   double target) const {
  KrylovStatus status = krylov.start(aim / residual.unit, stopping.max_iterations - done);
  while (!status.stopped) {
    status = krylov.advance();
    if (status.stopped || !stopping.on_progress) continue;
    stopping.on_progress({done + status.iterations, status.residual * residual.unit, target});
  }
  return status;
}

/// Leaves it in the level's scratch.
Refinement::Residual Refinement::find_residual(const double* solution) const {
  constexpr int lowest_exponent = -1000;  // The unit's reciprocal must be finite too.
  double* const r = level.scratch();
  level.find_residual(level.execution(), load, solution);
  floating.balance(r);
  const double size = finite(level.measure({.term = r, .measure = Measure::magnitudes}));
  const double unit = std::ldexp(1.0, size == 0 ? 0 : std::max(std::ilogb(size), lowest_exponent));
  const double squares =
      level.measure({.out = r, .scale = 1 / unit, .term = r, .measure = Measure::squares});
  return {unit, finite(std::sqrt(squares) * unit)};
}

/// Leaves the fixed values, with zeros elsewhere, as the method's solution.
double Refinement::norm_without_guess() const {
  double* const fixed_values = krylov.solution();
  level.update(level.execution(), {.out = fixed_values, .term = u, .diagonal = level.diagonal()});
  level.update(level.execution(),
               {.out = fixed_values, .base = u, .scale = -1, .term = fixed_values});
  return find_residual(fixed_values).norm;
}

double Refinement::finite(double value) const {
  if (std::isfinite(value)) return value;
  together(level.ranks(), [] {
    throw InputError("the solution or its residual overflows double precision: rescale the data");
  });
  return value;
}

}  // namespace lockstep::internal
