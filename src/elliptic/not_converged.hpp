#pragma once

#include <string>
#include <string_view>

#include <fmt/core.h>

#include <lockstep/solve.hpp>

namespace lockstep::internal {

/// With advice, which names the two options as the caller's language does.
inline std::string why_not_converged(const Convergence& convergence, std::string_view tolerance,
                                     std::string_view max_iterations) {
  return fmt::format(
      "not converged: after {} iterations the residual is {:.3g}, from {:.3g}, and the error may "
      "be {:.3g}; {} {}",
      convergence.iterations, convergence.residual, convergence.initial_residual,
      convergence.estimated_error,
      convergence.stalled ? "it no longer falls, as happens at the rounding level, so raise"
                          : fmt::format("raise {} or", max_iterations),
      tolerance);
}

}  // namespace lockstep::internal
