// The cores' software arithmetic, compiled for the host and compared with the host's own.
#pragma once

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include <lockstep/group/tensix/soft_float.hpp>

namespace lockstep::test {
namespace {

namespace soft = group::tensix::soft;

template <class T>
class SoftFloat : public testing::Test {
 protected:
  using Bits = typename detail::Format<T>::Bits;
  using Other = std::conditional_t<std::is_same_v<T, float>, double, float>;

  template <class U>
  static bool same(U got, U wanted) {
    return detail::to_bits(got) == detail::to_bits(detail::canonical(wanted));
  }

  static bool agrees(T a, T b, T c) {
    const bool agreed = same(soft::fma(a, b, c), std::fma(a, b, c)) &&
                        same(soft::add(a, c), a + c) && same(soft::mul(a, b), a * b) &&
                        same(soft::divide(a, b), a / b) &&
                        same(soft::convert<Other>(a), static_cast<Other>(a)) &&
                        soft::compare(a, b, 2) == (std::isunordered(a, b) ? 2 : (a > b) - (a < b));
    if (!agreed) ADD_FAILURE() << std::hexfloat << a << ", " << b << ", " << c;
    return agreed;
  }

  /// Long runs of equal bits make ties and carries, which uniform bits hardly ever do.
  T any_value() {
    auto bits = static_cast<Bits>(random_());
    const Bits run = detail::Format<T>::fraction >> random_() % detail::Format<T>::fraction_bits;
    if (random_() % 2 == 0) bits = random_() % 2 == 0 ? bits | run : bits & ~run;
    return std::bit_cast<T>(bits ^ static_cast<Bits>(random_() % 2));
  }

  T near_two_to(int exponent) {
    int unused = 0;
    return std::ldexp(std::frexp(any_value(), &unused), exponent);
  }

  int between(int low, int high) { return std::uniform_int_distribution(low, high)(random_); }

 private:
  std::mt19937_64 random_{7};
};

using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(SoftFloat, Reals);

TYPED_TEST(SoftFloat, AgreesWithTheHostOnAllTriplesOfSpecialValues) {
  using T = TypeParam;
  using Limits = std::numeric_limits<T>;
  std::vector<T> values;
  for (const T value :
       {T{0}, Limits::denorm_min(), Limits::min() - Limits::denorm_min(), Limits::min(),
        Limits::epsilon() / 2, T{0.5}, 1 - Limits::epsilon() / 2, T{1}, 1 + Limits::epsilon(),
        T{1.5}, T{2}, T{3}, Limits::max(), Limits::infinity(), Limits::quiet_NaN()}) {
    values.insert(values.end(), {value, -value});
  }
  for (const T a : values) {
    for (const T b : values) {
      for (const T c : values) ASSERT_TRUE(this->agrees(a, b, c));
    }
  }
}

TYPED_TEST(SoftFloat, AgreesWithTheHostWhereTermsOverlapCancelUnderflowAndOverflow) {
  using T = TypeParam;
  using Limits = std::numeric_limits<T>;
  for (int trial = 0; trial < 60'000; ++trial) {
    const int scales[] = {0, Limits::min_exponent - Limits::digits / 2, Limits::max_exponent};
    const int scale = scales[trial % 3] + this->between(-Limits::digits, Limits::digits);
    const T a = this->near_two_to(scale / 2);
    const T b = this->near_two_to(scale - scale / 2);
    const T near = this->near_two_to(scale + this->between(-140, 140));
    ASSERT_TRUE(this->agrees(a, b, near) && this->agrees(a, b, -(a * b)) &&
                this->agrees(a, b, std::nextafter(-(a * b), near)) &&
                this->agrees(this->any_value(), this->any_value(), this->any_value()));
  }
}

TYPED_TEST(SoftFloat, ConvertsIntegersAsTheHostDoes) {
  using T = TypeParam;
  for (int trial = 0; trial < 10'000; ++trial) {
    const T value = this->near_two_to(this->between(-70, 62));
    if (!std::isfinite(value)) continue;
    const auto whole = static_cast<std::int64_t>(value);
    ASSERT_EQ(soft::truncate(value), static_cast<std::uint64_t>(whole));
    const std::int64_t inexact = whole + this->between(-1000, 1000);
    ASSERT_TRUE(this->same(soft::from_integer<T>(inexact), static_cast<T>(inexact))) << inexact;
  }
}

}  // namespace
}  // namespace lockstep::test
