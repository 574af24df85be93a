// The instructions through which threads meet, each beside its host twin. Everything built on
// them is one source for both sides.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>

#include <lockstep/coop/queries.hpp>

namespace lockstep::detail {

/// The mask of every instruction here. They wait only for the named lanes that are alive, and a
/// mask that is not a constant would make the compiler check it before each use.
inline constexpr std::uint32_t all_lanes = 0xffffffff;

/// Reports misuse on the executor. A GPU carries on.
LOCKSTEP_DEVICE void expect([[maybe_unused]] bool condition, [[maybe_unused]] const Call& call,
                            [[maybe_unused]] const char* requirement,
                            [[maybe_unused]] long long actual) {
#ifndef __CUDA_ARCH__
  if (!condition) {
    executor::reject_argument(call, std::string(requirement) + ", not " + std::to_string(actual));
  }
#endif
}

template <lane::Fill Lanes>
inline void check_fill(const Call& call) {
  if constexpr (Lanes == lane::full) {
    const int lanes = lane::subgroup_size();
    expect(lanes == lane::width, call, "the sub-group must have all 32 lanes", lanes);
  }
}

/// A width as an int. On a GPU, one that is not valid counts as 32.
template <class Width>
LOCKSTEP_DEVICE int segment_width(Width width, const Call& call) {
  const int low_bits = static_cast<int>(width & 63);
  const bool valid = width == (width & 63) && low_bits != 0 && (low_bits & (low_bits - 1)) == 0;
  expect(valid, call, "the width must be 1, 2, 4, 8, 16 or 32", static_cast<long long>(width));
  return valid ? low_bits : lane::width;
}

template <lane::Fill Lanes>
LOCKSTEP_DEVICE void lane_barrier([[maybe_unused]] const Call& call) {
#ifdef __CUDA_ARCH__
  __syncwarp(all_lanes);
#else
  check_fill<Lanes>(call);
  executor::barrier(Scope::lanes, call);
#endif
}

LOCKSTEP_DEVICE void block_barrier([[maybe_unused]] const Call& call) {
#ifdef __CUDA_ARCH__
  __syncthreads();
#else
  executor::barrier(Scope::block, call);
#endif
}

enum class Shuffle { index, up, down, exchange };

/// The lane that shfl.sync reads, for an operand that is below the width.
template <Shuffle Mode>
LOCKSTEP_DEVICE int source_lane(int operand, int width) {
  const int self = lane::id();
  const int position = self & (width - 1);
  if constexpr (Mode == Shuffle::index) {
    return self - position + operand;
  } else if constexpr (Mode == Shuffle::up) {
    return position >= operand ? self - operand : self;
  } else if constexpr (Mode == Shuffle::down) {
    return position + operand < width ? self + operand : self;
  } else {
    return self ^ operand;
  }
}

#ifdef __CUDA_ARCH__
template <Shuffle Mode>
__device__ __forceinline__ unsigned shuffle_word(unsigned word, int operand, int width) {
  if constexpr (Mode == Shuffle::index) {
    return __shfl_sync(all_lanes, word, operand, width);
  } else if constexpr (Mode == Shuffle::up) {
    return __shfl_up_sync(all_lanes, word, operand, width);
  } else if constexpr (Mode == Shuffle::down) {
    return __shfl_down_sync(all_lanes, word, operand, width);
  } else {
    return __shfl_xor_sync(all_lanes, word, operand, width);
  }
}
#endif

template <std::size_t Bytes>
struct ShuffleRequest {
  const void* value;
  void* result;
  int source;

  static void complete(void* const* requests, int count) {
    for (int lane = 0; lane < count; ++lane) {
      const auto& request = *static_cast<const ShuffleRequest*>(requests[lane]);
      if (request.source < count) {
        const auto& source = *static_cast<const ShuffleRequest*>(requests[request.source]);
        std::memcpy(request.result, source.value, Bytes);
      } else {
        std::memset(request.result, 0xff, Bytes);
      }
    }
  }
};

/// shfl.sync on each word of a value. What it reads from an absent lane is garbage.
template <Shuffle Mode, lane::Fill Lanes, class T>
LOCKSTEP_DEVICE T shuffle_words(const T& value, int operand, int width,
                                [[maybe_unused]] const Call& call) {
  T result = value;
#ifdef __CUDA_ARCH__
  unsigned words[(sizeof(T) + 3) / 4] = {};
  // From `value`, nvcc could load it byte by byte.
  memcpy(words, static_cast<const void*>(&result), sizeof(T));
  LOCKSTEP_UNROLL
  for (unsigned& word : words) {
    word = shuffle_word<Mode>(word, operand, width);
  }
  memcpy(static_cast<void*>(&result), words, sizeof(T));
#else
  check_fill<Lanes>(call);
  ShuffleRequest<sizeof(T)> request{static_cast<const void*>(&value), static_cast<void*>(&result),
                                    source_lane<Mode>(operand, width)};
  executor::meet_lanes(call, &request, request.complete);
#endif
  return result;
}

inline void complete_ballot(void* const* votes, int count) {
  std::uint32_t ballot = 0;
  for (int lane = 0; lane < count; ++lane) {
    ballot |= *static_cast<const std::uint32_t*>(votes[lane]) << lane;
  }
  for (int lane = 0; lane < count; ++lane) *static_cast<std::uint32_t*>(votes[lane]) = ballot;
}

template <lane::Fill Lanes>
LOCKSTEP_DEVICE std::uint32_t ballot_word(bool vote, [[maybe_unused]] const Call& call) {
#ifdef __CUDA_ARCH__
  return __ballot_sync(all_lanes, vote);
#else
  check_fill<Lanes>(call);
  std::uint32_t word = vote ? 1 : 0;
  executor::meet_lanes(call, &word, complete_ballot);
  return word;
#endif
}

struct MatchRequest {
  std::uint64_t key;
  std::uint32_t lanes = 0;

  static void complete(void* const* requests, int count) {
    for (int lane = 0; lane < count; ++lane) {
      auto& own = *static_cast<MatchRequest*>(requests[lane]);
      for (int other = 0; other < count; ++other) {
        if (static_cast<MatchRequest*>(requests[other])->key == own.key) own.lanes |= 1U << other;
      }
    }
  }
};

template <lane::Fill Lanes, class Key>
LOCKSTEP_DEVICE std::uint32_t match_word(Key key, [[maybe_unused]] const Call& call) {
#ifdef __CUDA_ARCH__
  return __match_any_sync(all_lanes, key);
#else
  check_fill<Lanes>(call);
  MatchRequest request{key};
  executor::meet_lanes(call, &request, request.complete);
  return request.lanes;
#endif
}

}  // namespace lockstep::detail
