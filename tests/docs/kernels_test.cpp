// The C++ of docs/kernels.md, groups.md and arrays.md.
#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include <lockstep/array.hpp>
#include <lockstep/coop.hpp>
#include <lockstep/group.hpp>

namespace {

namespace array = lockstep::array;
namespace block = lockstep::block;
namespace group = lockstep::group;

/// Values whose sums round, so that another order would give other bits.
template <class T>
std::vector<T> reciprocals(int count) {
  std::vector<T> values(count);
  for (int i = 0; i < count; ++i) values[i] = 1 / static_cast<T>(i + 3);
  return values;
}

struct RunningSum {
  LOCKSTEP_DEVICE void operator()(const float* in, float* out) const {
    const int thread = lockstep::block::thread_id();
    out[thread] = lockstep::block::inclusive_scan(in[thread], lockstep::Sum{});
  }
};

TEST(KernelsPage, AScanGivesTheBitsOfTheReference) {
  const std::vector<float> in = reciprocals<float>(96);
  std::vector<float> out(96);

  const auto where = lockstep::on_host;  // or on_device, with arrays that the GPU can reach
  lockstep::launch(where, {.blocks = 1, .threads = 96}, RunningSum{}, in.data(), out.data());
  lockstep::synchronize(where);
  EXPECT_EQ(out, lockstep::reference::inclusive_scan(in, lockstep::Sum{}));

  for (const std::uint64_t seed : {1, 2, 3}) {
    const lockstep::OnHost shuffled{.seed = seed};
    lockstep::launch(shuffled, {.threads = 96}, RunningSum{}, in.data(), out.data());
    EXPECT_EQ(out, lockstep::reference::inclusive_scan(in, lockstep::Sum{}));
  }
}

constexpr int tile_size = 128;

struct SumTiles {
  LOCKSTEP_DEVICE void operator()(group::Member& member, const double* operand, int tiles,
                                  double* sums) const {
    double sum = 0;
    member.request(operand);
    for (int tile = 0; tile < tiles; ++tile) {
      if (!member.wait()) return;
      if (tile + 1 < tiles) member.request(operand + (tile + 1) * tile_size);  // travels meanwhile
      sum += member.tile<double>()[block::thread_id()];
    }
    sums[(member.group() * 4 + member.rank()) * tile_size + block::thread_id()] = sum;
    member.post(1);
  }
};

TEST(GroupsPage, EveryMemberGetsEveryTileOnEachSide) {
  constexpr int tiles = 3;
  alignas(64) double operand[tiles * tile_size];
  std::iota(std::begin(operand), std::end(operand), 0);
  std::vector<double> results(10 * 4 * tile_size);
  double* const sums = results.data();
  const auto check_and_clear = [&] {
    for (std::size_t i = 0; i < results.size(); ++i) {
      ASSERT_EQ(std::exchange(results[i], 0), 3 * (i % tile_size + tile_size));
    }
  };
  const auto where = lockstep::on_host;

  group::Config config{.groups = 10, .shape = {2, 2}, .threads = tile_size, .stages = 2};
  config.lay_out({{tile_size * sizeof(double), group::Sharing::group}});
  group::launch(where, config, SumTiles{}, operand, tiles, sums);
  check_and_clear();

  group::CoreGrid cores({.columns = 14, .rows = 10, .disabled_columns = {3}});
  group::launch(group::OnGrid{.grid = cores, .seed = 7}, config, SumTiles{}, operand, tiles, sums);
  EXPECT_EQ(cores.traffic().main_memory_reads, tiles * config.groups);
  check_and_clear();

  std::vector<group::Slot> slots(10 * 4);
  config.slots = slots;  // one for each member; for a GPU, in pinned memory
  config.token = group::new_token();
  group::launch(where, config, SumTiles{}, operand, tiles, sums);
  group::wait_for(config.slots.first(4), config.token, 1, std::chrono::seconds(2));  // group 0
  EXPECT_EQ(group::progress(slots, config.token).lowest, 1);
  check_and_clear();

  config.shared_bytes = 0;
  group::CoreGrid strict({.columns = 14, .rows = 10, .limits = group::blackhole_limits});
  const group::OnGrid on{strict};
  config.lay_out({{tile_size * sizeof(double), group::Sharing::group}}, group::limits_of(on));
  group::launch(on, config, SumTiles{}, operand, tiles, sums);
  check_and_clear();
}

TEST(ArraysPage, ASumIsExactAndAScanRounds) {
  const auto where = lockstep::on_host;  // or on_device, with spans of GPU memory
  std::vector<double> x = {1e300, 0.25, -1e300};
  const double total = array::sum(where, x);  // 0.25, where a loop gives 0
  array::inclusive_scan(where, x, x);         // 1e300, 1e300, 0: a scan rounds as it goes

  EXPECT_EQ(total, 0.25);
  EXPECT_EQ(x, (std::vector<double>{1e300, 1e300, 0}));
}

TEST(ArraysPage, AProductHasTheBitsOfTheLoop) {
  const int rows = 5;
  const int columns = 3;
  const int depth = 40;
  const double alpha = 0.3;
  const double beta = 0.7;
  const auto where = lockstep::on_host;
  const std::vector<double> a_data = reciprocals<double>(rows * depth);
  const std::vector<double> b_data = reciprocals<double>(depth * columns);
  std::vector<double> c_data = reciprocals<double>(rows * columns);
  const std::vector<double> c_before = c_data;

  const auto a = array::row_major(a_data.data(), rows, depth);  // a leading dimension may follow
  const auto b = array::column_major(b_data.data(), columns, depth).transposed();
  const auto c = array::row_major(c_data.data(), rows, columns);
  array::matmul(where, a, b, c, {.alpha = alpha, .beta = beta});

  const std::vector<double> product = c_data;
  std::ranges::copy(c_before, c_data.begin());
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) {
      double chain = 0;
      for (int k = 0; k < depth; ++k) chain = std::fma(a(i, k), b(k, j), chain);
      c(i, j) = std::fma(alpha, chain, beta == 0 ? 0 : beta * c(i, j));
    }
  }
  EXPECT_EQ(product, c_data);
}

}  // namespace
