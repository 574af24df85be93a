#pragma once

#include <lockstep/coop/config.hpp>

namespace lockstep::array::backend {

/// Knuth's error-free addition: adds `term` to `sum` and returns what rounding dropped. After an
/// overflow, an infinity or a NaN, that is not finite.
LOCKSTEP_DEVICE double two_sum(double& sum, double term) {
  const double old_sum = sum;
  sum = old_sum + term;
  const double term_taken = sum - old_sum;
  return (old_sum - (sum - term_taken)) + (term - term_taken);
}

}  // namespace lockstep::array::backend
