// Blocks that share a CPU thread and run at once: each goes on until all its threads wait.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "coop/block_runner.hpp"

namespace lockstep::detail::executor {

/// One such block, on a fiber of its own. What it throws goes to `launch.fail()`.
class Resident {
 public:
  Resident(Launch& launch, int block_id, Fiber& scheduler);
  virtual ~Resident();
  Resident(const Resident&) = delete;
  Resident& operator=(const Resident&) = delete;

  /// Called by the scheduler. False once the block has ended.
  bool take_turn();

  /// Called by the block, to end its turn.
  void give_way() { fiber_.switch_to(scheduler_); }

  /// Shared bytes that keep what they hold, or null for the block's own.
  virtual std::byte* memory() { return nullptr; }

  /// Why further waiting cannot help, or null.
  virtual const char* reason_to_give_up() { return runner_->wait_limit_reason(); }

 private:
  static Fiber& main(void* resident) noexcept;

  Launch& launch_;
  int block_id_;
  Fiber& scheduler_;
  std::unique_ptr<BlockRunner> runner_;
  Fiber fiber_;
  bool started_ = false;
  bool finished_ = false;
};

/// Gives them turns on the calling thread until all have ended.
void run_resident_blocks(Launch& launch, std::span<const int> block_ids);

}  // namespace lockstep::detail::executor
