#pragma once

#include <lockstep/coop/config.hpp>

namespace lockstep::array::backend {

/// Knuth's error-free addition: adds `term` to `sum` and returns what rounding dropped. After an
/// overflow, an infinity or a NaN, that is not finite. V is double, or a vector of them.
template <class V>
LOCKSTEP_DEVICE V two_sum(V& sum, V term) {
  const V old_sum = sum;
  sum = old_sum + term;
  const V term_taken = sum - old_sum;
  return (old_sum - (sum - term_taken)) + (term - term_taken);
}

}  // namespace lockstep::array::backend
