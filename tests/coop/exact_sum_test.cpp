#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include <lockstep/coop/exact_sum.hpp>

#include "coop/mpfr_sum.hpp"
#include "coop/values.hpp"

namespace lockstep::test {
namespace {

static_assert(std::is_trivial_v<ExactSum> && sizeof(ExactSum) == 8 * ExactSum::words);

ExactSum sum_of(std::span<const double> values) {
  ExactSum sum{};
  for (const double value : values) sum.add(value);
  return sum;
}

testing::AssertionResult rounds_like_mpfr(const ExactSum& sum, const std::vector<double>& values,
                                          unsigned long copies = 1) {
  const auto as_double = same_bits(sum.round(), mpfr_sum<double>(values, copies));
  return as_double ? same_bits(sum.round<float>(), mpfr_sum<float>(values, copies)) : as_double;
}

TEST(ExactSum, IsPositiveZeroWhenEmpty) { EXPECT_EQ(to_bits(ExactSum{}.round()), 0U); }

TEST(ExactSum, AgreesWithMpfrOnRandomTerms) {
  for (int seed = 0; seed < 400; ++seed) {
    for (const Mix mix : mixes) {
      const std::vector<double> values = random_values<double>(1 + seed % 70, mix, seed);
      ASSERT_TRUE(rounds_like_mpfr(sum_of(values), values)) << "seed " << seed;
    }
  }
}

TEST(ExactSum, AgreesWithMpfrNearTiesAtEveryExponent) {
  std::mt19937_64 random(5);
  const auto signed_power = [&](int exponent) {
    return std::ldexp(random() % 2 == 0 ? 1.0 : -1.0, exponent);
  };
  for (int exponent = -1074; exponent <= 1023; ++exponent) {
    for (const int precision : {1, 24, 25, 53, 54}) {
      for (int trial = 0; trial < 6; ++trial) {
        std::vector values{signed_power(exponent), signed_power(exponent - precision)};
        if (trial % 2 == 1) values.push_back(signed_power(exponent - precision + 1));
        if (trial >= 2) values.push_back(signed_power(exponent - precision - 1 - random() % 200));
        ASSERT_TRUE(rounds_like_mpfr(sum_of(values), values)) << exponent << " " << precision;
      }
    }
  }
}

TEST(ExactSum, KeepsATinyTermAmongHugeOnesThatCancel) {
  std::mt19937_64 random(6);
  for (int seed = 0; seed < 200; ++seed) {
    std::vector<double> values = random_values<double>(40, Mix::wide, seed);
    for (int i = 1; i < 40; ++i) values.push_back(-values[i]);
    const double survivor = values[0];
    std::shuffle(values.begin(), values.end(), random);
    ASSERT_TRUE(same_bits(sum_of(values).round(), survivor)) << "seed " << seed;
  }
}

TEST(ExactSum, AnySplitMergesToTheSameBitsInEachOfThreeWays) {
  for (int seed = 0; seed < 100; ++seed) {
    for (const Mix mix : mixes) {
      const std::vector<double> values = random_values<double>(100, mix, seed);
      ExactSum merged{};
      ExactSum atomically{};
      ExactSum all_reduced{};
      for (ExactSum part :
           {sum_of(std::span(values).first(seed)), sum_of(std::span(values).subspan(seed))}) {
        merged.merge(part);
        for (int word = 0; word < ExactSum::words; ++word) atomically.merge_word_atomic(part, word);
        part.normalize();
        for (int word = 0; word < ExactSum::words; ++word) {
          all_reduced.state[word] += part.state[word];
        }
      }
      for (const ExactSum& sum : {merged, atomically, all_reduced}) {
        ASSERT_TRUE(rounds_like_mpfr(sum, values)) << "seed " << seed;
      }
    }
  }
}

TEST(ExactSum, CarriesBeforeAWordCanOverflow) {
  const std::vector values{-std::nextafter(0x1p14, 0.0)};
  constexpr unsigned long copies = 5 << 20;
  ExactSum sum{};
  for (unsigned long copy = 0; copy < copies; ++copy) sum.add(values[0]);
  EXPECT_TRUE(rounds_like_mpfr(sum, values, copies));
  for (const std::int64_t word : sum.state) EXPECT_LE(std::abs(word), std::int64_t{1} << 52);
}

TEST(ExactSum, HoldsFarMoreThanTheLargestDouble) {
  ExactSum above = sum_of(std::vector{std::numeric_limits<double>::max()});
  ExactSum below = sum_of(std::vector{-std::numeric_limits<double>::max()});
  for (int doubling = 0; doubling < 60; ++doubling) {
    above.merge(above);
    below.merge(below);
  }
  EXPECT_EQ(below.round(), -std::numeric_limits<double>::infinity());
  above.add(0.1);
  above.merge(below);
  EXPECT_EQ(above.round(), 0.1);
}

}  // namespace
}  // namespace lockstep::test
