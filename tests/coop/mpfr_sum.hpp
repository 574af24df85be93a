// An independent judge of exact sums.
#pragma once

#include <mpfr.h>

#include <vector>

#include <lockstep/coop/arithmetic.hpp>
#include <lockstep/coop/detail/bits.hpp>

namespace lockstep::test {

/// Adds in enough precision to lose nothing, multiplies by `copies`, and rounds once.
template <Real Result, Real T>
Result mpfr_sum(const std::vector<T>& values, unsigned long copies = 1) {
  mpfr_t sum;
  mpfr_t term;
  mpfr_init2(sum, 2300);
  mpfr_init2(term, 53);
  mpfr_set_zero(sum, values.empty() ? 1 : -1);
  for (const T value : values) {
    mpfr_set_d(term, value, MPFR_RNDN);
    mpfr_add(sum, sum, term, MPFR_RNDN);
  }
  mpfr_mul_ui(sum, sum, copies, MPFR_RNDN);
  const Result rounded =
      sizeof(Result) == 4 ? mpfr_get_flt(sum, MPFR_RNDN) : mpfr_get_d(sum, MPFR_RNDN);
  mpfr_clear(sum);
  mpfr_clear(term);
  return detail::canonical(rounded);
}

}  // namespace lockstep::test
