// Reductions and scans across a sub-group, each with one fixed tree.
#pragma once

#include <cstdint>
#include <type_traits>

#include <lockstep/coop/operations.hpp>
#include <lockstep/coop/shuffle.hpp>

namespace lockstep {
namespace detail {

template <class T, class Op>
LOCKSTEP_DEVICE Call collective(Scope scope, const char* name, CallSite site, int argument = 0) {
  require_shuffleable<T>();
  return {scope, name, site, type_names<T, Op>(), argument};
}

/// Where redux.sync applies, the result is the same for every tree, so it needs no host twin.
template <class T, class Op>
concept Redux =
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    BuiltInOperation<Op> && Integer<T> && sizeof(T) == 4;
#else
    false;
#endif

template <lane::Fill Lanes, class T, class Op>
LOCKSTEP_DEVICE T redux(T value, const Op& /*op*/) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  const std::uint32_t lanes = all_lanes >> (lane::width - lane::subgroup_size<Lanes>());
  if constexpr (std::is_same_v<Sum, Op>) value = __reduce_add_sync(lanes, value);
  if constexpr (std::is_same_v<Min, Op>) value = __reduce_min_sync(lanes, value);
  if constexpr (std::is_same_v<Max, Op>) value = __reduce_max_sync(lanes, value);
  if constexpr (std::is_same_v<BitAnd, Op>) value = __reduce_and_sync(lanes, value);
  if constexpr (std::is_same_v<BitOr, Op>) value = __reduce_or_sync(lanes, value);
  if constexpr (std::is_same_v<BitXor, Op>) value = __reduce_xor_sync(lanes, value);
#endif
  return value;
}

/// One level of a reduction: lanes `distance` apart both take op(the lower value, the higher).
/// Lanes that differ only in `merged_bits` already hold one value, so the lowest of them can stand
/// in for a partner that does not exist.
template <lane::Fill Lanes, class T, class Op>
LOCKSTEP_DEVICE T combine_pair(const T& value, const Op& op, int distance, int merged_bits,
                               const Call& call) {
  T other = value;
  if constexpr (Lanes == lane::full) {
    other = shuffle_words<Shuffle::exchange, Lanes>(value, distance, lane::width, call);
  } else {
    const int partner = (lane::id() ^ distance) & ~merged_bits;
    other = shuffle_words<Shuffle::index, Lanes>(value, partner, lane::width, call);
    if (partner >= lane::subgroup_size()) return combine_with_absent(value, op);
  }
  if constexpr (BuiltInOperation<Op>) {
    return detail::invoke(op, value, other);
  } else {
    const bool lower = (lane::id() & distance) == 0;
    return detail::invoke(op, lower ? value : other, lower ? other : value);
  }
}

template <lane::Fill Lanes, int Width = lane::width, class T, class Op>
LOCKSTEP_DEVICE T butterfly_tree(T value, const Op& op, const Call& call) {
  if constexpr (Redux<T, Op> && Width == lane::width) {
    return redux<Lanes>(value, op);
  } else {
    LOCKSTEP_UNROLL
    for (int distance = Width / 2; distance > 0; distance /= 2) {
      value = combine_pair<Lanes>(value, op, distance, -2 * distance, call);
    }
    return value;
  }
}

template <lane::Fill Lanes, class T, class Op>
LOCKSTEP_DEVICE T ordered_tree(T value, const Op& op, int width, const Call& call) {
  if constexpr (Redux<T, Op>) {
    if (width == lane::width) return redux<Lanes>(value, op);
  }
  LOCKSTEP_UNROLL
  for (int distance = 1; distance < lane::width; distance *= 2) {
    if (distance < width) value = combine_pair<Lanes>(value, op, distance, distance - 1, call);
  }
  return value;
}

/// One level of a scan: lanes at least `distance` into their segment take in the lane that far
/// below.
template <lane::Fill Lanes, class T, class Op>
LOCKSTEP_DEVICE T combine_with_earlier(T value, const Op& op, int distance, int width,
                                       const Call& call) {
#ifdef __CUDA_ARCH__
  // The shuffle's own predicate says whether there is such a lane, which halves the instructions.
  if constexpr (std::is_same_v<T, float> && std::is_same_v<Op, Sum>) {
    asm volatile(
        "{ .reg .f32 earlier; .reg .pred exists;"
        "  shfl.sync.up.b32 earlier|exists, %0, %1, %2, 0xffffffff;"
        "  @exists add.rn.ftz.f32 %0, earlier, %0; }"
        : "+f"(value)
        : "r"(distance), "r"((lane::width - width) << 8));
    return value;
  }
#endif
  const T earlier = shuffle_words<Shuffle::up, Lanes>(value, distance, lane::width, call);
  return (lane::id() & (width - 1)) >= distance ? detail::invoke(op, earlier, value) : value;
}

template <lane::Fill Lanes, class T, class Op>
LOCKSTEP_DEVICE T scan_tree(T value, const Op& op, int width, const Call& call) {
  LOCKSTEP_UNROLL
  for (int distance = 1; distance < lane::width; distance *= 2) {
    if (distance < width) value = combine_with_earlier<Lanes>(value, op, distance, width, call);
  }
  return value;
}

/// A lane collective's description, with its width, which all lanes must agree on, as the argument.
template <class T, class Op, class Width>
LOCKSTEP_DEVICE Call segmented(const char* name, Width width, CallSite site) {
  Call call = collective<T, Op>(Scope::lanes, name, site);
  call.argument = segment_width(width, call);
  return call;
}

}  // namespace detail

