#include "coop/block_runner.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "coop/bulk_copies.hpp"
#include "coop/resident_blocks.hpp"

namespace lockstep::detail::executor {

void BlockRunner::check_can_start(const OnHost& options) {
  constexpr std::size_t least_stack_bytes = 32 << 10;
  constexpr std::size_t most_stack_bytes = 1 << 30;
  if (active() != nullptr) throw Error("a kernel cannot launch another kernel");
  if (options.stack_bytes < least_stack_bytes || options.stack_bytes > most_stack_bytes) {
    throw InputError("stack_bytes must be from 32 KiB to 1 GiB, but is " +
                     std::to_string(options.stack_bytes));
  }
}

void BlockRunner::run(Launch& launch, int block_id, Resident* resident) {
  resident_ = resident;
  prepare(launch, block_id);
  active_runner = this;
  try {
    for (int id = 0; id < block_.size; ++id) {
      threads_[id].fiber.start(launch.options.stack_bytes, thread_main, this);
      threads_[id].alive = true;
      ++alive_;
    }
    make_ready(0, block_.size);
    do {
      scheduler_.switch_to(pick_next());
    } while (!cancelled_ && resume_pollers());
    if (alive_ > 0 && !cancelled_ && !launch.failed) diagnose_stall();
    if (!cancelled_ && !launch.failed) require_all_copies_delivered(block_);
  } catch (...) {
    error_ = std::current_exception();
  }
  cancel_threads();
  forget_copies(block_);
  active_runner = nullptr;
  ++launch.progress;
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

void BlockRunner::prepare(Launch& launch, int block_id) {
  const int size = static_cast<int>(launch.config.threads.count());
  launch_ = &launch;
  shared_memory_.reset(launch.config.shared_bytes, resident_ ? resident_->memory() : nullptr);
  detector_.reset(launch.accesses, shared_memory_, block_id, size);
  block_ = {launch.config, block_id, size, shared_memory_.data()};
  for (int id = 0; id < size; ++id) threads_[id].view = {id, &block_};
  block_meeting_ = {.size = size};
  for (int first = 0; first < size; first += lane::width) {
    lane_meetings_[first / lane::width] = {first, std::min(lane::width, size - first)};
  }

  shuffler_.reset();
  if (launch.options.seed != 0) {
    std::seed_seq seeds{launch.options.seed, launch.options.seed >> 32, std::uint64_t(block_id)};
    shuffler_.emplace(seeds);
  }
  pollers_.clear();
  seen_progress_ = 0;
  gave_up_ = nullptr;
  cancelled_ = false;
  outer_exceptions_ = std::uncaught_exceptions();
  ++statistics_.blocks;
  ++launch.started_blocks;
}

Fiber& BlockRunner::thread_main(void* runner) noexcept {
  auto& self = *static_cast<BlockRunner*>(runner);
  try {
    if (!self.cancelled_) self.launch_->thread_body(self.launch_->closure);
    self.end_watch();
  } catch (...) {
    if (!self.cancelled_) self.error_ = std::current_exception();
    self.cancelled_ = true;
  }
  self.detector_.drop_watch();
  self.running_->alive = false;
  --self.alive_;
  return self.cancelled_ ? self.scheduler_ : self.pick_next();
}

void BlockRunner::poll_again(const Call& call, bool first_attempt) {
  if (cancelled_) throw Cancelled{};
  end_watch();
  if (first_attempt) ++launch_->progress;
  pollers_.push_back(running_->view.id);
  suspend(call);
}

bool BlockRunner::resume_pollers() {
  if (pollers_.empty() || launch_->failed) return false;
  if (resident_ != nullptr) {
    active_runner = nullptr;
    resident_->give_way();
    active_runner = this;
  } else {
    std::this_thread::yield();
  }
  gave_up_ = resident_ != nullptr ? resident_->reason_to_give_up() : wait_limit_reason();
  if (gave_up_ != nullptr || launch_->failed) return false;
  for (const int id : pollers_) make_ready(id, 1);
  pollers_.clear();
  return true;
}

const char* BlockRunner::wait_limit_reason() {
  const auto now = std::chrono::steady_clock::now();
  const std::uint64_t progress = launch_->progress;
  if (std::exchange(seen_progress_, progress) != progress) idle_since_ = now;
  const std::chrono::duration<double> idle = now - idle_since_;
  if (idle.count() <= launch_->options.wait_limit_seconds) return nullptr;
  return "nothing happened within wait_limit_seconds";
}

void BlockRunner::diagnose_stall() {
  std::vector<const Call*> waits(block_.size);
  for (int id = 0; id < block_.size; ++id) {
    if (threads_[id].alive) waits[id] = threads_[id].waits_in;
  }
  throw report_stall(block_, waits, gave_up_,
                     block_.config.blocks.count() - launch_->started_blocks);
}

void BlockRunner::cancel_threads() {
  cancelled_ = true;
  ready_count_ = 0;
  for (int id = 0; alive_ > 0; ++id) {
    if (!threads_[id].alive) continue;
    running_ = &threads_[id];
    scheduler_.switch_to(running_->fiber);
  }
}

// A second exception, from a collective in a destructor, would end the process.
void BlockRunner::throw_unless_unwinding() const {
  if (std::uncaught_exceptions() == outer_exceptions_) throw Cancelled{};
}

void BlockRunner::fail(const MisuseError& error) {
  if (!cancelled_) error_ = std::make_exception_ptr(error);
  cancelled_ = true;
  throw Cancelled{};
}

void* BlockRunner::scratch(std::size_t bytes) {
  try {
    return shared_memory_.scratch(bytes);
  } catch (const InputError&) {
    if (!std::exchange(cancelled_, true)) error_ = std::current_exception();
  }
  throw Cancelled{};
}

// A thread's stack is its own, and passes to a thread of the next block.
bool BlockRunner::is_tracked(const void* address) const {
  return !cancelled_ && !running_->fiber.has_on_stack(address);
}

void BlockRunner::track(Access access, const void* address, std::size_t bytes, CallSite site) {
  end_watch();
  if (!is_tracked(address)) return;
  if (const auto hazard = detector_.track(thread().id, access, address, bytes, site)) {
    fail(report_hazard(thread(), *hazard));
  }
}

void BlockRunner::watch(const void* address, std::size_t bytes, CallSite site) {
  constexpr std::size_t most_watches = 4096;
  if (detector_.watches() == most_watches) end_watch();
  if (is_tracked(address)) detector_.watch(address, bytes, site);
}

void BlockRunner::end_watch() {
  if (cancelled_ || detector_.watches() == 0) return;
  if (const auto hazard = detector_.end_watch(thread().id)) fail(report_hazard(thread(), *hazard));
}

void BlockRunner::fence() {
  end_watch();
  detector_.fence(thread().id);
}

void BlockRunner::acquire(const void* word) { detector_.acquire(thread().id, word); }

void BlockRunner::record_fault(std::uint32_t word, CallSite site) {
  std::call_once(launch_->first_fault, [&] {
    launch_->fault = std::make_exception_ptr(FaultError(word, describe_thread(thread(), site)));
  });
}

}  // namespace lockstep::detail::executor
