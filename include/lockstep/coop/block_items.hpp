// Block collectives over several consecutive items a thread. Each thread folds its items from left
// to right, and the folds go through the collective of the same name.
#pragma once

#include <type_traits>

#include <lockstep/coop/block_collectives.hpp>

namespace lockstep {
namespace detail {

template <class T, int Count, class Op>
LOCKSTEP_DEVICE Promoted<T, Op> fold(const T (&items)[Count], const Op& op) {
  Promoted<T, Op> result = promote<Op>(items[0]);
  LOCKSTEP_UNROLL
  for (int item = 1; item < Count; ++item) {
    result = detail::invoke(op, result, promote<Op>(items[item]));
  }
  return result;
}

template <class T, int Count, class Op>
LOCKSTEP_DEVICE void fold_in_place(T (&items)[Count], const Op& op) {
  LOCKSTEP_UNROLL
  for (int item = 1; item < Count; ++item)
    items[item] = detail::invoke(op, items[item - 1], items[item]);
}

template <class T, int Count, class Op>
LOCKSTEP_DEVICE void prepend(const T& before, T (&items)[Count], const Op& op) {
  LOCKSTEP_UNROLL
  for (int item = 0; item < Count; ++item) items[item] = detail::invoke(op, before, items[item]);
}

template <class T, int Count>
LOCKSTEP_DEVICE void shift_in(const T& first, T (&items)[Count]) {
  LOCKSTEP_UNROLL
  for (int item = Count - 1; item > 0; --item) items[item] = items[item - 1];
  items[0] = first;
}

template <bool Exclusive, class T, int Count, class Op>
LOCKSTEP_DEVICE T scan_items(T (&items)[Count], const Op& op, CallSite site) {
  const char* name = Exclusive ? "block::exclusive_scan" : "block::inclusive_scan";
  const Call call = collective<T, Op>(Scope::block, name, site, Count);
  fold_in_place(items, op);
  const Prefixes<T> folds = scan_block<Wanted::total>(items[Count - 1], op, call);
  const bool first = block::thread_id() == 0;
  if (!first) prepend(folds.exclusive, items, op);
  if constexpr (Exclusive) shift_in(first ? identity_of<T>(op) : folds.exclusive, items);
  return folds.total;
}

template <bool Exclusive, class T, int Count, class Op>
LOCKSTEP_DEVICE T scan_items_from(const T& initial, T (&items)[Count], const Op& op,
                                  CallSite site) {
  fold_in_place(items, op);
  const block::ScanResult<T> folds = block::scan_from(initial, items[Count - 1], op, site);
  prepend(folds.exclusive, items, op);
  if constexpr (Exclusive) shift_in(folds.exclusive, items);
  return folds.total;
}

/// Calls `scan` on the items, or on copies of them in the type that the operation works in.
template <class Op, class T, int Count, class Scan>
LOCKSTEP_DEVICE T scan_promoted(T (&items)[Count], Scan scan) {
  if constexpr (std::is_same_v<Promoted<T, Op>, T>) {
    return scan(items);
  } else {
    Promoted<T, Op> copies[Count];
    LOCKSTEP_UNROLL
    for (int item = 0; item < Count; ++item) copies[item] = promote<Op>(items[item]);
    const T total = demote<T>(scan(copies));
    LOCKSTEP_UNROLL
    for (int item = 0; item < Count; ++item) items[item] = demote<T>(copies[item]);
    return total;
  }
}

}  // namespace detail

namespace block {

template <class T, int Count, class Op>
LOCKSTEP_DEVICE T reduce(const T (&items)[Count], Op op, CallSite site = CallSite::here()) {
  return detail::demote<T>(block::reduce(detail::fold(items, op), op, site));
}

template <class T, int Count, class Op>
LOCKSTEP_DEVICE T ordered_reduce(const T (&items)[Count], Op op, CallSite site = CallSite::here()) {
  return detail::demote<T>(block::ordered_reduce(detail::fold(items, op), op, site));
}

// The scans work in place and return the total. An item's inclusive result is op(its thread's
// exclusive result, the fold up to it); its exclusive result is that of the item before.

template <class T, int Count, class Op>
LOCKSTEP_DEVICE T inclusive_scan(T (&items)[Count], Op op, CallSite site = CallSite::here()) {
  return detail::scan_promoted<Op>(
      items, [&](auto& all) { return detail::scan_items<false>(all, op, site); });
}

template <class T, int Count, class Op>
LOCKSTEP_DEVICE T exclusive_scan(T (&items)[Count], Op op, CallSite site = CallSite::here()) {
  return detail::scan_promoted<Op>(
      items, [&](auto& all) { return detail::scan_items<true>(all, op, site); });
}

template <class T, int Count, class Op>
LOCKSTEP_DEVICE T inclusive_scan_from(const std::type_identity_t<T>& initial, T (&items)[Count],
                                      Op op, CallSite site = CallSite::here()) {
  return detail::scan_promoted<Op>(items, [&](auto& all) {
    return detail::scan_items_from<false>(detail::promote<Op>(initial), all, op, site);
  });
}

template <class T, int Count, class Op>
LOCKSTEP_DEVICE T exclusive_scan_from(const std::type_identity_t<T>& initial, T (&items)[Count],
                                      Op op, CallSite site = CallSite::here()) {
  return detail::scan_promoted<Op>(items, [&](auto& all) {
    return detail::scan_items_from<true>(detail::promote<Op>(initial), all, op, site);
  });
}

// The common four, for an operation of the caller's with its identity beside it.

template <class T, int Count, class Op>
LOCKSTEP_DEVICE T reduce(const T (&items)[Count], Op op, const std::type_identity_t<T>& identity,
                         CallSite site = CallSite::here()) {
  return block::reduce(items, with_identity(op, identity), site);
}

template <class T, int Count, class Op>
LOCKSTEP_DEVICE T ordered_reduce(const T (&items)[Count], Op op,
                                 const std::type_identity_t<T>& identity,
                                 CallSite site = CallSite::here()) {
  return block::ordered_reduce(items, with_identity(op, identity), site);
}

template <class T, int Count, class Op>
LOCKSTEP_DEVICE T inclusive_scan(T (&items)[Count], Op op, const std::type_identity_t<T>& identity,
                                 CallSite site = CallSite::here()) {
  return block::inclusive_scan(items, with_identity(op, identity), site);
}

template <class T, int Count, class Op>
LOCKSTEP_DEVICE T exclusive_scan(T (&items)[Count], Op op, const std::type_identity_t<T>& identity,
                                 CallSite site = CallSite::here()) {
  return block::exclusive_scan(items, with_identity(op, identity), site);
}

}  // namespace block
}  // namespace lockstep
