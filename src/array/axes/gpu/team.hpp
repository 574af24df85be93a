// The threads of a block that work on one line together.
#pragma once

#include <bit>
#include <cstdint>

#include <lockstep/coop/block_collectives.hpp>
#include <lockstep/coop/vote.hpp>

#include "array/types.hpp"

namespace lockstep::array::backend {

inline constexpr int team_block_threads = 256;

inline bool is_aligned(const void* address, std::int64_t bytes) {
  return reinterpret_cast<std::uintptr_t>(address) % bytes == 0;
}

/// The largest power of two up to `wanted`, kept from `least` to `most`.
inline std::int64_t power_of_two_within(std::int64_t wanted, std::int64_t least,
                                        std::int64_t most) {
  return static_cast<std::int64_t>(
      std::bit_floor<std::uint64_t>(Max{}(least, Min{}(wanted, most))));
}

inline int ceil_log2(std::int64_t count) {
  return static_cast<int>(std::bit_width<std::uint64_t>(Max{}(count, std::int64_t{1}) - 1));
}

/// A block is cut into teams of 2^across_bits x 2^along_bits threads. Threads that are across from
/// each other have different results, and at most 32 are.
struct Teams {
  int across_bits = 0;
  int along_bits = 0;

  /// For `reduce`.
  static constexpr std::size_t shared_bytes = team_block_threads * 32;

  LOCKSTEP_DEVICE int across() const { return 1 << across_bits; }
  LOCKSTEP_DEVICE int along() const { return 1 << along_bits; }
  LOCKSTEP_DEVICE int size() const { return across() << along_bits; }
  LOCKSTEP_DEVICE int in_block() const { return team_block_threads >> (across_bits + along_bits); }

  // This thread's place.
  LOCKSTEP_DEVICE int x() const { return thread() & (across() - 1); }
  LOCKSTEP_DEVICE int y() const { return (thread() >> across_bits) & (along() - 1); }
  LOCKSTEP_DEVICE int id() const { return thread() >> (across_bits + along_bits); }

  /// Merges the values of the threads along the line, in no fixed order. All teams call it
  /// together.
  template <class T, class Merge>
  LOCKSTEP_DEVICE void reduce(T& value, const Merge& merge) const {
    static_assert(sizeof(T) * team_block_threads <= shared_bytes);
    for (int distance = across(); distance < Min{}(size(), lane::width); distance *= 2) {
      merge(value, lane::shuffle_xor<lane::full>(value, distance));
    }
    if (size() <= lane::width) return;
    T* const values = block::shared_memory<T>();
    block::barrier();
    if (lane::id() < across()) values[thread()] = value;
    block::barrier();
    const T* const own = values + id() * size() + x();
    value = own[0];
    LOCKSTEP_UNROLL_BY(1)
    for (int other = lane::width; other < size(); other += lane::width) merge(value, own[other]);
  }

  /// Among all threads that must call `reduce` together.
  LOCKSTEP_DEVICE bool any(bool vote) const {
    return size() <= lane::width ? lane::any<lane::full>(vote)
                                 : block::reduce(int{vote}, BitOr{}) != 0;
  }

 private:
  LOCKSTEP_DEVICE static int thread() { return block::thread_id_3d().x; }
};

}  // namespace lockstep::array::backend
