// Conversions, accumulators and elementary functions against MPFR.
#include <algorithm>
#include <limits>

#include <lockstep/coop.hpp>

#include "coop/mpfr_sum.hpp"

namespace lockstep::test {
namespace {

template <class T>
void check_conversions() {
  for (int bits = 0; bits < 1 << 16; ++bits) {
    const T half = detail::from_bits<T>(bits);
    const double value = value_of(half);
    if (std::isnan(value)) {
      ASSERT_TRUE(std::isnan(to_float(half)));
      ASSERT_EQ(T(value).bits, 0x7fff);
      continue;
    }
    ASSERT_TRUE(same_bits(to_float(half), static_cast<float>(value))) << bits;
    const double next = value_of(detail::from_bits<T>(bits + 1));
    const double tie = std::isinf(next)
                           ? 1.5 * value - 0.5 * value_of(detail::from_bits<T>(bits - 1))
                           : (value + next) / 2;
    for (const double x :
         {value, tie, tie * (1 + 0x1p-22), tie * (1 - 0x1p-22), tie * (1 + 0x1p-40)}) {
      ASSERT_TRUE(same_bits(T(x), mpfr_sum<T>(std::vector{x}))) << x;
      const auto single = static_cast<float>(x);
      ASSERT_TRUE(same_bits(T(single), mpfr_sum<T>(std::vector{single}))) << x;
    }
  }
}

TEST(Conversions, EveryHalfAndEveryTieRoundsToNearestEven) {
  check_conversions<Half>();
  check_conversions<BFloat16>();
}

TEST(Conversions, DoublesOfAnySizeRoundOnce) {
  for (const Mix mix : mixes) {
    for (const double x : random_values<double>(5000, mix)) {
      ASSERT_TRUE(same_bits(round_to<float>(x), detail::canonical(static_cast<float>(x)))) << x;
      ASSERT_TRUE(same_bits(Half(x), mpfr_sum<Half>(std::vector{x}))) << x;
    }
  }
}

template <class Total, class T>
Total total_of(const std::vector<T>& values) {
  Total halves[2]{};
  for (std::size_t i = 0; i < values.size(); ++i) halves[i % 2].add(values[i]);
  halves[0].merge(halves[1]);
  return halves[0];
}

template <class T>
void check_accumulator() {
  for (const Mix mix : mixes) {
    for (int count = 0; count < 200; ++count) {
      std::vector<T> values = random_values<T>(count, mix);
      if (count % 3 == 0) {  // All but at most one cancel.
        for (int i = 1; i < count; i += 2) {
          values[i] = detail::from_bits<T>(to_bits(values[i - 1]) ^ detail::Format<T>::sign);
        }
      }
      const auto total = total_of<Accumulator<T>>(values);
      ASSERT_TRUE(same_bits(total.round(), mpfr_sum<T>(values))) << count;
      ASSERT_TRUE(same_bits(total.template round<double>(), mpfr_sum<double>(values))) << count;
    }
  }
}

TEST(Accumulators, GiveTheExactSumRoundedOnce) {
  check_accumulator<double>();
  check_accumulator<float>();
  check_accumulator<Half>();
  check_accumulator<BFloat16>();
  static_assert(sizeof(Accumulator<float>) == 80 && sizeof(Accumulator<Half>) == 24);
}

TEST(Accumulators, ANarrowRangeCutsEachTermTowardZero) {
  using Narrow = Accumulator<double, -40, 40>;
  static_assert(sizeof(Narrow) == 32);
  std::vector<double> values = random_values<double>(500);
  values.insert(values.end(), {1e-300, -0x1p-41, 0x1.fffffffffffffp39});
  const auto total = total_of<Narrow>(values);
  for (double& value : values) value = std::trunc(value * 0x1p40) * 0x1p-40;
  EXPECT_TRUE(same_bits(total.round(), mpfr_sum<double>(values)));
  EXPECT_EQ(total_of<Narrow>(std::vector{-0x1p40, 1.0}).round(), -INFINITY);
}

TEST(Accumulators, HoldTheirMostTerms) {
  for (const float value : {0x1.fffffep-96F, -0x1p-95F, -0x1.000002p100F}) {
    Accumulator<float> total{};
    total.add(value);
    for (int doubling = 0; doubling < 30; ++doubling) total.merge(total);
    EXPECT_EQ(total.round<double>(), std::ldexp(double{value}, 30));
  }
}

using Exact = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);

template <class T>
double error_in_ulps(T found, T x, Exact function) {
  MPFR_DECL_INIT(exact, 120);
  mpfr_set_d(exact, x, MPFR_RNDN);
  function(exact, exact, MPFR_RNDN);
  const T nearest = sizeof(T) == 4 ? mpfr_get_flt(exact, MPFR_RNDN) : mpfr_get_d(exact, MPFR_RNDN);
  if (!std::isfinite(nearest) || !mpfr_regular_p(exact)) {
    return same_bits(found, detail::canonical(nearest)) ? 0 : INFINITY;
  }
  using Limits = std::numeric_limits<T>;
  const long ulp = std::max<long>(mpfr_get_exp(exact), Limits::min_exponent) - Limits::digits;
  mpfr_sub_d(exact, exact, found, MPFR_RNDN);
  mpfr_mul_2si(exact, exact, -ulp, MPFR_RNDN);
  return std::abs(mpfr_get_d(exact, MPFR_RNDN));
}

template <class T>
void check_functions() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> inputs{0, -0.0, 1, -1, Limits::max(), Limits::min(), Limits::denorm_min()};
  for (const Mix mix : mixes) std::ranges::copy(random_values<T>(4000, mix), back_inserter(inputs));
  for (const T x : random_values<T>(4000, Mix::ordinary, 2)) {
    for (const T centre : {T{1}, std::log(Limits::max()), std::log(Limits::min())}) {
      inputs.push_back(centre + x / 64);
    }
  }
  for (const T x : inputs) {
    ASSERT_LT(error_in_ulps(lockstep::exp(x), x, mpfr_exp), 1) << std::hexfloat << x;
    ASSERT_LT(error_in_ulps(lockstep::log(x), x, mpfr_log), 0.6) << std::hexfloat << x;
    ASSERT_LT(error_in_ulps(lockstep::tanh(x), x, mpfr_tanh), 0.6) << std::hexfloat << x;
  }
  EXPECT_TRUE(same_bits(lockstep::exp(T{0}), T{1}));
}

// tests/validation/every_float.cu tries every f32.
TEST(ElementaryFunctions, AreWithinOneUlp) {
  check_functions<float>();
  check_functions<double>();
}

}  // namespace
}  // namespace lockstep::test
