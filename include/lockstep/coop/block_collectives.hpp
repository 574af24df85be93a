// Collectives of a whole block, of any size from 1 to 1024. Every thread makes the same calls in
// the same order, and gets a result. Each is also a barrier, and needs no other before or after it.
#pragma once

#include <type_traits>

#include <lockstep/coop/detail/block_trees.hpp>

namespace lockstep::block {

/// The value of `thread`, which all must name alike.
template <class T>
LOCKSTEP_DEVICE T broadcast(const T& value, int thread, CallSite site = CallSite::here()) {
  const auto call =
      detail::collective<T, void>(detail::Scope::block, "block::broadcast", site, thread);
  detail::expect(thread >= 0 && thread < size(), call, "the thread must be one of the block's",
                 thread);
  const detail::Scratch<T> scratch;
  detail::block_barrier(call);
  if (thread_id() == thread) scratch.store(scratch.common, value);
  detail::block_barrier(call);
  return scratch.load(scratch.common, value);
}

/// A butterfly in each sub-group, then one across their 32 results, with the identity for whatever
/// is absent. The operation must commute.
template <class T, class Op>
LOCKSTEP_DEVICE T reduce(const T& value, Op op, CallSite site = CallSite::here()) {
  const auto call = detail::collective<T, Op>(detail::Scope::block, "block::reduce", site);
  return detail::demote<T>(
      detail::reduce_block<detail::Tree::butterfly>(detail::promote<Op>(value), op, call));
}

/// The same with lane::reduce's tree at both levels, so the operation need not commute.
template <class T, class Op>
LOCKSTEP_DEVICE T ordered_reduce(const T& value, Op op, CallSite site = CallSite::here()) {
  const auto call = detail::collective<T, Op>(detail::Scope::block, "block::ordered_reduce", site);
  return detail::demote<T>(
      detail::reduce_block<detail::Tree::ordered>(detail::promote<Op>(value), op, call));
}

/// lane::inclusive_scan in each sub-group and again across their totals; every later sub-group then
/// takes op(the scanned total before it, its result).
template <class T, class Op>
LOCKSTEP_DEVICE T inclusive_scan(const T& value, Op op, CallSite site = CallSite::here()) {
  const auto call = detail::collective<T, Op>(detail::Scope::block, "block::inclusive_scan", site);
  return detail::demote<T>(
      detail::scan_block<detail::Wanted::inclusive>(detail::promote<Op>(value), op, call)
          .inclusive);
}

/// The inclusive result of the lane before, and the identity on thread 0. Lane 0 of a later
/// sub-group gets the scanned total before it, which may round differently from the previous
/// thread's inclusive result.
template <class T, class Op>
LOCKSTEP_DEVICE T exclusive_scan(const T& value, Op op, CallSite site = CallSite::here()) {
  const auto call = detail::collective<T, Op>(detail::Scope::block, "block::exclusive_scan", site);
  const auto found =
      detail::scan_block<detail::Wanted::exclusive>(detail::promote<Op>(value), op, call);
  return thread_id() == 0 ? detail::identity_of<T>(op) : detail::demote<T>(found.exclusive);
}

template <class T>
struct ScanResult {
  T inclusive;
  T exclusive;
  T total;  ///< The last thread's inclusive result.
};

/// Both scans and the total, for the price of one.
template <class T, class Op>
LOCKSTEP_DEVICE ScanResult<T> scan(const T& value, Op op, CallSite site = CallSite::here()) {
  const auto call = detail::collective<T, Op>(detail::Scope::block, "block::scan", site);
  const auto found =
      detail::scan_block<detail::Wanted::total>(detail::promote<Op>(value), op, call);
  return {detail::demote<T>(found.inclusive),
          thread_id() == 0 ? detail::identity_of<T>(op) : detail::demote<T>(found.exclusive),
          detail::demote<T>(found.total)};
}

/// op(initial, each result of scan); thread 0's exclusive result is `initial` itself. Pass the
/// total as the next `initial` to scan a long array piece by piece.
template <class T, class Op>
LOCKSTEP_DEVICE ScanResult<T> scan_from(const std::type_identity_t<T>& initial, const T& value,
                                        Op op, CallSite site = CallSite::here()) {
  const auto call = detail::collective<T, Op>(detail::Scope::block, "block::scan_from", site);
  const auto found =
      detail::scan_block<detail::Wanted::total>(detail::promote<Op>(value), op, call);
  const auto after_initial = [&](const detail::Promoted<T, Op>& result) {
    return detail::demote<T, detail::Promoted<T, Op>>(
        detail::invoke(op, detail::promote<Op>(initial), result));
  };
  return {after_initial(found.inclusive),
          thread_id() == 0 ? initial : after_initial(found.exclusive), after_initial(found.total)};
}

// The common four, for an operation of the caller's with its identity beside it.

template <class T, class Op>
LOCKSTEP_DEVICE T reduce(const T& value, Op op, const std::type_identity_t<T>& identity,
                         CallSite site = CallSite::here()) {
  return block::reduce(value, with_identity(op, identity), site);
}

template <class T, class Op>
LOCKSTEP_DEVICE T ordered_reduce(const T& value, Op op, const std::type_identity_t<T>& identity,
                                 CallSite site = CallSite::here()) {
  return block::ordered_reduce(value, with_identity(op, identity), site);
}

template <class T, class Op>
LOCKSTEP_DEVICE T inclusive_scan(const T& value, Op op, const std::type_identity_t<T>& identity,
                                 CallSite site = CallSite::here()) {
  return block::inclusive_scan(value, with_identity(op, identity), site);
}

template <class T, class Op>
LOCKSTEP_DEVICE T exclusive_scan(const T& value, Op op, const std::type_identity_t<T>& identity,
                                 CallSite site = CallSite::here()) {
  return block::exclusive_scan(value, with_identity(op, identity), site);
}

}  // namespace lockstep::block
