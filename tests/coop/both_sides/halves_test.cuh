// 16-bit values in conversions and collectives.
#pragma once

#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

#include "coop/sides.hpp"
#include "coop/values.hpp"

namespace lockstep::test {
namespace {

LOCKSTEP_SUITE_ON_EACH_SIDE(Halves);

template <class T>
struct RoundTrip {
  LOCKSTEP_DEVICE void operator()(float* widened, T* rounded) const {
    const auto bits = static_cast<std::uint16_t>(grid::thread_id());
    widened[bits] = to_float(detail::from_bits<T>(bits));
    // Just below, at and just above the tie with the next value.
    for (int step = 0; step < 3; ++step) {
      const std::uint32_t tie = 1U << (22 - detail::Format<T>::fraction_bits);
      const float near = detail::from_bits<float>(to_bits(widened[bits]) + tie + step - 1);
      rounded[3 * bits + step] = round_to<T>(near);
    }
  }
};

// accuracy_test.cpp holds the host's conversions to MPFR.
TEST_P(Halves, ConvertAsOnTheHost) {
  const auto check = [&]<class T>(T zero) {
    std::vector<float> widened(1 << 16);
    std::vector<T> rounded(3 << 16, zero);
    Buffer floats = buffer(widened);
    Buffer halves = buffer(rounded);
    run({.blocks = 256, .threads = 256}, RoundTrip<T>{}, floats.data(), halves.data());
    launch(on_host, {.blocks = 256, .threads = 256}, RoundTrip<T>{}, widened.data(),
           rounded.data());
    EXPECT_TRUE(same_bits(floats.read(), widened));
    EXPECT_TRUE(same_bits(halves.read(), rounded));
  };
  check(Half(0));
  check(BFloat16(0));
}

template <class T>
struct Sums {
  T block, lanes, scanned, from_initial, items, scanned_item, largest;
};

struct SumInEveryWay {
  template <class T>
  LOCKSTEP_DEVICE Sums<T> operator()(T value) const {
    T items[] = {value, value, value};
    const T total = block::reduce(items, Sum{});
    block::inclusive_scan(items, Sum{});
    return {block::reduce(value, Sum{}),
            lane::reduce(value, Sum{}),
            block::inclusive_scan(value, Sum{}, T(0.0F)),
            block::scan_from(value, value, Sum{}).total,
            total,
            items[2],
            block::reduce(value, Max{})};
  }
};

TEST_P(Halves, CollectivesAddInSinglePrecisionAndRoundOnce) {
  const auto check = [&]<class T>(T one, float large) {
    // A one that is added to the large value alone is lost.
    std::vector<T> values(96, one);
    values[0] = T(large);
    const Sums<T> last = map(SumInEveryWay{}, values).back();
    const Sums<T> expected{T(large + 95),      T(32.0F),           T(large + 95), T(large + 96),
                           T(3 * large + 285), T(3 * large + 285), T(large)};
    EXPECT_TRUE(same_bits(last, expected));
    EXPECT_TRUE(same_bits(reference::reduce(values, Sum{}), expected.block));
    EXPECT_TRUE(same_bits(reference::inclusive_scan(values, Sum{}).back(), expected.scanned));
  };
  check(BFloat16(1), 2048);
  check(Half(1), 16384);
#ifdef __CUDACC__
  check(__nv_bfloat16(1.0F), 2048);
#endif
}

#ifdef __CUDACC__
struct SwapPairs {
  LOCKSTEP_DEVICE float operator()(int id) const {
    const __half2 pair = lane::shuffle_xor(__floats2half2_rn(id, 0.5F), 1);
    const __nv_bfloat162 first = block::broadcast(__floats2bfloat162_rn(id, 64), 0);
    return to_float(pair.x) + to_float(pair.y) + to_float(first.y);
  }
};

TEST_P(Halves, CudasPairsMoveBetweenThreads) {
  EXPECT_EQ(map(SwapPairs{}, thread_ids(4)), (std::vector{65.5F, 64.5F, 67.5F, 66.5F}));
}
#endif

}  // namespace
}  // namespace lockstep::test
