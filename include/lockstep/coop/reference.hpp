// What each block collective returns, as plain sequential loops over one value for each thread.
// They share only the operations with the collectives, and are meant for tests.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <lockstep/coop/operations.hpp>
#include <lockstep/error.hpp>

namespace lockstep {
namespace detail {

inline void check_block_size(std::size_t threads) {
  if (threads < 1 || threads > 1024) {
    throw InputError("a block has 1 to 1024 threads, not " + std::to_string(threads));
  }
}

template <class Op, class T>
std::vector<Promoted<T, Op>> promote_all(const std::vector<T>& values) {
  std::vector<Promoted<T, Op>> promoted;
  promoted.reserve(values.size());
  for (const T& value : values) promoted.push_back(promote<Op>(value));
  return promoted;
}

/// Pads to 1024 leaves and combines those whose indices differ by each distance in turn.
template <class T, class Op>
T reduce_leaves(std::vector<T> leaves, const Op& op, const std::vector<std::size_t>& distances) {
  check_block_size(leaves.size());
  leaves.resize(1024, identity_of<T>(op));
  std::size_t done = 0;
  for (const std::size_t distance : distances) {
    done |= distance;
    for (std::size_t i = 0; i < leaves.size(); ++i) {
      if ((i & done) == 0) leaves[i] = op(leaves[i], leaves[i + distance]);
    }
  }
  return leaves[0];
}

/// Scans each run of 32 values on its own.
template <class T, class Op>
std::vector<T> scan_subgroups(std::vector<T> values, const Op& op) {
  for (std::size_t distance = 1; distance < 32; distance *= 2) {
    for (std::size_t i = values.size(); i-- > 0;) {
      if (i % 32 >= distance) values[i] = op(values[i - distance], values[i]);
    }
  }
  return values;
}

template <class T, class Op>
std::vector<T> scanned_totals(const std::vector<T>& values, const Op& op) {
  const std::vector<T> within = scan_subgroups(values, op);
  std::vector<T> totals;
  for (std::size_t i = 31; i < within.size(); i += 32) totals.push_back(within[i]);
  return scan_subgroups(totals, op);
}

}  // namespace detail

namespace reference {

template <class T>
T broadcast(const std::vector<T>& values, int thread) {
  detail::check_block_size(values.size());
  if (thread < 0 || thread >= static_cast<int>(values.size())) {
    throw InputError("the block has no thread " + std::to_string(thread));
  }
  return values[thread];
}

template <class T, class Op>
T reduce(const std::vector<T>& values, Op op) {
  return detail::demote<T>(detail::reduce_leaves(detail::promote_all<Op>(values), op,
                                                 {16, 8, 4, 2, 1, 512, 256, 128, 64, 32}));
}

/// Of any number of items.
template <class T, class Op>
T reduce_range(const std::vector<T>& items, Op op) {
  auto folds = detail::promote_all<Op>(items);
  for (std::size_t i = 1024; i < folds.size(); ++i) folds[i % 1024] = op(folds[i % 1024], folds[i]);
  folds.resize(1024, detail::identity_of<detail::Promoted<T, Op>>(op));
  return detail::demote<T>(reference::reduce(folds, op));
}

template <class T, class Op>
T ordered_reduce(const std::vector<T>& values, Op op) {
  return detail::demote<T>(detail::reduce_leaves(detail::promote_all<Op>(values), op,
                                                 {1, 2, 4, 8, 16, 32, 64, 128, 256, 512}));
}

template <class T, class Op>
std::vector<T> inclusive_scan(const std::vector<T>& values, Op op) {
  detail::check_block_size(values.size());
  const auto totals = detail::scanned_totals(detail::promote_all<Op>(values), op);
  auto scanned = detail::scan_subgroups(detail::promote_all<Op>(values), op);
  std::vector<T> result = values;
  for (std::size_t i = 0; i < result.size(); ++i) {
    if (i >= 32) scanned[i] = op(totals[i / 32 - 1], scanned[i]);
    result[i] = detail::demote<T, detail::Promoted<T, Op>>(scanned[i]);
  }
  return result;
}

template <class T, class Op>
std::vector<T> exclusive_scan(const std::vector<T>& values, Op op) {
  const std::vector<T> inclusive = reference::inclusive_scan(values, op);
  const auto totals = detail::scanned_totals(detail::promote_all<Op>(values), op);
  std::vector<T> result{detail::identity_of<T>(op)};
  for (std::size_t i = 1; i < values.size(); ++i) {
    result.push_back(i % 32 == 0 ? detail::demote<T, detail::Promoted<T, Op>>(totals[i / 32 - 1])
                                 : inclusive[i - 1]);
  }
  return result;
}

}  // namespace reference
}  // namespace lockstep
