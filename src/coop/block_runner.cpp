#include "coop/block_runner.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "coop/bulk_copies.hpp"

namespace lockstep::detail::executor {

void BlockRunner::run(Launch& launch, int block_id) {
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
    if (!cancelled_ && !launch.failed) require_all_copies_delivered();
  } catch (...) {
    error_ = std::current_exception();
  }
  cancel_threads();
  active_runner = nullptr;
  ++launch.progress;
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

void BlockRunner::prepare(Launch& launch, int block_id) {
  const int size = static_cast<int>(launch.config.threads.count());
  launch_ = &launch;
  shared_memory_.reset(launch.config.shared_bytes);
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
  forget_copies();
  pollers_.clear();
  seen_progress_ = 0;
  cancelled_ = false;
  outer_exceptions_ = std::uncaught_exceptions();
  ++statistics_.blocks;
}

Fiber& BlockRunner::thread_main(void* runner) noexcept {
  auto& self = *static_cast<BlockRunner*>(runner);
  try {
    if (!self.cancelled_) self.launch_->thread_body(self.launch_->closure);
  } catch (...) {
    if (!self.cancelled_) self.error_ = std::current_exception();
    self.cancelled_ = true;
  }
  self.running_->alive = false;
  --self.alive_;
  return self.cancelled_ ? self.scheduler_ : self.pick_next();
}

void BlockRunner::poll_again(const Call& call, bool first_attempt) {
  if (cancelled_) throw Cancelled{};
  if (first_attempt) ++launch_->progress;
  pollers_.push_back(running_->view.id);
  suspend(call);
}

bool BlockRunner::resume_pollers() {
  if (pollers_.empty() || launch_->failed) return false;
  const auto now = std::chrono::steady_clock::now();
  const std::uint64_t progress = launch_->progress;
  if (std::exchange(seen_progress_, progress) != progress) idle_since_ = now;
  const std::chrono::duration<double> idle = now - idle_since_;
  if (idle.count() > launch_->options.wait_limit_seconds) return false;

  std::this_thread::yield();
  for (const int id : pollers_) make_ready(id, 1);
  pollers_.clear();
  return true;
}

void BlockRunner::diagnose_stall() {
  std::vector<const Call*> waits(block_.size);
  for (int id = 0; id < block_.size; ++id) {
    if (threads_[id].alive) waits[id] = threads_[id].waits_in;
  }
  throw report_stall(block_, waits, !pollers_.empty());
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
  AlignedBytes& memory = scratch_[bytes];
  if (!memory) {
    memory = allocate_aligned(bytes);
    std::fill_n(memory.get(), bytes, std::byte{0});
  }
  return memory.get();
}

void BlockRunner::track(Access access, const void* address, std::size_t bytes, CallSite site) {
  if (cancelled_) return;
  const int id = thread().id;
  const AccessRecord now{access, id, block_meeting_.barriers_passed,
                         lane_meetings_[id / lane::width].barriers_passed, site};
  if (const auto hazard = shared_memory_.track(now, address, bytes)) {
    fail(report_hazard(thread(), now, *hazard));
  }
}

void BlockRunner::record_fault(std::uint32_t word, CallSite site) {
  std::call_once(launch_->first_fault, [&] {
    launch_->fault = std::make_exception_ptr(FaultError(word, describe_thread(thread(), site)));
  });
}

}  // namespace lockstep::detail::executor
