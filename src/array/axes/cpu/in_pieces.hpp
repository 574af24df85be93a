#pragma once

#include <algorithm>
#include <atomic>

#include "array/arguments.hpp"
#include "array/axes/engine.hpp"

namespace lockstep::array::backend {

/// Long enough to pay for waking a thread.
inline constexpr std::int64_t values_worth_a_thread = 1 << 16;

/// Shares `count` items, of `values` values in all, among the threads. `work(RowRange)` must not
/// throw.
template <class Work>
void in_pieces(const OnHost& host, std::int64_t count, std::int64_t values, const Work& work) {
  const int threads = threads_for(host, std::min(count, values / values_worth_a_thread));
  const std::int64_t piece = threads == 1 ? count : pieces_of(count, 16 * threads);
  std::atomic<std::int64_t> next = 0;
  internal::run_on_threads(threads, [&](int /*thread*/) {
    for (auto first = next.fetch_add(piece); first < count; first = next.fetch_add(piece)) {
      work(RowRange{first, std::min(count, first + piece)});
    }
  });
}

}  // namespace lockstep::array::backend
