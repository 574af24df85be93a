// The two-level trees behind the block collectives.
//
// All follow one protocol, which is why they can follow one another freely. A sub-group writes its
// own scratch word; barrier; the first sub-group works on all the words; barrier; each sub-group
// reads its own word or the common one, which is written only between the barriers.
#pragma once

#include <cstddef>
#include <cstring>

#include <lockstep/coop/lane_collectives.hpp>

namespace lockstep::detail {

/// A word for each sub-group and a common one. Types whose sizes round up alike share them.
template <std::size_t WordBytes>
LOCKSTEP_DEVICE void* scratch_words() {
  constexpr std::size_t bytes = (lane::width + 1) * WordBytes;
#ifdef __CUDA_ARCH__
  __shared__ __align__(16) unsigned char words[bytes];
  return words;
#else
  return executor::scratch(bytes);
#endif
}

template <class T>
class Scratch {
 public:
  static constexpr int common = lane::width;

  LOCKSTEP_DEVICE Scratch() : words_(static_cast<Word*>(scratch_words<sizeof(Word)>())) {}

  // Whole words move, because nvcc turns a memcpy that touches memory into single bytes.

  LOCKSTEP_DEVICE void store(int word, T value) const {
    Parts parts{};
    memcpy(&parts, static_cast<const void*>(&value), sizeof(T));
    words_[word].used = parts;
  }

  /// `any` only serves to make a T, which need not have a default constructor.
  LOCKSTEP_DEVICE T load(int word, T any) const {
    const Parts parts = words_[word].used;
    memcpy(static_cast<void*>(&any), &parts, sizeof(T));
    return any;
  }

 private:
  struct alignas(sizeof(T) > 4 ? 8 : 4) Parts {
    std::uint32_t parts[(sizeof(T) + 3) / 4];
  };
  struct alignas(8) Word {
    Parts used;
  };

  Word* words_;
};

/// An operation of the caller's may read memory that other threads wrote before the call. For the
/// built-in ones, nothing can tell the protocol's first barrier from an opening one.
template <class Op>
LOCKSTEP_DEVICE void open_collective([[maybe_unused]] const Call& call) {
  if constexpr (!BuiltInOperation<Op>) block_barrier(call);
}

/// Runs the protocol's first half. True on the threads that must then work on the words.
template <class T>
LOCKSTEP_DEVICE bool gather_totals(const Scratch<T>& scratch, const T& total, bool holds_total,
                                   const Call& call) {
  lane_barrier<lane::maybe_partial>(call);
  if (holds_total) scratch.store(lane::subgroup_id(), total);
  block_barrier(call);
  return block::thread_id() < lane::width;
}

/// With up to this many sub-groups, two of the five levels above them have nothing to combine.
inline constexpr int few_subgroups = 8;

enum class Tree { butterfly, ordered };

template <Tree Shape, lane::Fill Lanes, class T, class Op>
LOCKSTEP_DEVICE T reduce_lanes(const T& value, const Op& op, const Call& call) {
  if constexpr (Shape == Tree::butterfly) {
    return butterfly_tree<Lanes>(value, op, call);
  } else {
    return ordered_tree<Lanes>(value, op, lane::width, call);
  }
}

template <Tree Shape, class T, class Op>
LOCKSTEP_DEVICE T reduce_totals(const Scratch<T>& scratch, const Op& op, const Call& call) {
  T total = identity_of<T>(op);
  if (lane::id() < lane::subgroup_count()) total = scratch.load(lane::id(), total);

  if (block::size() < lane::width) {
    // There is one total, and too few lanes to hold the identities beside it.
    for (int level = 0; level < 5; ++level) total = combine_with_absent(total, op);
    return total;
  }
  if constexpr (Shape == Tree::butterfly && BuiltInOperation<Op> && !Redux<T, Op>) {
    if (lane::subgroup_count() <= few_subgroups) {
      return butterfly_tree<lane::full, few_subgroups>(total, op, call);
    }
  }
  return reduce_lanes<Shape, lane::full>(total, op, call);
}

template <Tree Shape, class T, class Op>
LOCKSTEP_DEVICE T reduce_block(const T& value, const Op& op, const Call& call) {
  open_collective<Op>(call);
  const Scratch<T> scratch;
  const T total = block::size() % lane::width == 0
                      ? reduce_lanes<Shape, lane::full>(value, op, call)
                      : reduce_lanes<Shape, lane::maybe_partial>(value, op, call);
  if (gather_totals(scratch, total, lane::id() == 0, call)) {
    const T result = reduce_totals<Shape>(scratch, op, call);
    if (lane::id() == 0) scratch.store(scratch.common, result);
  }
  block_barrier(call);
  return scratch.load(scratch.common, value);
}

/// Gives each sub-group's word the scanned total of the sub-groups before it. It can also leave the
/// last thread's inclusive result in the common word.
template <bool WithTotal, class T, class Op>
LOCKSTEP_DEVICE void scan_totals(const Scratch<T>& scratch, const T& any, const Op& op,
                                 const Call& call) {
  constexpr lane::Fill lanes = lane::maybe_partial;
  const int count = lane::subgroup_count();
  const int word = lane::id();
  const T total = word < (WithTotal ? count : count - 1) ? scratch.load(word, any) : any;
  const T scanned = count <= few_subgroups ? scan_tree<lanes>(total, op, few_subgroups, call)
                                           : scan_tree<lanes>(total, op, lane::width, call);
  lane_barrier<lanes>(call);
  if (word + 1 < count) scratch.store(word + 1, scanned);
  if constexpr (WithTotal) {
    const T before = shuffle_words<Shuffle::up, lanes>(scanned, 1, lane::width, call);
    if (word == count - 1)
      scratch.store(scratch.common, word == 0 ? total : detail::invoke(op, before, total));
  }
}

template <class T>
struct Prefixes {
  T inclusive;
  T exclusive;  ///< Means nothing on thread 0.
  T total;
};

/// What a scan must deliver beyond the inclusive result. Shuffles are not removed as dead code.
enum class Wanted { inclusive, exclusive, total };

template <Wanted UpTo, class T, class Op>
LOCKSTEP_DEVICE Prefixes<T> scan_block(const T& value, const Op& op, const Call& call) {
  constexpr lane::Fill lanes = lane::maybe_partial;
  open_collective<Op>(call);
  const Scratch<T> scratch;
  const T within = scan_tree<lanes>(value, op, lane::width, call);
  Prefixes<T> result{within, within, within};
  if constexpr (UpTo != Wanted::inclusive) {
    result.exclusive = shuffle_words<Shuffle::up, lanes>(within, 1, lane::width, call);
  }

  const int last_lane = (UpTo == Wanted::total ? lane::subgroup_size() : lane::width) - 1;
  if (gather_totals(scratch, within, lane::id() == last_lane, call)) {
    scan_totals<UpTo == Wanted::total>(scratch, within, op, call);
  }
  block_barrier(call);

  const T before = scratch.load(lane::subgroup_id(), value);
  if (block::thread_id() >= lane::width) {
    result.inclusive = detail::invoke(op, before, within);
    result.exclusive = lane::id() == 0 ? before : detail::invoke(op, before, result.exclusive);
  }
  if constexpr (UpTo == Wanted::total) result.total = scratch.load(scratch.common, value);
  return result;
}

}  // namespace lockstep::detail
