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
  return detail::reduce_leaves(values, op, {16, 8, 4, 2, 1, 512, 256, 128, 64, 32});
}

template <class T, class Op>
T ordered_reduce(const std::vector<T>& values, Op op) {
  return detail::reduce_leaves(values, op, {1, 2, 4, 8, 16, 32, 64, 128, 256, 512});
}

template <class T, class Op>
std::vector<T> inclusive_scan(const std::vector<T>& values, Op op) {
  detail::check_block_size(values.size());
  const std::vector<T> totals = detail::scanned_totals(values, op);
  std::vector<T> result = detail::scan_subgroups(values, op);
  for (std::size_t i = 32; i < result.size(); ++i) result[i] = op(totals[i / 32 - 1], result[i]);
  return result;
}

template <class T, class Op>
std::vector<T> exclusive_scan(const std::vector<T>& values, Op op) {
  const std::vector<T> inclusive = reference::inclusive_scan(values, op);
  const std::vector<T> totals = detail::scanned_totals(values, op);
  std::vector<T> result{detail::identity_of<T>(op)};
  for (std::size_t i = 1; i < values.size(); ++i) {
    result.push_back(i % 32 == 0 ? totals[i / 32 - 1] : inclusive[i - 1]);
  }
  return result;
}

}  // namespace reference
}  // namespace lockstep
