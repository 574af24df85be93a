#include "runtime/parallel.hpp"

#include <algorithm>
#include <exception>
#include <vector>

#include <fmt/format.h>
#include <omp.h>

#include <lockstep/coop/float_mode.hpp>
#include <lockstep/error.hpp>

namespace lockstep::internal {

int resolve_threads(int wanted) {
  constexpr int max_threads = 4096;
  if (wanted < 0 || wanted > max_threads) {
    throw InputError(
        fmt::format("threads must be 0 (all usable cores) to {}, not {}", max_threads, wanted));
  }
  return wanted > 0 ? wanted : omp_get_max_threads();
}

void for_each_range(int threads, std::int64_t count,
                    const std::function<void(std::int64_t, std::int64_t)>& work) {
  if (threads == 1 || count <= 1) {
    const StrictFloatMode mode;
    if (count > 0) work(0, count);
    return;
  }
  std::vector<std::exception_ptr> failures(threads);
#pragma omp parallel for schedule(static) num_threads(threads)
  for (int range = 0; range < threads; ++range) {
    const std::int64_t begin = count * range / threads;
    const std::int64_t end = count * (range + 1) / threads;
    try {
      const StrictFloatMode mode;
      if (begin < end) work(begin, end);
    } catch (...) {
      failures[range] = std::current_exception();
    }
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace lockstep::internal
