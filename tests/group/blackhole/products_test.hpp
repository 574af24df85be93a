// Kernels that do no wrong, on the simulator and on a core grid with the same limits.
#pragma once

#include <numeric>

#include "group/blackhole/product_run.hpp"
#include "group/blackhole/simulator.hpp"

namespace lockstep::test {
namespace {

using group::feeder;
using BlackholeGroups = NeedsSimulator;

/// Runs one group in the grid's corner. Its leader must read A in `pieces`, and no other core may.
void expect_right_and_read_once(std::unique_ptr<group::Link> link, group::Shape shape, int rows = 4,
                                int pieces = ProductRun::slices) {
  SCOPED_TRACE(testing::Message() << shape.rows << " x " << shape.columns << ", " << shape.leader);
  group::Blackhole chip(std::move(link));
  const group::Grid& grid = chip.grid();
  std::vector<group::Coordinate> members = group::rectangle(grid, 0, shape.rows, shape.columns);
  if (shape.leader == feeder) {
    members.push_back(shape.columns < grid.width() ? group::Coordinate{shape.columns, 0}
                                                   : group::Coordinate{0, shape.rows});
  }
  static const auto fresh = hash_memories(chip.link());
  EXPECT_TRUE(ProductRun(shape, 1, rows).is_right_on({chip}));

  const MemoryHashes changed = changed_nodes(fresh, chip.link());
  EXPECT_EQ(changed.size(), members.size());
  const int leader = shape.leader == feeder ? shape.receivers() : shape.leader;
  for (int rank = 0; rank < shape.members(); ++rank) {
    const group::Coordinate node = chip.node_of(members[rank]);
    EXPECT_TRUE(changed.contains({node.x, node.y}));
    const int own_reads = rank < shape.receivers() ? ProductRun::slices : 0;
    EXPECT_EQ(chip.main_memory_reads(members[rank]), own_reads + (rank == leader ? pieces : 0));
  }
}

TEST_F(BlackholeGroups, WithTheLeaderInsideAreRightAndReadEachTileOnce) {
  for (const group::Shape shape : {group::Shape{1, 2}, {2, 4, 5}, {1, 8, 7}, {10, 14, 77}}) {
    expect_right_and_read_once(group::open_simulator(), shape);
  }
}

TEST_F(BlackholeGroups, WithAFeederAreRightAndReadEachTileOnce) {
  for (group::Shape shape : {group::Shape{1, 1}, {1, 7}, {2, 4}, {10, 13}, {9, 14}}) {
    shape.leader = feeder;
    expect_right_and_read_once(group::open_simulator(), shape);
  }
}

TEST_F(BlackholeGroups, KeepOffDisabledColumnsAndBanks) {
  expect_right_and_read_once(harvested_simulator(), {10, 12, 119});
  expect_right_and_read_once(harvested_simulator(), {10, 11, feeder});

  group::Blackhole chip(harvested_simulator());
  EXPECT_EQ(chip.grid().cores(), 120);
  EXPECT_EQ(chip.grid().hardware().banks, 7);
  EXPECT_TRUE(refusal<group::WrapsRow>([&] { ProductRun({1, 13}).is_right_on({chip}); }));
  const std::vector<double> values = random_values(1 << 16);
  EXPECT_EQ(group::DramArray<double>(chip, values).read(), values);
  EXPECT_NE(chip.link().load({18, 18}, 4), 0);
  EXPECT_EQ(chip.link().load({18, 21}, 4), 0);
}

TEST_F(BlackholeGroups, TakeTilesAbove16KiB) {
  // Three tiles of 18 KiB, cut at every 16 KiB of their array.
  expect_right_and_read_once(group::open_simulator(), {1, 2, 1}, 288, 6);
  expect_right_and_read_once(group::open_simulator(), {2, 1, feeder}, 288, 6);
}

TEST_F(BlackholeGroups, WorkThroughTheirQueuesAndPostToTheirSlots) {
  group::Blackhole chip(group::open_simulator());
  for (const int stages : {1, 2, 5}) {
    ProductRun run({2, 5, feeder}, 23, 1, stages);  // Ten fit at once.
    std::vector<group::Slot> slots(23 * 11);
    run.config.slots = slots;
    run.config.token = group::new_token();
    EXPECT_TRUE(run.is_right_on({chip}));
    EXPECT_THAT(slots, testing::Each(group::make_slot(run.config.token, 1 + ProductRun::slices)));
  }
}

TEST_F(BlackholeGroups, GetTheWindowsThatTheHostGets) {
  constexpr group::TileMap::Sizes sizes{4, 10, 11, StoreWindows::rows, StoreWindows::columns};
  constexpr std::uint32_t bytes = StoreWindows::rows * StoreWindows::columns * sizeof(float);
  std::vector<float> values(sizes.rows * sizes.pitch);
  std::iota(values.begin(), values.end(), 1);
  group::Config config{.shape = {2, 3, 4}};
  config.lay_out({{bytes, group::Sharing::row}, {bytes, group::Sharing::column}},
                 group::blackhole_limits);
  std::vector<float> wanted(6 * 2 * bytes / sizeof(float), -1);

  group::Blackhole chip(group::open_simulator());
  const group::OnBlackhole on{chip};
  const group::DramArray<float> matrix(chip, values);
  const group::DramArray<float> out(chip, wanted);
  for (int y = 0; y < 2; ++y) {  // So that a missing zero shows.
    for (int x = 0; x < 3; ++x)
      ASSERT_FALSE(chip.write({x, y}, 0, std::as_bytes(std::span(wanted))));
  }
  group::launch(on, config, StoreWindows{}, group::map_tiles(on, matrix.data(), sizes), out.data());
  group::launch(on_host, config, StoreWindows{}, group::TileMap(values.data(), sizes),
                wanted.data());
  EXPECT_EQ(out.read(), wanted);
  expect_input_error("do not fit", [&] { group::map_tiles(on, matrix.data() + 2, sizes); });
}

TEST_F(BlackholeGroups, DoPlainArithmeticWithTheHostsBits) {
  constexpr int members = 100;
  group::Config config{.groups = members};
  config.lay_out({{16}}, group::blackhole_limits);
  const std::vector<double> values = random_values(2 * members);
  std::vector<double> wanted(members * PlainArithmetic::results);
  group::launch(on_host, config, PlainArithmetic{}, values.data(), wanted.data());

  group::Blackhole chip(group::open_simulator());
  const group::DramArray<double> in(chip, values);
  const group::DramArray<double> out(chip, wanted.size());
  group::launch(group::OnBlackhole{chip}, config, PlainArithmetic{}, in.data(), out.data());
  EXPECT_EQ(out.read(), wanted);
}

TEST(GridWithLimits, RunsTheSameKernelWithLongTilesInPiecesOnManySchedules) {
  group::CoreGrid cores({.columns = 3, .rows = 2, .limits = group::blackhole_limits});
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    cores.traffic() = {};
    ProductRun run({2, 2, seed % 2 == 0 ? 3 : feeder}, 1, 640);
    ASSERT_TRUE(run.is_right_on({cores, seed}));
    EXPECT_EQ(cores.traffic().main_memory_reads, (3 + 4) * ProductRun::slices);
    EXPECT_EQ(cores.traffic().multicasts, (3 + 1) * ProductRun::slices);
  }
}

}  // namespace
}  // namespace lockstep::test
