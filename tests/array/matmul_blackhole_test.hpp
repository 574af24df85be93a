// The matrix product on Tenstorrent's simulator. Compiled as part of matmul_test.cpp.
#pragma once

#include <cstring>
#include <limits>

#include "array/matmul_case.hpp"
#include "group/blackhole/simulator.hpp"

namespace lockstep::test {
namespace {

class BlackholeMatmul : public NeedsSimulator {
 protected:
  /// Of one slice, in one group as large as C's tiles of 8 x 8.
  static void expect_right_and_read_once(std::unique_ptr<group::Link> link, int rows, int columns) {
    group::Blackhole chip(std::move(link));
    const auto before = hash_memories(chip.link());
    EXPECT_TRUE(
        MatmulCase(8 * rows - 3, 8 * columns - 1, 5, 0).check(group::OnBlackhole{chip}, {}));
    EXPECT_EQ(changed_nodes(before, chip.link()).size(), rows * columns);
    std::uint32_t reads = 0;
    for (const group::Coordinate core : group::rectangle(chip.grid(), 0, rows, columns)) {
      EXPECT_GT(chip.link().load(chip.node_of(core), 0), 0) << "the core has no image";
      reads += chip.main_memory_reads(core);
    }
    EXPECT_EQ(reads, (8 * rows - 3) + (8 * columns - 1)) << "A's rows and B's columns, once each";
  }
};

TEST_F(BlackholeMatmul, HasTheLoopsBitsAndReadsEachSharedTileOnceOn2And8And140Cores) {
  expect_right_and_read_once(group::open_simulator(), 1, 2);
  expect_right_and_read_once(group::open_simulator(), 4, 2);
  expect_right_and_read_once(group::open_simulator(), 10, 14);
  expect_right_and_read_once(harvested_simulator(), 10, 12);
}

TEST_F(BlackholeMatmul, TakesEveryOrderShapeAndOption) {
  group::Blackhole chip(harvested_simulator());
  const group::OnBlackhole on{chip};
  for (unsigned variant = 0; variant < 32; variant += 3) {
    EXPECT_TRUE(
        MatmulCase(9, 10, 2, variant).check(on, {.alpha = -0.3, .beta = variant % 2 * 1.7}));
  }
  EXPECT_TRUE(MatmulCase(2, 9, 70, 1).check(on, {}));
  EXPECT_TRUE(MatmulCase(5, 3, 0, 2).check(on, {.beta = 3}));
  EXPECT_TRUE(MatmulCase(0, 3, 4, 2).check(on, {}));
  EXPECT_TRUE(MatmulCase(90, 105, 1, 0).check(on, {}));  // Four groups, one after another.
  EXPECT_TRUE(MatmulCase(20, 30, 3, 4).check(on, {.group_rows = 2, .group_columns = 3}));
}

TEST_F(BlackholeMatmul, KeepsSubnormalsSignedZerosInfinitiesAndTheOneNan) {
  group::Blackhole chip(group::open_simulator());
  for (const double scale : {0x1p-520, 0x1p-600, 0x1p512}) {
    MatmulCase product(4, 5, 6, 0);
    product.scale_factors(scale);
    product.a.view()(0, 0) = std::nan("7");
    product.b.view()(1, 1) = std::numeric_limits<double>::infinity();
    product.rounding = FE_UPWARD;
    EXPECT_TRUE(product.check(group::OnBlackhole{chip}, {.alpha = 0.9}));
    std::fill(product.c.storage.begin(), product.c.storage.end(), -0.0);
    EXPECT_TRUE(product.check(group::OnBlackhole{chip}, {.beta = 1}));
  }
}

TEST_F(BlackholeMatmul, GivesTheHostsBitsForABatchOfFloats) {
  const MatmulCase values(3 * 9, 5, 40, 0);
  const std::vector<float> a(values.a.storage.begin(), values.a.storage.end());
  const std::vector<float> b(values.b.storage.begin(), values.b.storage.end());
  const auto product_on = [&](const auto& where) {
    std::vector<float> c(values.c.storage.begin(), values.c.storage.end());
    array::matmul(where, array::row_major(a.data(), 9, 40), array::row_major(b.data(), 40, 5),
                  array::column_major(c.data(), 9, 5),
                  {.alpha = 0.1, .beta = -0.7, .batch = {3, 9 * 40, 0, 9 * 5}});
    std::vector<std::uint32_t> bits(c.size());
    std::memcpy(bits.data(), c.data(), c.size() * sizeof(float));
    return bits;
  };
  group::Blackhole chip(group::open_simulator());
  EXPECT_EQ(product_on(group::OnBlackhole{chip}), product_on(on_host));
}

TEST_F(BlackholeMatmul, RunsTheManualsExample) {
  const double a[] = {1, 2, 3, 4, 5, 6};
  const double b[] = {1, 0, 0, 1, 1, 1};
  double c[4] = {};
  group::Blackhole chip(group::open_simulator());
  array::matmul(group::OnBlackhole{chip}, array::row_major(a, 2, 3), array::row_major(b, 3, 2),
                array::row_major(c, 2, 2));
  EXPECT_THAT(c, testing::ElementsAre(4, 5, 10, 11));
}

}  // namespace
}  // namespace lockstep::test
