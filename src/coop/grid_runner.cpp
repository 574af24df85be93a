// Spreads the blocks of a launch over CPU threads.
#include <sched.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <thread>

#include <lockstep/coop/float_mode.hpp>

#include "coop/block_runner.hpp"
#include "coop/runner_pool.hpp"

namespace lockstep::detail::executor {
namespace {

int usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

class GridRunner {
 public:
  explicit GridRunner(Launch& launch) : launch_(launch), blocks_(launch.config.blocks.count()) {
    if (launch.options.seed == 0) return;
    // A stride with no factor in common with the count visits every block once.
    std::mt19937_64 random(launch.options.seed);
    first_block_ = static_cast<std::int64_t>(random() % blocks_);
    stride_ = static_cast<std::int64_t>(random() % blocks_);
    while (std::gcd(stride_, blocks_) != 1) ++stride_;
  }

  void run() {
    const int allowed = launch_.options.cpu_threads;
    const auto workers = std::min<std::int64_t>(allowed > 0 ? allowed : usable_cores(), blocks_);
    {
      std::vector<std::jthread> others;
      for (int worker = 1; worker < workers; ++worker) others.emplace_back([this] { work(); });
      work();
    }
    if (error_) std::rethrow_exception(error_);
    if (launch_.fault) std::rethrow_exception(launch_.fault);
  }

 private:
  void work() {
    const StrictFloatMode strict;
    std::unique_ptr<BlockRunner> runner;
    try {
      runner = runner_pool().borrow();
      for (auto turn = next_turn_++; turn < blocks_ && !launch_.failed; turn = next_turn_++) {
        runner->run(launch_, static_cast<int>((first_block_ + turn * stride_) % blocks_));
      }
    } catch (...) {
      if (!launch_.failed.exchange(true)) error_ = std::current_exception();
    }
    if (runner) runner_pool().hand_back(std::move(runner));
  }

  Launch& launch_;
  std::int64_t blocks_;
  std::int64_t first_block_ = 0;
  std::int64_t stride_ = 1;
  std::atomic<std::int64_t> next_turn_ = 0;
  std::exception_ptr error_;
};

void check_options(const OnHost& options, const LaunchConfig& config) {
  constexpr std::size_t most_shared_bytes = 227 << 10;
  if (config.shared_bytes > most_shared_bytes) {
    throw InputError("cannot launch with " + std::to_string(config.shared_bytes) +
                     " bytes of shared memory: an H100 gives a block " +
                     std::to_string(most_shared_bytes));
  }
  check_cpu_threads(options);
}

}  // namespace

void run(const OnHost& options, const LaunchConfig& config, void (*thread_body)(const void*),
         const void* closure) {
  BlockRunner::check_can_start(options);
  check_options(options, config);
  if (config.blocks.count() == 0) return;
  Launch launch{options, config, thread_body, closure};
  GridRunner(launch).run();
}

}  // namespace lockstep::detail::executor

lockstep::host::Statistics lockstep::host::statistics() {
  return detail::executor::runner_pool().totals();
}
