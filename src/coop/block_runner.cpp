#include "coop/block_runner.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "coop/bulk_copies.hpp"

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

void BlockRunner::run(Launch& launch, int block_id, Residence* residence) {
  residence_ = residence;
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
  shared_memory_.reset(launch.config.shared_bytes, residence_ ? residence_->memory() : nullptr);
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
  if (!(residence_ ? give_way_to_residents() : give_way_to_cpu_threads())) return false;
  for (const int id : pollers_) make_ready(id, 1);
  pollers_.clear();
  return true;
}

bool BlockRunner::give_way_to_residents() {
  active_runner = nullptr;
  const bool hopeful = residence_->give_way();
  active_runner = this;
  return hopeful;
}

bool BlockRunner::give_way_to_cpu_threads() {
  const auto now = std::chrono::steady_clock::now();
  const std::uint64_t progress = launch_->progress;
  if (std::exchange(seen_progress_, progress) != progress) idle_since_ = now;
  const std::chrono::duration<double> idle = now - idle_since_;
  if (idle.count() > launch_->options.wait_limit_seconds) return false;
  std::this_thread::yield();
  return true;
}

void BlockRunner::diagnose_stall() {
  std::vector<const Call*> waits(block_.size);
  for (int id = 0; id < block_.size; ++id) {
    if (threads_[id].alive) waits[id] = threads_[id].waits_in;
  }
  const char* const expired =
      residence_ ? "the whole grid stands still" : "nothing happened within wait_limit_seconds";
  throw report_stall(block_, waits, pollers_.empty() ? nullptr : expired);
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
