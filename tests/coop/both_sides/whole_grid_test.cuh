// What spans a launch, or must not depend on its shape.
#pragma once

#include <gmock/gmock.h>

#include "coop/sides.hpp"
#include "coop/values.hpp"

namespace lockstep::test {
namespace {

LOCKSTEP_SUITE_ON_EACH_SIDE(WholeGrid);

struct ReduceRange {
  static constexpr int max_threads = 1024;

  template <class T>
  LOCKSTEP_DEVICE void operator()(const T* items, std::int64_t count, T* results) const {
    results[block::thread_id()] =
        block::reduce_range(count, [items](std::int64_t index) { return items[index]; }, Sum{});
  }
};

TEST_P(WholeGrid, AReductionOverARangeDoesNotDependOnTheBlocksSize) {
  const auto check = [&]<class T>(const std::vector<T>& items) {
    Buffer in = buffer(items);
    for (const int threads : block_sizes) {
      Buffer out = buffer(std::vector<T>(threads));
      run({.threads = threads}, ReduceRange{}, in.data(), std::ssize(items), out.data());
      EXPECT_TRUE(
          same_bits(out.read(), std::vector(threads, reference::reduce_range(items, Sum{}))))
          << items.size() << " items, " << threads << " threads";
    }
  };
  for (const int count : {0, 1, 33, 1000, 5003}) check(random_values<float>(count));
  check(random_values<BFloat16>(3000));

  const std::vector<double> few = random_values<double>(777);
  EXPECT_TRUE(same_bits(reference::reduce_range(few, Sum{}), reference::reduce(few, Sum{})));
}

struct Matches {
  std::uint64_t narrow, wide, in_segment;
};

struct MatchThirds {
  LOCKSTEP_DEVICE Matches operator()(int id) const {
    return {lane::match_any(static_cast<char>(id % 3)), lane::match_any(id % 2 == 0 ? 0.0 : -0.0),
            lane::match_any(id % 3, 4)};
  }
};

TEST_P(WholeGrid, MatchAnyFindsTheLanesWithTheSameBits) {
  const std::vector<Matches> found = map(MatchThirds{}, thread_ids(37));
  EXPECT_TRUE(same_bits(found[0], Matches{0x49249249, 0x55555555, 0b1001}));
  EXPECT_TRUE(same_bits(found[5], Matches{0x24924924, 0xaaaaaaaa, 0b0010}));
  EXPECT_TRUE(same_bits(found[36], Matches{0b10010, 0b10101, 0b1}));
}

/// In each round, every thread takes over the value of one in the next block.
struct Rotate {
  LOCKSTEP_DEVICE void operator()(int* values, int rounds, grid::Barrier* barrier) const {
    const auto all = grid::window(values, grid::thread_count());
    for (int round = 0; round < rounds; ++round) {
      const int next = all.read((grid::thread_id() + block::size()) % all.size());
      grid::barrier(barrier);
      all.write(grid::thread_id(), next);
      grid::barrier(barrier);
    }
  }
};

TEST_P(WholeGrid, ABarrierJoinsMoreBlocksThanThereAreCores) {
  Buffer barrier = buffer(std::vector<grid::Barrier>(1));
  const int filling = on_this_side([&](const auto& where) {
    return resident_blocks(where, {.threads = 40}, Rotate{}, static_cast<int*>(nullptr), 0,
                           barrier.data());
  });
  for (const int blocks : {1, 70, filling}) {
    std::vector<int> values = thread_ids(blocks * 40);
    Buffer data = buffer(values);
    run({.blocks = blocks, .threads = 40, .resident = true}, Rotate{}, data.data(), 3,
        barrier.data());
    std::rotate(values.begin(), values.begin() + 3 % blocks * 40, values.end());
    EXPECT_EQ(data.read(), values) << blocks << " blocks";
  }
}

struct SumIds {
  LOCKSTEP_DEVICE void operator()(int* total) const {
    *block::shared_memory<int>() = 0;
    *total = block::reduce(block::thread_id(), Sum{});
  }
};

TEST_P(WholeGrid, WhatAnH100CannotHoldIsRefused) {
  using testing::HasSubstr;
  using testing::ThrowsMessage;
  Buffer total = buffer(std::vector{0});
  const auto sum_ids = [&](const LaunchConfig& config) {
    return [&, config] { run(config, SumIds{}, total.data()); };
  };
  EXPECT_THAT(sum_ids({.blocks = 100000, .shared_bytes = 4, .resident = true}),
              ThrowsMessage<InputError>(HasSubstr("100000 blocks of 1 threads resident")));
  EXPECT_THAT(sum_ids({.shared_bytes = 227 << 10}),
              ThrowsMessage<InputError>(HasSubstr("232448 bytes of shared memory")));
  EXPECT_THROW(sum_ids({.shared_bytes = (227 << 10) - 383})(), InputError);
#if LOCKSTEP_HAS_CUDA
  if (GetParam() == Side::device &&
      detail::device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) < 227 << 10) {
    return;
  }
#endif
  EXPECT_NO_THROW(sum_ids({.shared_bytes = (227 << 10) - 384})());
}

template <class T>
struct AddToBins {
  static constexpr int bins = 3;

  LOCKSTEP_DEVICE void operator()(const T* values, int size, Accumulator<T>* totals) const {
    auto* const own = block::shared_memory<Accumulator<T>>();
    for (int bin = block::thread_id(); bin < bins; bin += block::size()) own[bin] = {};
    block::barrier();
    for (auto i = grid::thread_id(); i < size; i += grid::thread_count()) {
      // Named, as GCC 12 with UBSan miscompiles a subscript on a choice of pointers.
      Accumulator<T>* const target = i % 2 == 0 ? own : totals;
      target[i % bins].add_atomic(values[i]);
    }
    block::barrier();
    if (block::thread_id() < bins) totals[block::thread_id()].merge_atomic(own[block::thread_id()]);
  }
};

TEST_P(WholeGrid, AtomicAccumulatorsEqualSequentialOnes) {
  const auto check = [&]<class T>(T /*type*/) {
    for (const Mix mix : mixes) {
      const std::vector<T> values = random_values<T>(900, mix);
      std::vector<Accumulator<T>> expected(3);
      for (int i = 0; i < 900; ++i) expected[i % 3].add(values[i]);
      Buffer in = buffer(values);
      Buffer totals = buffer(std::vector<Accumulator<T>>(3));
      run({.blocks = 4, .threads = 69, .shared_bytes = 3 * sizeof(Accumulator<T>)}, AddToBins<T>{},
          in.data(), 900, totals.data());
      EXPECT_TRUE(same_bits(totals.read(), expected));
    }
  };
  check(0.0F);
  check(0.0);
  check(Half(0));
}

}  // namespace
}  // namespace lockstep::test
