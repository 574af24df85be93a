// From the elements' partial sums and maxima to their totals.
#pragma once

#include <cstdint>
#include <vector>

#include <lockstep/communicator.hpp>
#include <lockstep/coop/exact_sum.hpp>
#include <lockstep/coop/operations.hpp>
#include <lockstep/node_pass.hpp>

#include "runtime/buffer.hpp"

namespace lockstep {
namespace internal {

/// A row is one sum or maximum. All arrays are in the backend's memory.
struct ReductionRows {
  int sums;  ///< They come first.
  int rows;
  std::int64_t length;  ///< The partial results of a row.
  const double* partials;
  /// All zeros between uses. A maximum keeps an `order_key` in its first word.
  ExactSum* merged;
  std::uint32_t* finished_blocks;
  double* totals;
};

/// Integers in the order of the doubles, and all above 0.
LOCKSTEP_DEVICE std::uint64_t order_key(double value) {
  return static_cast<std::uint64_t>(detail::order_key(value)) ^ std::uint64_t{1} << 63;
}

LOCKSTEP_DEVICE double total_of(const ExactSum& row, bool is_sum) {
  if (is_sum) return row.round();
  const auto key = static_cast<std::uint64_t>(row.state[0]);
  if (key == 0) return detail::Larger::start;
  return detail::bit_cast<double>(key >> 63 != 0 ? key ^ std::uint64_t{1} << 63 : ~key);
}

/// Enqueues a kernel that merges the rows, and if it `finishes`, rounds them and clears up.
void merge_by_kernel(const Execution& on, const ReductionRows& rows, bool finishes);

}  // namespace internal

struct Reductions::Data {
  Communicator ranks;
  int components;
  internal::Buffer<double> partials;
  internal::Buffer<ExactSum> merged;
  internal::Buffer<std::uint32_t> finished_blocks;
  internal::Buffer<double> totals;
  std::vector<ExactSum> merged_on_host;
  std::vector<double> totals_on_host;
  internal::ReductionRows rows = {};

  /// Whether the totals need not pass through the host.
  bool finishes_in_kernel(const Execution& on) const {
    return ranks.size() == 1 && detail::runs_kernels(on);
  }
};

}  // namespace lockstep
