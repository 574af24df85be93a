// A reduction over any number of items, whose bits do not depend on the size of the block.
#pragma once

#include <cstdint>
#include <type_traits>

#include <lockstep/coop/detail/block_trees.hpp>

namespace lockstep {
namespace detail {

/// The threads of the block whose tree every other block imitates.
inline constexpr int range_leaves = lane::width * lane::width;

/// The butterfly over `leaf(0)` to `leaf(31)`, by a full sub-group or by one thread alone.
template <class T, class Leaf, class Op>
LOCKSTEP_DEVICE T butterfly_over(const Leaf& leaf, bool alone, const Op& op, const Call& call) {
  if (!alone) return butterfly_tree<lane::full>(leaf(lane::id()), op, call);

  // In bit-reversed order each subtree's leaves are neighbours, and five partial results suffice.
  const T any = identity_of<T>(op);
  T waiting[5] = {any, any, any, any, any};
  T value = any;
  for (int step = 0; step < lane::width; ++step) {
    value = leaf((step & 1) << 4 | (step & 2) << 2 | (step & 4) | (step & 8) >> 2 | step >> 4);
    bool rising = true;
    LOCKSTEP_UNROLL
    for (int level = 0; level < 5; ++level) {
      const bool second = (step >> level & 1) != 0;
      if (rising && second) value = detail::invoke(op, waiting[level], value);
      if (rising && !second) waiting[level] = value;
      rising = rising && second;
    }
  }
  return value;
}

template <class T, class Item, class Op>
LOCKSTEP_DEVICE T reduce_range(std::int64_t count, const Item& item, const Op& op,
                               const Call& call) {
  const Scratch<T> scratch;
  const T identity = identity_of<T>(op);
  // A worker is a full sub-group, or a thread in a block that has none.
  const bool alone = block::size() < lane::width;
  const int workers = alone ? block::size() : block::size() / lane::width;
  const int worker = alone ? block::thread_id() : lane::subgroup_id();
  const int used =
      static_cast<int>(Min{}((count + lane::width - 1) / lane::width, std::int64_t{lane::width}));

  block_barrier(call);
  for (int word = worker; worker < workers && word < used; word += workers) {
    const auto fold = [&](int position) {
      std::int64_t index = word * lane::width + position;
      T result = index < count ? item(index) : identity;
      for (index += range_leaves; index < count; index += range_leaves) {
        result = detail::invoke(op, result, item(index));
      }
      return result;
    };
    const T total = butterfly_over<T>(fold, alone, op, call);
    if (alone || lane::id() == 0) scratch.store(word, total);
  }
  block_barrier(call);
  if (worker == 0) {
    const auto total = [&](int word) {
      return word < used ? scratch.load(word, identity) : identity;
    };
    const T result = butterfly_over<T>(total, alone, op, call);
    if (block::thread_id() == 0) scratch.store(scratch.common, result);
  }
  block_barrier(call);
  return scratch.load(scratch.common, identity);
}

}  // namespace detail

namespace block {

/// Reduces `item(0)` to `item(count - 1)` as a block of 1024 threads would, in which thread t folds
/// the items t, t + 1024, ... and calls `reduce`. The operation must commute. Each item is asked
/// for once, by any thread, so `item` must not call a collective.
template <class Item, class Op>
LOCKSTEP_DEVICE auto reduce_range(std::int64_t count, Item item, Op op,
                                  CallSite site = CallSite::here()) {
  using T = std::remove_cvref_t<decltype(item(count))>;
  const auto call = detail::collective<T, Op>(detail::Scope::block, "block::reduce_range", site,
                                              static_cast<int>(count));
  detail::expect(count >= 0, call, "the count must be at least 0", count);
  const auto promoted = [&](std::int64_t index) -> detail::Promoted<T, Op> {
    return detail::promote<Op>(detail::invoke(item, index));
  };
  return detail::demote<T>(
      detail::reduce_range<detail::Promoted<T, Op>>(count, promoted, op, call));
}

}  // namespace block
}  // namespace lockstep
