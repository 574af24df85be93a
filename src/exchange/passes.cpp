#include "exchange/passes.hpp"

#include <algorithm>

#include "runtime/parallel.hpp"

namespace lockstep::internal {
namespace {

/// Enough to pay for waking a thread.
constexpr std::int64_t items_per_thread = 4096;

/// Takes `work` by value, so that its members stay in registers.
template <class Work>
[[gnu::flatten]] void run_range(const Work work, std::int64_t begin, std::int64_t end) {
  for (std::int64_t item = begin; item < end; ++item) work(item);
}

template <class Work>
void run_on_host(int most_threads, std::int64_t items, const Work& work) {
  const auto threads = std::clamp<std::int64_t>(items / items_per_thread, 1, most_threads);
  for_each_range(static_cast<int>(threads), items,
                 [&work](std::int64_t begin, std::int64_t end) { run_range(work, begin, end); });
}

}  // namespace

void run_pass(const Execution& resolved, std::int64_t items, const Pass& pass) {
  if (items == 0) return;
  dispatch(resolved, [&](const auto& on) {
    if constexpr (requires { launch_pass(on, items, pass); }) {
      launch_pass(on, items, pass);
    } else {
      const int threads = resolve_threads(on.threads);
      std::visit([&](const auto& work) { run_on_host(threads, items, work); }, pass);
    }
  });
}

}  // namespace lockstep::internal
