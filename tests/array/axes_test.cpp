// Reductions and scans along an axis, against MPFR and plain loops.
#include <gmock/gmock.h>

#include <lockstep/array.hpp>

#include "array/engines.hpp"

namespace lockstep::test {
namespace {

using array::Axis;
using array::backend::Reduction;

LOCKSTEP_SUITE_ON_EACH_ENGINE(Axes);

/// Teams of every size, with and without chunks, whole vectors and whole tiles.
constexpr Axis shapes[] = {{0, 5, 1},     {3, 0, 2},    {70, 1, 1},    {37, 3, 1},
                           {9, 128, 1},   {3, 2101, 1}, {1, 70001, 1}, {2, 7, 3},
                           {2, 300, 132}, {1, 4500, 6}, {1, 2, 1100}};

auto reducing(Reduction reduction, const Axis& axis) {
  return [=](auto& engine, array::Input in, array::Output out) {
    array::backend::checked::reduce(engine, reduction, in, axis, out);
  };
}

auto scanning(const Axis& axis) {
  return [=](auto& engine, array::Input in, array::Output out) {
    array::backend::checked::scan(engine, in, axis, out);
  };
}

template <class Out, class T>
std::vector<Out> exact_sums(const std::vector<T>& values, const Axis& axis) {
  return line_by_line(values, axis,
                      [](const auto& line) { return std::vector{mpfr_sum<Out>(line)}; });
}

TEST_P(Axes, SumsAreExactAndRoundedOnce) {
  int turn = 0;
  for_each_float([&]<class T>(T) {
    for (const Axis& axis : shapes) {
      for (const Mix mix : {Mix::ordinary, mixes[1 + ++turn % 4]}) {
        const std::vector<T> values = random_values<T>(size_of(axis), mix);
        ASSERT_TRUE(same_bits(results<T>(values, axis.outer * axis.inner, turn % 3 % 2,
                                         reducing(Reduction::sum, axis)),
                              exact_sums<T>(values, axis)))
            << text_of(axis) << ", mix " << static_cast<int>(mix) << ", " << sizeof(T) << " bytes";
      }
    }
  });
}

TEST_P(Axes, SumsSurviveCancellationAndOverflow) {
  for_each_float([&]<class T>(T) {
    for (const Axis& axis :
         {Axis{40, 5, 1}, Axis{2, 2101, 1}, Axis{1, 70001, 1}, Axis{1, 4501, 6}}) {
      // Only some chunks hold the terms that leave their sums inexact.
      std::vector<T> values = random_values<T>(size_of(axis));
      std::ranges::copy(random_values<T>(200, Mix::wide), values.begin());
      values = cancelling(values, axis);
      ASSERT_TRUE(
          same_bits(results<T>(values, axis.outer * axis.inner, 0, reducing(Reduction::sum, axis)),
                    exact_sums<T>(values, axis)))
          << text_of(axis) << ", " << sizeof(T) << " bytes";
    }
  });
  const std::vector<double> edges{1e308, 1e308, -1e308, 1e308, 1e308, 1, 1, 0x1p-53, 0x1p-900};
  EXPECT_EQ(results<double>(edges, 3, 0, reducing(Reduction::sum, {3, 3, 1})),
            (std::vector<double>{1e308, INFINITY, 1 + 0x1p-52}));
}

TEST_P(Axes, TheOutputsTypeDecidesTheRounding) {
  constexpr Axis axis{5, 90, 2};
  const auto sum = reducing(Reduction::sum, axis);
  const auto halves = random_values<BFloat16>(size_of(axis), Mix::wide);
  EXPECT_TRUE(same_bits(results<float>(halves, 10, 0, sum), exact_sums<float>(halves, axis)));
  EXPECT_TRUE(same_bits(results<double>(halves, 10, 0, sum), exact_sums<double>(halves, axis)));

  const auto doubles = random_values<double>(size_of(axis));
  const std::vector<Half> rounded(doubles.begin(), doubles.end());
  EXPECT_TRUE(same_bits(results<Half>(doubles, 10, 0, sum), exact_sums<Half>(rounded, axis)));

  const auto each = reducing(Reduction::sum, {4, 1, 1});
  EXPECT_EQ(results<std::int64_t>(std::vector<double>{-2.9, NAN, 1e30, -1e30}, 4, 0, each),
            (std::vector<std::int64_t>{-2, 0, INT64_MAX, INT64_MIN}));
  EXPECT_EQ(results<float>(std::vector<std::int64_t>{-3, 0, INT64_MIN, (1L << 60) + (1L << 36) + 1},
                           4, 0, each),
            (std::vector<float>{-3, 0, -0x1p63, 0x1.000002p60}));
}

TEST_P(Axes, ExtremesAndIntegerSumsEqualALoop) {
  int turn = 0;
  const auto check = [&]<class T>(T) {
    using Least = std::conditional_t<Float<T>, MinOrNan, Min>;
    using Greatest = std::conditional_t<Float<T>, MaxOrNan, Max>;
    for (const Axis& axis : {shapes[1], shapes[3], shapes[5], shapes[7], shapes[9]}) {
      const auto values = random_values<T>(size_of(axis), mixes[++turn % 5]);
      const auto compare = [&]<class Op, class Out>(Reduction reduction, Op op, Out) {
        const auto fold = [&](const auto& line) {
          return std::vector{std::accumulate(line.begin(), line.end(), Op::template identity<Out>(),
                                             [&](Out a, Out b) { return op(a, b); })};
        };
        EXPECT_TRUE(same_bits(
            results<Out>(values, axis.outer * axis.inner, turn % 2, reducing(reduction, axis)),
            line_by_line(values, axis, fold)))
            << text_of(axis) << ", " << sizeof(T) << " bytes";
      };
      compare(Reduction::min, Least{}, T{});
      compare(Reduction::max, Greatest{}, T{});
      if constexpr (!Float<T>) compare(Reduction::sum, Sum{}, std::int64_t{});
    }
  };
  for_each_float(check);
  check(std::int8_t{});
  check(std::uint16_t{});
  check(std::int32_t{});
  check(std::uint64_t{});
}

TEST_P(Axes, EachLineIsScannedAsAWholeArrayIs) {
  int turn = 0;
  const auto check = [&]<class T>(T) {
    const auto scan = [](const std::vector<T>& line) {
      std::vector<array::backend::Working<T>> wide(line.size());
      std::ranges::transform(line, wide.begin(), [](T x) { return array::backend::to_working(x); });
      if constexpr (Float<T>) {
        wide = expected_scan(wide);
      } else {
        std::partial_sum(wide.begin(), wide.end(), wide.begin());
      }
      return std::vector<T>(wide.begin(), wide.end());
    };
    for (const Axis& axis :
         {Axis{0, 3, 1}, Axis{30, 3, 1}, Axis{7, 100, 1}, Axis{3, 1500, 1}, Axis{3, 4096, 1},
          Axis{2, 8192, 1}, Axis{2, 17001, 1}, Axis{2, 40, 35}, Axis{1, 270000, 1}}) {
      const auto values =
          random_values<T>(size_of(axis), ++turn % 3 == 0 ? mixes[turn % 5] : Mix::ordinary);
      ASSERT_TRUE(same_bits(results<T>(values, values.size(), turn % 2, scanning(axis)),
                            line_by_line(values, axis, scan)))
          << text_of(axis) << ", " << sizeof(T) << " bytes";
    }
  };
  for_each_float(check);
  check(std::uint64_t{});
  EXPECT_EQ(results<std::int64_t>(std::vector<std::int8_t>{-1, -128, 5}, 3, 0, scanning({1, 3, 1})),
            (std::vector<std::int64_t>{-1, -129, -124}));
}

TEST(AxisArguments, ThatDoNotFitAreNamed) {
  const auto refusal = [](const char* cause) {
    return testing::ThrowsMessage<InputError>(testing::HasSubstr(cause));
  };
  std::vector<float> six(6);
  std::vector<float> two(2);
  std::vector<int> integers(6);
  const Axis rows = array::along({2, 3}, -1);
  EXPECT_THAT([&] { array::along({2, 3}, 2); }, refusal("2 dimensions has no axis 2"));
  EXPECT_THAT([&] { array::along({2, -3}, 0); }, refusal("the shape (2, -3)"));
  EXPECT_THAT([&] { array::sum(on_host, two, rows, two); },
              refusal("the input must have 6 values, not 2"));
  EXPECT_THAT([&] { array::sum(on_host, six, rows, std::span(six).last(2)); },
              refusal("overlaps the input"));
  EXPECT_THAT([&] { array::max(on_host, integers, rows, two); }, refusal("the type of its input"));
  EXPECT_THAT([&] { array::softmax(on_host, integers, rows, integers); },
              refusal("floating-point"));
  EXPECT_THAT([&] { array::rms_norm(on_host, six, rows, six, {.weight = two}); },
              refusal("the weight must have 3"));
  EXPECT_THAT([&] { array::scatter_add(on_host, two, six, six); },
              refusal("the index must hold integers"));
  EXPECT_THAT([&] { array::segment_sum(on_host, six, integers, two, 4); },
              refusal("do not make rows of 4"));
}

}  // namespace
}  // namespace lockstep::test