namespace lane {

/// Combines lanes 16 apart, then 8, 4, 2 and 1 apart; the operation must commute. Every lane gets
/// the same bits. Absent lanes count as the identity, or are skipped if the operation has none.
template <Fill Lanes = maybe_partial, class T, class Op>
LOCKSTEP_DEVICE T butterfly(T value, Op op, CallSite site = CallSite::here()) {
  const auto call = detail::collective<T, Op>(detail::Scope::lanes, "lane::butterfly", site);
  return detail::demote<T>(detail::butterfly_tree<Lanes>(detail::promote<Op>(value), op, call));
}

/// Combines neighbours first and keeps lane order, so the operation need not commute. Every lane
/// gets its segment's result.
template <Fill Lanes = maybe_partial, class T, class Op, class Width = int>
LOCKSTEP_DEVICE T reduce(T value, Op op, Width segment = width, CallSite site = CallSite::here()) {
  const auto call = detail::segmented<T, Op>("lane::reduce", segment, site);
  return detail::demote<T>(
      detail::ordered_tree<Lanes>(detail::promote<Op>(value), op, call.argument, call));
}

/// For d = 1, 2, 4, 8, 16, each lane at least d into its segment takes op(lane - d's value, its
/// own).
template <Fill Lanes = maybe_partial, class T, class Op, class Width = int>
LOCKSTEP_DEVICE T inclusive_scan(T value, Op op, Width segment = width,
                                 CallSite site = CallSite::here()) {
  const auto call = detail::segmented<T, Op>("lane::inclusive_scan", segment, site);
  return detail::demote<T>(
      detail::scan_tree<Lanes>(detail::promote<Op>(value), op, call.argument, call));
}

/// The inclusive result of the lane before, and the identity on the first lane of a segment.
template <Fill Lanes = maybe_partial, class T, class Op, class Width = int>
LOCKSTEP_DEVICE T exclusive_scan(T value, Op op, Width segment = width,
                                 CallSite site = CallSite::here()) {
  const auto call = detail::segmented<T, Op>("lane::exclusive_scan", segment, site);
  const T inclusive = detail::demote<T>(
      detail::scan_tree<Lanes>(detail::promote<Op>(value), op, call.argument, call));
  const T before = detail::shuffle_words<detail::Shuffle::up, Lanes>(inclusive, 1, width, call);
  return (id() & (call.argument - 1)) == 0 ? detail::identity_of<T>(op) : before;
}

}  // namespace lane
}  // namespace lockstep
