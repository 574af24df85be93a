// Every side against the loop that defines the product.
#include <gmock/gmock.h>

#include <cfenv>
#include <cmath>
#include <limits>

#include <lockstep/array/matmul.hpp>
#include <lockstep/group/core_grid.hpp>

#include "array/engines.hpp"
#include "array/matmul_blackhole_test.hpp"
#include "array/matmul_case.hpp"

namespace lockstep::test {
namespace {

using array::MatmulOptions;
using array::row_major;

class Matmul : public OnEachEngine {
 protected:
  static bool on_grid() { return GetParam().starts_with("grid"); }

  static testing::AssertionResult agrees(const MatmulCase& product, MatmulOptions options = {}) {
    options.tensor_cores = !GetParam().ends_with("plain_fma");
    if (side() == Side::device) return product.check(on_device, options);
    if (!on_grid()) return product.check(OnHost{GetParam() == "threads" ? 5 : 1}, options);
    group::CoreGrid cores({12, 10, {4}});
    return product.check(group::OnGrid{cores, 3}, options);
  }
};

std::vector<std::string> all_sides() {
  std::vector<std::string> sides{"threads", "grid", "grid_plain_fma", "device", "device_plain_fma"};
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    sides.emplace_back(hwy::TargetName(target));
  }
  return sides;
}

INSTANTIATE_TEST_SUITE_P(, Matmul, testing::ValuesIn(all_sides()),
                         [](const auto& test) { return test.param; });

TEST_P(Matmul, SizesZeroOnePrimesAndAroundTheTilesGiveTheLoopsBits) {
  unsigned variant = 0;
  for (const int rows : {0, 1, 7, 64, 131}) {
    for (const int columns : {0, 1, 23, 65, 128}) {
      for (const int depth : {0, 1, 5, 28, 52, 53, 107}) {
        const double beta = variant % 3 == 0 ? 0 : -0.7;
        ASSERT_TRUE(agrees({rows, columns, depth, variant++}, {.alpha = 1.3, .beta = beta}));
      }
    }
  }
}

TEST_P(Matmul, TakesEveryOrderPaddingAndAlignment) {
  for (unsigned variant = 0; variant < 32; ++variant) {
    ASSERT_TRUE(agrees({70, 38, 62, variant}, {.beta = 1}));
  }
}

TEST_P(Matmul, TheGroupsShapeChangesNoBit) {
  unsigned variant = 0;
  for (const auto& [rows, columns] :
       {std::pair{1, 1}, {2, 1}, {1, 2}, {2, 2}, {3, 1}, {2, 4}, {4, 4}}) {
    ASSERT_TRUE(
        agrees({197, 149, 113, variant++ * 5}, {.group_rows = rows, .group_columns = columns}));
  }
}

// Past the CPU's pieces and slices.
TEST_P(Matmul, LargeProductsGiveTheLoopsBits) {
  if (on_grid()) {
    ASSERT_TRUE(agrees({769, 700, 17, 1}));  // More tiles than cores.
    return;
  }
  ASSERT_TRUE(agrees({59, 547, 521, 2}, {.alpha = -2, .beta = 0.1}));
  ASSERT_TRUE(agrees({547, 59, 512, 1}));
}

// Enough tiles to fill an H100. The loop would take long, so the CPU stands in.
TEST(MatmulOnAGpu, LargeTilesGiveTheCpusBits) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  for (unsigned variant = 0; variant < 5; ++variant) {
    const MatmulCase product(1531, 1399, 159, variant * 9);
    const MatmulOptions options{.beta = variant % 2 * 0.3,
                                .group_rows = 1 + static_cast<int>(variant % 3),
                                .group_columns = 1 + static_cast<int>(variant % 2),
                                .tensor_cores = variant < 4};
    std::vector<double> wanted = product.c.storage;
    array::matmul(on_host, product.a.in(product.a.storage.data()),
                  product.b.in(product.b.storage.data()), product.c.in(wanted.data()), options);
    ASSERT_TRUE(product.check(on_device, options, wanted));
  }
}

TEST_P(Matmul, KeepsSubnormalsAndTheSignOfAChainThatUnderflows) {
  for (const int depth : {3, 28, 31, 52, 109}) {
    MatmulCase product(20, 30, depth, depth);
    product.scale_factors(0x1p-530);
    ASSERT_TRUE(agrees(product));

    // Each chain is a zero with the sign of its last product, which -0 in C lets through.
    product.scale_factors(0x1p-100);
    std::ranges::fill(product.c.storage, -0.0);
    ASSERT_TRUE(agrees(product, {.beta = 1}));
  }
}

TEST_P(Matmul, NansAndInfinitiesReachOnlyTheirRowsAndColumns) {
  MatmulCase product(33, 35, 37, 0);
  product.a.view()(3, 36) = -std::nan("7");
  product.a.view()(5, 0) = std::numeric_limits<double>::infinity();
  product.b.view()(20, 34) = -std::numeric_limits<double>::infinity();
  ASSERT_TRUE(agrees(product));
  ASSERT_TRUE(agrees(product, {.alpha = 0, .beta = 1}));
}

TEST_P(Matmul, DoesNotReadCWhenBetaIsZero) {
  MatmulCase product(33, 35, 17, 0);
  std::ranges::fill(product.c.storage, std::nan(""));
  ASSERT_TRUE(agrees(product, {.beta = -0.0}));
}

