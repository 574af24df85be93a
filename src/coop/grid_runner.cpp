// Spreads the blocks of a launch over CPU threads.
#include <sched.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <thread>

#include <lockstep/coop/float_mode.hpp>

#include "coop/block_runner.hpp"
#include "coop/resident_blocks.hpp"
#include "coop/runner_pool.hpp"

namespace lockstep::detail::executor {
namespace {

int cpu_threads_of(const OnHost& options) {
  if (options.cpu_threads > 0) return options.cpu_threads;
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
    const auto workers = std::min<std::int64_t>(cpu_threads_of(launch_.options), blocks_);
    {
      std::vector<std::jthread> others;
      for (int worker = 1; worker < workers; ++worker) {
        others.emplace_back([this, worker, workers] { work(worker, workers); });
      }
      work(0, workers);
    }
    launch_.throw_any_error();
  }

 private:
  int block_at(std::int64_t turn) const {
    return static_cast<int>((first_block_ + turn * stride_) % blocks_);
  }

  void work(int worker, std::int64_t workers) {
    const StrictFloatMode strict;
    std::unique_ptr<BlockRunner> runner;
    try {
      if (launch_.config.resident) {
        std::vector<int> own;
        for (auto turn = worker; turn < blocks_; turn += workers) own.push_back(block_at(turn));
        return run_resident_blocks(launch_, own);
      }
      runner = runner_pool().borrow();
      for (auto turn = next_turn_++; turn < blocks_ && !launch_.failed; turn = next_turn_++) {
        runner->run(launch_, block_at(turn));
      }
    } catch (...) {
      launch_.fail();
    }
    if (runner) runner_pool().hand_back(std::move(runner));
  }

  Launch& launch_;
  std::int64_t blocks_;
  std::int64_t first_block_ = 0;
  std::int64_t stride_ = 1;
  std::atomic<std::int64_t> next_turn_ = 0;
};

// An H100's limits apply here too, so that a launch that the executor takes is portable.
constexpr int multiprocessors = 132;

/// Registers may allow fewer.
int most_resident_blocks(const LaunchConfig& config) {
  constexpr std::size_t reserved_bytes = 1 << 10;
  const std::size_t subgroups = (config.threads.count() + lane::width - 1) / lane::width;
  const std::size_t by_memory =
      (most_shared_bytes + reserved_bytes) / (config.shared_bytes + reserved_bytes);
  return multiprocessors * static_cast<int>(std::min({std::size_t{32}, 64 / subgroups, by_memory}));
}

void check_options(const OnHost& options, const LaunchConfig& config) {
  if (config.shared_bytes > most_shared_bytes) {
    refuse_shared_bytes(config.shared_bytes, most_shared_bytes, "an H100");
  }
  if (config.resident && config.blocks.count() > most_resident_blocks(config)) {
    refuse_resident_blocks(config, most_resident_blocks(config), "an H100");
  }
  check_cpu_threads(options);
}

}  // namespace

int resident_blocks(const OnHost& options) {
  check_cpu_threads(options);
  return 4 * std::min(cpu_threads_of(options), multiprocessors / 4);
}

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
