// softmax, logsumexp and rms_norm: near their definitions, and with one set of bits.
#include "array/engines.hpp"

namespace lockstep::test {
namespace {

using array::Axis;
using array::backend::Normalization;

LOCKSTEP_SUITE_ON_EACH_ENGINE(Normalizations);

constexpr Normalization functions[] = {Normalization::softmax, Normalization::logsumexp,
                                       Normalization::rms_norm};

auto normalizing(Normalization function, const Axis& axis,
                 const array::RmsNormOptions& options = {}) {
  return [=](auto& engine, array::Input in, array::Output out) {
    array::backend::checked::normalize(engine, function, in, axis, out, options);
  };
}

/// With a weight of 1.5 for the RMS norm, and no epsilon.
template <class T>
std::vector<long double> by_definition(Normalization function, const std::vector<T>& line) {
  std::vector<long double> x(line.size());
  std::ranges::transform(line, x.begin(), value_of<T>);
  long double sum = 0;
  for (const long double value : x)
    sum += function == Normalization::rms_norm ? value * value : std::exp(value);
  if (function == Normalization::logsumexp) return {std::log(sum)};
  for (long double& value : x) {
    value = function == Normalization::softmax ? std::exp(value) / sum
                                               : 1.5 * value / std::sqrt(sum / x.size());
  }
  return x;
}

/// Multiples of 2^-6 from 1 to 4, so that their differences are exact.
template <class T>
std::vector<T> logits(std::size_t count) {
  std::vector<T> values;
  values.reserve(count);
  for (const std::uint32_t bits : random_values<std::uint32_t>(count))
    values.push_back(T(1 + bits % 192 / 64.0));
  return values;
}

TEST_P(Normalizations, AreWithinAFewUlpsAndTheSameInEveryRelease) {
  std::vector<std::uint64_t> digests;
  int turn = 0;
  for_each_float([&]<class T>(T) {
    // The executor holds the longest row only in several rounds.
    for (const Axis& axis : {Axis{300, 1, 1}, Axis{9, 128, 1}, Axis{5, 77, 1}, Axis{2, 4096, 1},
                             Axis{3, 8200, 1}, Axis{1, 70001, 1}, Axis{2, 40, 3}}) {
      const std::vector<T> values = logits<T>(size_of(axis));
      Buffer weight(side(), std::vector<T>(axis.length, T(1.5)));
      for (const Normalization function : functions) {
        const auto expected = line_by_line(
            values, axis, [&](const auto& line) { return by_definition(function, line); });
        array::RmsNormOptions options;
        if (function == Normalization::rms_norm) options = {weight.span(), 0};
        const auto found = results<T>(values, expected.size(), ++turn % 4 / 3,
                                      normalizing(function, axis, options));
        const long double ulps = sizeof(T) == 2 ? 0.501 : 3;
        for (std::size_t at = 0; at < found.size(); ++at) {
          const long double size =
              std::max(expected[at], std::ldexp(1.0L, 1 - detail::Format<T>::bias));
          ASSERT_LE(std::abs(value_of(found[at]) - expected[at]),
                    std::ldexp(ulps * size, -detail::Format<T>::fraction_bits))
              << text_of(axis) << ", function " << static_cast<int>(function) << ", " << sizeof(T)
              << " bytes, at " << at;
        }
        digests.push_back(fingerprint(found));
      }
    }
    for (const Mix mix : mixes) {
      for (const Normalization function : functions) {
        const std::size_t count = function == Normalization::logsumexp ? 50 : 1000;
        digests.push_back(fingerprint(
            results<T>(random_values<T>(1000, mix), count, 0, normalizing(function, {50, 20, 1}))));
      }
    }
  });
  EXPECT_EQ(fingerprint(digests), 0xd040f909290bad62U);
}

TEST_P(Normalizations, ExtremeRowsGiveWhatTheirLimitsDo) {
  const auto check = [&]<class T>(T large) {
    const T inf = INFINITY;
    const T nan = detail::canonical(T(NAN));
    const T tiny = std::numeric_limits<T>::denorm_min();
    const std::vector<T> rows{large, large, -inf, 0, -inf, -inf, inf, 1, 1, -nan, tiny, -tiny};
    const T half = 0.5;
    EXPECT_TRUE(
        same_bits(results<T>(rows, 12, 0, normalizing(Normalization::softmax, {6, 2, 1})),
                  std::vector<T>{half, half, 0, 1, nan, nan, nan, nan, nan, nan, half, half}));
    EXPECT_TRUE(same_bits(results<T>(rows, 6, 0, normalizing(Normalization::logsumexp, {6, 2, 1})),
                          std::vector<T>{large, 0, -inf, inf, nan, std::log(T{2})}));
    EXPECT_TRUE(same_bits(
        results<T>(rows, 12, 0, normalizing(Normalization::rms_norm, {6, 2, 1}, {.epsilon = 0})),
        std::vector<T>{1, 1, nan, 0, nan, nan, nan, 0, nan, nan, 1, -1}));
    EXPECT_EQ(results<T>(std::vector<T>{}, 2, 0, normalizing(Normalization::logsumexp, {2, 0, 1})),
              std::vector<T>(2, -inf));
    EXPECT_EQ(results<T>(std::vector<T>(2), 2, 0, normalizing(Normalization::rms_norm, {1, 2, 1})),
              std::vector<T>(2));
  };
  check(0x1p127F);
  check(0x1p1023);
}

}  // namespace
}  // namespace lockstep::test
