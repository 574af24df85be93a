#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "coop/block_runner.hpp"

namespace lockstep::detail::executor {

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
    if (idle_.size() < most_idle) idle_.push_back(std::move(runner));
  }

  host::Statistics totals() {
    const std::scoped_lock lock(mutex_);
    return totals_;
  }

 private:
  /// A launch of resident blocks may borrow thousands.
  static constexpr std::size_t most_idle = 256;

  std::mutex mutex_;
  std::vector<std::unique_ptr<BlockRunner>> idle_;
  host::Statistics totals_;
};

inline RunnerPool& runner_pool() {
  static RunnerPool instance;
  return instance;
}

}  // namespace lockstep::detail::executor
