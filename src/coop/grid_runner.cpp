// Spreads the blocks of a launch over CPU threads.
#include <sched.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <thread>

#include <lockstep/coop/float_mode.hpp>

#include "coop/block_runner.hpp"

namespace lockstep::detail::executor {
namespace {

/// Keeps runners, and so their stacks, from one launch to the next, and adds up their statistics.
class RunnerPool {
 public:
  std::unique_ptr<BlockRunner> borrow() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return std::make_unique<BlockRunner>();
    auto runner = std::move(idle_.back());
    idle_.pop_back();
    return runner;
  }

  void hand_back(std::unique_ptr<BlockRunner> runner) {
    const host::Statistics done = std::exchange(runner->statistics(), {});
    const std::scoped_lock lock(mutex_);
    totals_.blocks += done.blocks;
    totals_.rendezvous += done.rendezvous;
    totals_.matrix_instructions += done.matrix_instructions;
    idle_.push_back(std::move(runner));
  }

  host::Statistics totals() {
    const std::scoped_lock lock(mutex_);
    return totals_;
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<BlockRunner>> idle_;
  host::Statistics totals_;
};

RunnerPool& pool() {
  static RunnerPool instance;
  return instance;
}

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
      runner = pool().borrow();
      for (auto turn = next_turn_++; turn < blocks_ && !launch_.failed; turn = next_turn_++) {
        runner->run(launch_, static_cast<int>((first_block_ + turn * stride_) % blocks_));
      }
    } catch (...) {
      if (!launch_.failed.exchange(true)) error_ = std::current_exception();
    }
    if (runner) pool().hand_back(std::move(runner));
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
  constexpr std::size_t least_stack_bytes = 32 << 10;
  constexpr std::size_t most_stack_bytes = 1 << 30;
  if (config.shared_bytes > most_shared_bytes) {
    throw InputError("cannot launch with " + std::to_string(config.shared_bytes) +
                     " bytes of shared memory: an H100 gives a block " +
                     std::to_string(most_shared_bytes));
  }
  check_cpu_threads(options);
  if (options.stack_bytes < least_stack_bytes || options.stack_bytes > most_stack_bytes) {
    throw InputError("stack_bytes must be from 32 KiB to 1 GiB, but is " +
                     std::to_string(options.stack_bytes));
  }
}

}  // namespace

void run(const OnHost& options, const LaunchConfig& config, void (*thread_body)(const void*),
         const void* closure) {
  if (BlockRunner::active() != nullptr) throw Error("a kernel cannot launch another kernel");
  check_options(options, config);
  if (config.blocks.count() == 0) return;
  Launch launch{options, config, thread_body, closure};
  GridRunner(launch).run();
}

}  // namespace lockstep::detail::executor

lockstep::host::Statistics lockstep::host::statistics() {
  return detail::executor::pool().totals();
}
