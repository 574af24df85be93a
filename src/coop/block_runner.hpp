// Runs one block at a time on one CPU thread, with a fiber for each kernel thread.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <mutex>
#include <optional>
#include <random>
#include <vector>

#include <lockstep/coop/queries.hpp>
#include <lockstep/coop/statistics.hpp>

#include "coop/fiber.hpp"
#include "coop/race_detector.hpp"
#include "coop/reports.hpp"
#include "coop/shared_memory.hpp"

namespace lockstep::detail::executor {

/// What the blocks of a launch share.
struct Launch {
  OnHost options;
  LaunchConfig config;
  void (*thread_body)(const void*) = nullptr;
  const void* closure = nullptr;

  std::atomic<bool> failed = false;
  std::atomic<std::uint64_t> progress = 0;  ///< Rises while any block does more than poll.
  std::once_flag first_fault{};
  std::exception_ptr fault = nullptr;
  std::exception_ptr error = nullptr;
  std::atomic<std::int64_t> started_blocks = 0;
  LaunchAccesses accesses{};

  /// Keeps the present exception if it is the first, and so ends the launch.
  void fail() {
    if (!failed.exchange(true)) error = std::current_exception();
  }

  /// Once every block has ended.
  void throw_any_error() const {
    if (error) std::rethrow_exception(error);
    if (fault) std::rethrow_exception(fault);
  }
};

class Resident;

class BlockRunner {
 public:
  static constexpr int max_threads = 1024;

  /// Throws if a kernel is calling, or the stacks have an impossible size.
  static void check_can_start(const OnHost& options);

  /// Throws what the kernel threw or a MisuseError, after every thread's stack has unwound.
  void run(Launch& launch, int block_id, Resident* resident = nullptr);

  /// The runner whose kernel thread is calling, or null.
  static BlockRunner* active() { return active_runner; }

  const ThreadView& thread() const { return running_->view; }
  Resident* resident() const { return resident_; }
  host::Statistics& statistics() { return statistics_; }

  /// The one way in which threads wait for each other. Without `complete` it is a barrier.
  void meet(Scope scope, const Call& call, void* contribution, Completion complete);
  void poll_again(const Call& call, bool first_attempt);
  /// Null unless the launch has made no progress for too long.
  const char* wait_limit_reason();
  void* scratch(std::size_t bytes);
  void track(Access access, const void* address, std::size_t bytes, CallSite site);
  void watch(const void* address, std::size_t bytes, CallSite site);
  void fence();
  void acquire(const void* word);
  void record_fault(std::uint32_t word, CallSite site);

  /// Ends the block with an error that the kernel cannot catch.
  [[noreturn]] void fail(const MisuseError& error);

 private:
  struct Thread {
    ThreadView view;
    const Call* waits_in = nullptr;
    bool alive = false;
    Fiber fiber;
  };

  struct Meeting {
    int first_thread = 0;
    int size = 0;
    int arrived = 0;
    const Call* call = nullptr;
  };

  /// Thrown through a waiting thread to unwind it.
  struct Cancelled {};

  void prepare(Launch& launch, int block_id);
  static Fiber& thread_main(void* runner) noexcept;
  void make_ready(int first_thread, int count);
  Fiber& pick_next();
  void suspend(const Call& call);
  bool resume_pollers();
  bool is_tracked(const void* address) const;
  void end_watch();
  void diagnose_stall();
  void cancel_threads();
  void throw_unless_unwinding() const;

  // Every primitive reads it, which under the default model would take a call.
  [[gnu::tls_model("initial-exec")]]
  static constinit inline thread_local BlockRunner* active_runner = nullptr;

  Launch* launch_ = nullptr;
  Resident* resident_ = nullptr;
  BlockView block_;
  Fiber scheduler_;
  std::array<Thread, max_threads> threads_;
  Thread* running_ = nullptr;
  int alive_ = 0;

  /// A stack, so that a sub-group runs on while it is in cache.
  std::array<Thread*, max_threads> ready_{};
  int ready_count_ = 0;
  std::optional<std::minstd_rand> shuffler_;

  Meeting block_meeting_;
  std::array<Meeting, max_threads / lane::width> lane_meetings_;
  std::array<void*, max_threads> contributions_{};

  std::vector<int> pollers_;
  std::uint64_t seen_progress_ = 0;
  std::chrono::steady_clock::time_point idle_since_;
  const char* gave_up_ = nullptr;  ///< Why the pollers were not resumed.

  SharedMemory shared_memory_;
  RaceDetector detector_;
  host::Statistics statistics_;

  std::exception_ptr error_;
  bool cancelled_ = false;
  int outer_exceptions_ = 0;
};

// These are inline so that one call separates a kernel from the switch: after a switch, the CPU
// mispredicts every return.

inline void BlockRunner::make_ready(int first_thread, int count) {
  Thread** top = &ready_[ready_count_];
  for (int id = first_thread + count - 1; id >= first_thread; --id) *top++ = &threads_[id];
  ready_count_ += count;
}

inline Fiber& BlockRunner::pick_next() {
  if (ready_count_ == 0) return scheduler_;
  if (shuffler_) std::swap(ready_[(*shuffler_)() % ready_count_], ready_[ready_count_ - 1]);
  running_ = ready_[--ready_count_];
  return running_->fiber;
}

[[gnu::always_inline]] inline void BlockRunner::suspend(const Call& call) {
  Thread& self = *running_;
  self.waits_in = &call;
  Fiber& next = pick_next();
  if (&next != &self.fiber) self.fiber.switch_to(next);
  if (cancelled_) throw_unless_unwinding();
}

[[gnu::always_inline]] inline void BlockRunner::meet(Scope scope, const Call& call,
                                                     void* contribution, Completion complete) {
  if (cancelled_) return throw_unless_unwinding();
  if (detector_.watches() > 0) end_watch();
  const auto id = static_cast<unsigned>(running_->view.id);
  Meeting& meeting = scope == Scope::block ? block_meeting_ : lane_meetings_[id / lane::width];
  contributions_[id] = contribution;
  if (meeting.arrived == 0) meeting.call = &call;

  // A thread in another call is not counted, so the block stalls and the report can list them all.
  if (same_call(call, *meeting.call) && ++meeting.arrived == meeting.size) {
    if (complete != nullptr) {
      complete(&contributions_[meeting.first_thread], meeting.size);
    } else {
      detector_.pass_barrier(scope, meeting.first_thread, meeting.size);
    }
    meeting.arrived = 0;
    ++statistics_.rendezvous;
    make_ready(meeting.first_thread, meeting.size);
  }
  suspend(call);
}

}  // namespace lockstep::detail::executor
