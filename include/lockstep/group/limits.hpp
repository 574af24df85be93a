// What a device's network asks of addresses and lengths.
#pragma once

#include <cstdint>

namespace lockstep::group {

/// All are powers of two. Two addresses are congruent modulo n if they differ by a multiple of n.
struct Limits {
  /// 4 to 128: each word of a layout has so many bytes to itself, from a multiple of as many.
  std::uint32_t word_bytes = 4;
  /// 16 to 128: a read from main memory needs a source and a target that are congruent modulo it.
  /// At 16, which every source obeys, core::fetch takes any target.
  std::uint32_t read_alignment = 16;
  /// 1 to 128: the same for a multicast.
  std::uint32_t write_alignment = 1;
  /// From 128: the bytes of one read or multicast. A longer tile travels in pieces.
  std::uint32_t longest_transfer = std::uint32_t{1} << 31;
};

inline constexpr Limits blackhole_limits{
    .word_bytes = 16, .read_alignment = 64, .write_alignment = 16, .longest_transfer = 16 << 10};

}  // namespace lockstep::group
