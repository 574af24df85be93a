// The tree of the array scans. Changing any number here changes their bits.
//
//   run     consecutive values, added left to right
//   tile    runs, whose totals go through block::scan
//   group   32 tiles, whose totals go through lane::inclusive_scan
//   array   groups, whose totals are added left to right
//
// A tile starts from (earlier groups + earlier tiles of its group), and a value's result is
// (that + earlier runs of its tile) + its run so far. The last value of a tile takes the next
// tile's start instead, so that the exclusive scan is the inclusive one shifted.
#pragma once

#include <lockstep/coop/operations.hpp>
#include <lockstep/coop/queries.hpp>

namespace lockstep::array::backend {

template <Number T>
struct ScanTree {
  static constexpr int run = 128 / sizeof(T);
  static constexpr int runs_per_tile = 256;
  static constexpr int tile = run * runs_per_tile;
  static constexpr int tiles_per_group = lane::width;
  static constexpr int group = tile * tiles_per_group;
};

/// Unlike Sum, it keeps f32 subnormals, and leaves NaNs to be made canonical at the end.
struct IeeeSum : detail::BuiltIn<IeeeSum> {
  template <Real T>
  LOCKSTEP_DEVICE T operator()(T a, T b) const {
    return any_nan::add(a, b);
  }
  LOCKSTEP_DEVICE std::uint64_t operator()(std::uint64_t a, std::uint64_t b) const { return a + b; }
  template <Number T>
  LOCKSTEP_DEVICE static T identity() {
    return Sum::identity<T>();
  }
};

}  // namespace lockstep::array::backend
