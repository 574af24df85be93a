// Products in f32, and batches of either type, against the loop that defines them.
#include <gmock/gmock.h>

#include "array/engines.hpp"
#include "array/matmul/plain_kernels.hpp"

namespace lockstep::test {
namespace {

using array::column_major;
using array::MatmulOptions;
using array::row_major;

LOCKSTEP_SUITE_ON_EACH_ENGINE(Batches);

struct Sizes {
  int count, rows, columns, depth;
};

/// The bits of `variant` choose the three orders, whether B is shared, and whether C is read.
template <class T, class Multiply>
void check_batch(Side side, const Sizes& sizes, unsigned variant, Mix mix,
                 const Multiply& multiply) {
  const auto view = [&](auto* data, int rows, int columns, int bit) {
    return (variant >> bit & 1) != 0 ? column_major(data, rows, columns, rows + 1)
                                     : row_major(data, rows, columns, columns + 1);
  };
  const auto stride = [](int rows, int columns) { return (rows + 1) * (columns + 1); };
  const MatmulOptions options{.alpha = 1.3,
                              .beta = (variant & 16) != 0 ? -0.7 : 0,
                              .batch = {sizes.count, stride(sizes.rows, sizes.depth),
                                        (variant & 8) != 0 ? 0 : stride(sizes.depth, sizes.columns),
                                        stride(sizes.rows, sizes.columns)}};
  const std::vector<T> a = random_values<T>(sizes.count * options.batch.a_stride, mix, 1);
  const std::vector<T> b =
      random_values<T>(sizes.count * stride(sizes.depth, sizes.columns), mix, 2);
  std::vector<T> c = random_values<T>(sizes.count * options.batch.c_stride, Mix::ordinary, 3);
  Buffer left(side, a);
  Buffer right(side, b);
  Buffer result(side, c);
  multiply(view(static_cast<const T*>(left.data()), sizes.rows, sizes.depth, 0),
           view(static_cast<const T*>(right.data()), sizes.depth, sizes.columns, 1),
           view(result.data(), sizes.rows, sizes.columns, 2), options);

  for (int member = 0; member < sizes.count; ++member) {
    const auto own_a = view(&a[member * options.batch.a_stride], sizes.rows, sizes.depth, 0);
    const auto own_b = view(&b[member * options.batch.b_stride], sizes.depth, sizes.columns, 1);
    const auto own_c = view(&c[member * options.batch.c_stride], sizes.rows, sizes.columns, 2);
    for (int entry = 0; entry < sizes.rows * sizes.columns; ++entry) {
      const int i = entry / sizes.columns;
      const int j = entry % sizes.columns;
      T chain = 0;
      for (int k = 0; k < sizes.depth; ++k) chain = std::fma(own_a(i, k), own_b(k, j), chain);
      const T kept = options.beta == 0 ? 0 : static_cast<T>(options.beta) * own_c(i, j);
      own_c(i, j) = detail::canonical(std::fma(static_cast<T>(options.alpha), chain, kept));
    }
  }
  EXPECT_TRUE(same_bits(result.read(), c))
      << sizes.rows << " x " << sizes.columns << ", variant " << variant;
}

TEST_P(Batches, EachProductHasTheLoopsBits) {
  const auto multiply = [&](auto a, auto b, auto c, const MatmulOptions& options) {
    if (side() == Side::device) return array::matmul(on_device, a, b, c, options);
    if (!GetParam().ends_with("executor"))
      return array::matmul(OnHost{GetParam() == "threads" ? 3 : 1}, a, b, c, options);
    ExecutorGpu gpu{.where = {.seed = 3},
                    .multiprocessor_count = GetParam() == "executor" ? 1 : 132};
    const auto product = array::backend::make_product(a, b, c, options);
    if (!product.empty()) array::backend::launch_plain_product(gpu, product);
  };
  unsigned variant = 0;
  for (const Sizes& sizes : {Sizes{0, 3, 3, 3}, Sizes{2, 3, 4, 0}, Sizes{50, 3, 2, 3},
                             Sizes{1, 70, 1, 300}, Sizes{3, 33, 65, 9}, Sizes{2, 131, 70, 53}}) {
    for (const Mix mix : {Mix::ordinary, Mix::tiny, Mix::non_finite}) {
      check_batch<float>(side(), sizes, variant += 7, mix, multiply);
      check_batch<double>(side(), sizes, variant += 6, mix, multiply);
    }
  }
  if (GetParam() != "device" && GetParam() != "threads") return;
  check_batch<float>(side(), {2, 1100, 1030, 40}, 3, Mix::ordinary, multiply);
  check_batch<double>(side(), {2, 520, 520, 520}, 16, Mix::ordinary, multiply);
}

TEST(BatchArguments, ResultsMustNotOverlapAnything) {
  std::vector<float> memory(100);
  const auto refusal = [&](int c_start, const array::Batch& batch) -> std::string {
    const auto factor = row_major<const float>(memory.data(), 2, 2);
    try {
      array::matmul(on_host, factor, factor, row_major(&memory[c_start], 2, 2, 6),
                    {.batch = batch});
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  };
  EXPECT_EQ(refusal(12, {3, 4, 0, 2}), "");
  EXPECT_THAT(refusal(20, {4, 4, 0, 2}), testing::HasSubstr("results overlap at a stride of 2"));
  EXPECT_THAT(refusal(11, {3, 4, 0, 8}), testing::HasSubstr("apart from its results"));
  EXPECT_THAT(refusal(20, {2, -4, 0, 8}), testing::HasSubstr("at a stride of -4"));
}

}  // namespace
}  // namespace lockstep::test
