// Bounds on an exact sum, at the price of two additions a term. Where both bounds round to one
// value, that is the exact sum rounded once. Only heavy cancellation leaves doubt, and the line is
// then added again into an ExactSum.
#pragma once

#include <cmath>

#include <lockstep/coop/exact_sum.hpp>

#include "array/axes/engine.hpp"
#include "array/two_sum.hpp"

namespace lockstep::array::backend {

/// Rounded toward +infinity.
LOCKSTEP_DEVICE double add_up(double a, double b) {
#ifdef __CUDA_ARCH__
  return __dadd_ru(a, b);
#else
  return two_sum(a, b) > 0 ? std::nextafter(a, HUGE_VAL) : a;
#endif
}

LOCKSTEP_DEVICE double add_down(double a, double b) {
#ifdef __CUDA_ARCH__
  return __dadd_rd(a, b);
#else
  return -add_up(-a, -b);
#endif
}

LOCKSTEP_DEVICE bool is_finite(double value) { return value * 0 == 0; }

/// For terms of f32 or less, whose sums cannot overflow a double. A zero has its sign in `high`.
struct alignas(16) Enclosure {
  double low = -0.0;
  double high = -0.0;

  LOCKSTEP_DEVICE void add(double term) { merge({term, term}); }
  LOCKSTEP_DEVICE void merge(const Enclosure& other) {
    low = add_down(low, other.low);
    high = add_up(high, other.high);
  }

  LOCKSTEP_DEVICE bool is_exact() const { return low == high; }
  LOCKSTEP_DEVICE void add_exact_value_to(ExactSum& sum) const { sum.add(high); }

  /// False, and nothing is stored, if there is doubt.
  LOCKSTEP_DEVICE bool settle(Output out, std::int64_t index) const {
    return with_float(out.type, [&]<class T>(T) {
      const T result = stored_as<T>(high);
      if (!is_exact() && detail::to_bits(stored_as<T>(low)) != detail::to_bits(result))
        return false;
      typed<T>(out)[index] = result;
      return true;
    });
  }
};

/// For doubles: a rounded sum, and bounds on what its roundings dropped.
struct WideEnclosure {
  double sum = -0.0;
  double non_finite = 0;  ///< The sum of those terms, which tells them from an overflow.
  Enclosure error = {};

  LOCKSTEP_DEVICE void add(double term) {
    error.add(two_sum(sum, term));
    if (!is_finite(term)) non_finite += term;
  }
  LOCKSTEP_DEVICE void merge(const WideEnclosure& other) {
    error.merge(other.error);
    error.add(two_sum(sum, other.sum));
    non_finite += other.non_finite;
  }

  LOCKSTEP_DEVICE bool is_exact() const { return error.is_exact() && is_finite(sum + error.high); }
  LOCKSTEP_DEVICE void add_exact_value_to(ExactSum& total) const {
    total.add(sum);
    if (error.high != 0) total.add(error.high);
  }

  LOCKSTEP_DEVICE bool settle(Output out, std::int64_t index) const {
    const double result = error.high == 0 ? sum : sum + error.high;
    if (non_finite == 0 && !(is_finite(result) && result == sum + error.low)) return false;
    typed<double>(out)[index] = non_finite == 0 ? result : detail::canonical(non_finite);
    return true;
  }
};

template <Float T>
using EnclosureOf = std::conditional_t<sizeof(T) == 8, WideEnclosure, Enclosure>;

LOCKSTEP_DEVICE void store_rounded(const ExactSum& sum, Output out, std::int64_t index) {
  with_float(out.type, [&]<class T>(T) { typed<T>(out)[index] = sum.round<T>(); });
}

}  // namespace lockstep::array::backend
