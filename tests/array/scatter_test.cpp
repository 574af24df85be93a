// scatter_add and segment_sum, against MPFR.
#include <gmock/gmock.h>

#include "array/engines.hpp"

namespace lockstep::test {
namespace {

LOCKSTEP_SUITE_ON_EACH_ENGINE(Scatters);

struct Shape {
  int rows, width, bins;
};

/// Bin 0 gets a quarter of the rows, and the last bin none.
std::vector<std::int64_t> skewed_index(const Shape& shape) {
  std::vector<std::int64_t> index = random_values<std::int64_t>(shape.rows);
  for (std::int64_t& bin : index)
    bin = (bin & 3) == 0 ? 0 : (bin >> 2 & INT32_MAX) % (shape.bins - 1);
  return index;
}

template <class T>
std::vector<T> exactly_scattered(std::vector<T> out, const std::vector<std::int64_t>& index,
                                 const std::vector<T>& values, int width) {
  std::vector<std::vector<T>> terms(out.size());
  for (std::size_t at = 0; at < values.size(); ++at)
    terms[index[at / width] * width + at % width].push_back(values[at]);
  for (std::size_t at = 0; at < out.size(); ++at) {
    terms[at].push_back(out[at]);
    if (!detail::is_nan(out[at])) out[at] = mpfr_sum<T>(terms[at]);
  }
  return out;
}

template <class T, class Index>
std::vector<T> scattered(array::backend::Engine& engine, Side side, const std::vector<T>& old,
                         const std::vector<Index>& index, const std::vector<T>& values, int width) {
  Buffer<T> out(side, old);
  Buffer<Index> bins(side, index);
  Buffer<T> terms(side, values);
  array::backend::checked::scatter_add(engine, out.span(), bins.span(), terms.span(), width);
  return out.read();
}

TEST_P(Scatters, GiveTheExactSumInAnyOrderOfTheRows) {
  int turn = 0;
  for_each_float([&]<class T>(T) {
    for (const Shape& shape : {Shape{0, 1, 3}, Shape{12000, 1, 300}, Shape{2000, 3, 9},
                               Shape{60, 1, 900}, Shape{3000, 20, 30}, Shape{40, 130, 7}}) {
      for (const Mix mix : {Mix::ordinary, mixes[1 + ++turn % 4]}) {
        const std::vector<std::int64_t> index = skewed_index(shape);
        const auto old = random_values<T>(shape.bins * shape.width, mix, 2);
        const auto values = random_values<T>(shape.rows * shape.width, mix);
        const std::vector<T> expected = exactly_scattered(old, index, values, shape.width);
        ASSERT_TRUE(
            same_bits(scattered(*engine(), side(), old, index, values, shape.width), expected))
            << shape.rows << " rows, mix " << static_cast<int>(mix) << ", " << sizeof(T)
            << " bytes";
        if (mix != Mix::ordinary) continue;

        std::vector<int> order = thread_ids(shape.rows);
        std::shuffle(order.begin(), order.end(), std::mt19937(turn));
        std::vector<std::int32_t> moved_index;
        std::vector<T> moved;
        for (const int row : order) {
          moved_index.push_back(static_cast<std::int32_t>(index[row]));
          std::copy_n(&values[row * shape.width], shape.width, std::back_inserter(moved));
        }
        ASSERT_TRUE(same_bits(scattered(*engine(), side(), old, moved_index, moved, shape.width),
                              expected));
      }
    }
  });
}

TEST_P(Scatters, TermsThatCancelLeaveWhatIsSmall) {
  for_each_float([&]<class T>(T) {
    for (const Shape& shape : {Shape{200001, 1, 4}, Shape{2001, 16, 2}}) {
      if (shape.rows > 10000 && GetParam().ends_with("executor") && sizeof(T) != 4) continue;
      const auto values = cancelling(random_values<T>(shape.rows * shape.width, Mix::wide),
                                     {1, shape.rows, shape.width});
      const std::vector<std::int64_t> index(shape.rows, 1);
      const std::vector<T> old(shape.bins * shape.width, T(-0.0F));
      ASSERT_TRUE(same_bits(scattered(*engine(), side(), old, index, values, shape.width),
                            exactly_scattered(old, index, values, shape.width)));
    }
  });
}

TEST_P(Scatters, IntegersWrap) {
  EXPECT_EQ(scattered<std::int8_t>(*engine(), side(), {100, 5, -3},
                                   std::vector<std::uint8_t>{0, 2, 0}, {20, -4, 10}, 1),
            (std::vector<std::int8_t>{-126, 5, -7}));
}

TEST_P(Scatters, TheFirstIndexOutOfRangeIsNamedAndNothingChanges) {
  for (const int width : {1, 16}) {
    for (const std::int64_t wrong : {std::int64_t{-1}, std::int64_t{5}, INT64_MAX}) {
      std::vector<std::int64_t> index(3000, 2);
      index[1234] = wrong;
      index[2999] = 6;
      const std::vector<float> old(5 * width, 1);
      Buffer out(side(), old);
      Buffer bins(side(), index);
      Buffer terms(side(), std::vector<float>(3000 * width, 1));
      EXPECT_THAT(
          [&] {
            array::backend::checked::scatter_add(*engine(), out.span(), bins.span(), terms.span(),
                                                 width);
          },
          testing::ThrowsMessage<InputError>(
              testing::StartsWith("index[1234] is " + std::to_string(wrong))));
      EXPECT_EQ(out.read(), old);
    }
  }
}

TEST_P(Scatters, SegmentsOfAnyLengthAreSummedExactly) {
  std::vector<int> offsets{2, 2, 3, 10, 10, 9000};
  while (offsets.size() < 300)
    offsets.push_back(offsets.back() + static_cast<int>(offsets.size() % 5));
  int turn = 0;
  for_each_float([&]<class T>(T) {
    for (const int width : {1, 6}) {
      for (const Mix mix : {Mix::ordinary, mixes[1 + ++turn % 4]}) {
        const auto values = random_values<T>((offsets.back() + 3) * width, mix);
        std::vector<T> expected;
        for (std::size_t at = 0; at < (offsets.size() - 1) * width; ++at) {
          std::vector<T> terms;
          for (int row = offsets[at / width]; row < offsets[at / width + 1]; ++row)
            terms.push_back(values[row * width + at % width]);
          expected.push_back(mpfr_sum<T>(terms));
        }
        Buffer starts(side(), offsets);
        const auto sum = [&](auto& on, array::Input in, array::Output out) {
          array::backend::checked::segment_sum(on, in, starts.span(), out, width);
        };
        ASSERT_TRUE(same_bits(results<T>(values, expected.size(), turn % 2, sum), expected))
            << width;
      }
    }
  });
}

TEST_P(Scatters, OffsetsThatDescendOrLeaveTheValuesAreNamed) {
  const std::pair<std::vector<int>, const char*> cases[] = {{{-1, 2, 4}, "offsets[0] is -1"},
                                                            {{0, 3, 2}, "offsets[2] is 2"},
                                                            {{0, 5, 5}, "offsets[1] is 5"},
                                                            {{9}, "offsets[0] is 9"}};
  for (const auto& [offsets, message] : cases) {
    const std::vector<float> old(offsets.size() - 1, 7);
    Buffer out(side(), old);
    Buffer starts(side(), offsets);
    Buffer terms(side(), std::vector<float>(4, 1));
    EXPECT_THAT(
        [&] {
          array::backend::checked::segment_sum(*engine(), terms.span(), starts.span(), out.span(),
                                               1);
        },
        testing::ThrowsMessage<InputError>(testing::StartsWith(message)));
    EXPECT_EQ(out.read(), old);
  }
}

}  // namespace
}  // namespace lockstep::test
