#include <lockstep/dot_products.hpp>

#include <lockstep/coop/exact_sum.hpp>

#include "exchange/points.hpp"
#include "exchange/ranks.hpp"

namespace lockstep::test {
namespace {

using internal::Buffer;

class DotProductsTest : public OnBackend {
 protected:
  template <class T>
  static void expect_exact(const Communicator& ranks, const Box& box) {
    const Points points = random_partition(box, ranks.size(), 4);
    const std::vector<T> all[]{points.values<T>(0), points.values<T>(1), points.values<T>(2)};
    ExactSum weighted{};
    ExactSum plain{};
    for (std::size_t key = 0; key < points.ids.size(); ++key) {
      weighted.add(all[0][key] * all[1][key] * all[2][key]);
      plain.add(all[0][key] * all[0][key]);
    }
    const auto own = [&](int array) {
      return Buffer<T>::copy_of(execution(), points.share_of(ranks.rank(), all[array]));
    };
    const Buffer<T> a = own(0);
    const Buffer<T> b = own(1);
    const Buffer<T> weights = own(2);
    EXPECT_EQ(dot_products(ranks, {{a.span(), b.span(), weights.span()}, {a.span(), a.span()}},
                           {GetParam(), 2}),
              (std::vector{weighted.round<T>(), plain.round<T>()}));
  }
};
INSTANTIATE_TEST_SUITE_P(Scalar, DotProductsTest, testing::Values(Backend::reference));
LOCKSTEP_TEST_ON_BACKENDS(DotProductsTest);

TEST_P(DotProductsTest, AreTheExactSumsOfTheRoundedTerms) {
  on_ranks({1, 3}, [](const Communicator& ranks) {
    expect_exact<double>(ranks, {3, 2, 2, 6});
    expect_exact<float>(ranks, {3, 2, 2, 6});
    expect_exact<double>(ranks, {1, 1, 1, 1});  // Leaves ranks empty.
  });
}

TEST_P(DotProductsTest, LoseNothingToCancellationInALongArray) {
  std::vector<double> values(70'001, 1);
  values.front() = 1e200;
  values.back() = -1e200;
  const auto a = Buffer<double>::copy_of(execution(), values);
  const auto threes = Buffer<double>::copy_of(execution(), std::vector<double>(values.size(), 3));
  EXPECT_EQ(dot_products({}, {{a.span(), threes.span(), threes.span()}}, {GetParam(), 2}),
            std::vector{9 * 69'999.0});
}

TEST(DotProducts, RefuseArraysOfUnequalLength) {
  const std::vector<double> two(2);
  const std::vector<double> three(3);
  EXPECT_EQ(message_of<InputError>([&] { dot_products({}, {{two, two, three}}, {Backend::cpu}); }),
            "a dot product needs arrays of one length, not 2 and 2 with 3 weights");
}

}  // namespace
}  // namespace lockstep::test
