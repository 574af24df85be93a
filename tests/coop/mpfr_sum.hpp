// An independent judge of exact sums and of rounding.
#pragma once

#include <mpfr.h>

#include <cmath>
#include <vector>

#include "coop/values.hpp"

namespace lockstep::test {

/// By the format's definition, not by the conversions under test.
template <Float T>
double value_of(T value) {
  using Format = detail::Format<T>;
  const std::uint64_t fraction = to_bits(value) & Format::fraction;
  const auto field = static_cast<int>((to_bits(value) & Format::infinity) >> Format::fraction_bits);
  double size =
      std::ldexp(static_cast<double>(field == 0 ? fraction : fraction + Format::fraction + 1),
                 std::max(field, 1) - Format::bias - Format::fraction_bits);
  if (field > 2 * Format::bias) size = fraction == 0 ? INFINITY : NAN;
  return (to_bits(value) & Format::sign) != 0 ? -size : size;
}

/// To nearest even. It changes `number`.
template <Float T>
T mpfr_rounded(mpfr_t number) {
  using Format = detail::Format<T>;
  if (mpfr_nan_p(number)) return detail::from_bits<T>(Format::nan);
  std::uint64_t bits = mpfr_inf_p(number) ? Format::infinity : 0;
  const std::uint64_t sign = mpfr_signbit(number) ? Format::sign : 0;
  if (mpfr_regular_p(number)) {
    // Count the units in the last place, which continue from one exponent into the next.
    const long field =
        std::clamp<long>(mpfr_get_exp(number) - 1 + Format::bias, 1, 2 * Format::bias + 1);
    mpfr_abs(number, number, MPFR_RNDN);
    mpfr_mul_2si(number, number, Format::bias + Format::fraction_bits - field, MPFR_RNDN);
    const std::uint64_t units = std::min(mpfr_get_ui(number, MPFR_RNDN), 1UL << 54);
    bits =
        std::min<std::uint64_t>(((field - 1) << Format::fraction_bits) + units, Format::infinity);
  }
  return detail::from_bits<T>(static_cast<Bits<T>>(sign | bits));
}

/// Adds in enough precision to lose nothing, multiplies by `copies`, and rounds once.
template <Float Result, Float T>
Result mpfr_sum(const std::vector<T>& values, unsigned long copies = 1) {
  MPFR_DECL_INIT(sum, 2300);
  MPFR_DECL_INIT(term, 53);
  mpfr_set_zero(sum, values.empty() ? 1 : -1);
  for (const T value : values) {
    mpfr_set_d(term, value_of(value), MPFR_RNDN);
    mpfr_add(sum, sum, term, MPFR_RNDN);
  }
  mpfr_mul_ui(sum, sum, copies, MPFR_RNDN);
  return mpfr_rounded<Result>(sum);
}

}  // namespace lockstep::test