// Whole aligned tiles are stored by other code than those at an edge.
TEST_P(Matmul, SpecialValuesAreRightInWholeTilesToo) {
  MatmulCase product(128, 128, 18, 0);
  product.scale_factors(0x1p-630);
  std::ranges::fill(product.c.storage, -0.0);
  ASSERT_TRUE(agrees(product, {.beta = 1}));
  product.a.view()(3, 16) = -std::nan("7");
  std::ranges::fill(product.c.storage, std::nan("5"));
  ASSERT_TRUE(agrees(product));
}

TEST_P(Matmul, IgnoresTheCallersRoundingMode) {
  MatmulCase product(120, 110, 100, 0);
  product.rounding = FE_UPWARD;
  ASSERT_TRUE(agrees(product, {.alpha = 0.1, .beta = 0.3}));
}

TEST(MatmulOnAGrid, IsRightAndReadsEachSharedTileOnceOnAThousandSchedules) {
  constexpr int depth = 59;
  constexpr int slices = 3;
  const MatmulCase product(66, 130, depth, 0);
  const std::vector<double> wanted = product.by_the_loop({});
  group::CoreGrid cores({14, 10, {1, 8}, {}, 64 << 10});
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    cores.traffic() = {};
    const MatmulOptions options{.tensor_cores = seed % 20 == 0};
    ASSERT_TRUE(product.check(group::OnGrid{cores, seed}, options, wanted)) << "seed " << seed;
    // Two rows and three columns of tiles.
    ASSERT_EQ(cores.traffic().main_memory_reads, (2 + 3) * slices);
  }

  cores.traffic() = {};
  ASSERT_TRUE(product.check(group::OnGrid{cores}, {.group_rows = 1, .group_columns = 1}));
  EXPECT_EQ(cores.traffic().main_memory_reads, 2 * 3 * 2 * slices);
}

TEST(MatmulOnAGrid, ObeysItsLimits) {
  group::CoreGrid cores({.columns = 2, .rows = 2, .limits = group::blackhole_limits});
  EXPECT_TRUE(MatmulCase(66, 70, 30, 2).check(group::OnGrid{cores}, {}));
}

TEST(MatmulOnAGrid, AnAbandonedProductThrowsAndLeavesNans) {
  // Cores that were never reset have no valid word to send.
  group::CoreGrid cores({2, 1});
  const std::vector<double> ones(128, 1);
  std::vector<double> c(128);
  EXPECT_THAT(
      [&] {
        array::matmul(group::OnGrid{.grid = cores, .reset = false}, row_major(ones.data(), 1, 1),
                      row_major(ones.data(), 1, 128), row_major(c.data(), 1, 128));
      },
      testing::ThrowsMessage<Error>(testing::HasSubstr("gave up")));
  EXPECT_THAT(c, testing::Each(testing::IsNan()));
}

TEST(MatmulArguments, AreRefusedWithTheCause) {
  std::vector<double> memory(300);
  const auto a = row_major(memory.data(), 4, 5);
  const auto b = row_major(memory.data(), 5, 6);
  const auto c = row_major(&memory[100], 4, 6);
  using Matrix = array::MatrixView<double>;
  const auto refused = [](const char* words, Matrix left, Matrix right, Matrix result,
                          MatmulOptions options = {}) {
    EXPECT_THAT([&] { array::matmul(on_host, left, right, result, options); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(words)));
  };
  refused("A, 4 x 5, by B, 6 x 5, into C, 4 x 6", a, b.transposed(), c);
  refused("into C, 6 x 4", a, b, c.transposed());
  refused("A cannot have -4 rows", row_major(a.data, -4, 5), b, c);
  refused("B is a null pointer", a, row_major<double>(nullptr, 5, 6), c);
  refused("at least its 4 rows, not 3", a, b, array::column_major(c.data, 4, 6, 3));
  refused("larger than any memory", row_major(a.data, 4, 5, INT64_MAX), b, c);
  refused("C overlaps B", a, b, row_major(&memory[29], 4, 6));
  refused("not 2 x 0", a, b, c, {.group_rows = 2});
}

TEST(MatmulArguments, CMayInterleaveWithAFactorButNotShareAnEntry) {
  std::mt19937 random(1);
  const auto from = [&](int low, int count) { return low + static_cast<int>(random() % count); };
  std::vector<double> memory(100);
  const std::vector<double> b(16);
  for (int trial = 0; trial < 2000; ++trial) {
    const int rows = from(1, 4);
    const auto a = row_major(&memory[from(0, 30)], rows, from(1, 4), from(4, 8));
    const auto c = array::column_major(&memory[from(0, 30)], rows, from(1, 4), from(4, 8));
    bool shared = false;
    for (int in_a = 0; in_a < rows * a.columns; ++in_a) {
      for (int in_c = 0; in_c < rows * c.columns; ++in_c) {
        shared |= &a(in_a % rows, in_a / rows) == &c(in_c % rows, in_c / rows);
      }
    }
    const auto multiply = [&] {
      array::matmul(on_host, a, row_major(b.data(), a.columns, c.columns), c);
    };
    if (shared) {
      ASSERT_THROW(multiply(), InputError);
    } else {
      ASSERT_NO_THROW(multiply());
    }
  }
}

}  // namespace
}  // namespace lockstep::test
