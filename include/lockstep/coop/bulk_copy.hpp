// Copies from global to shared memory that run behind the threads' backs, and the barrier that
// tells when they have landed.
//
// Hopper's copy engine does them. On older GPUs the calling thread copies, which is right but slow.
// The host twin fills the target with NaN at once and delivers as late as it may, when a thread
// waits, so that a missing wait spoils the result.
#pragma once

#include <cstdint>

#include <lockstep/coop/barrier.hpp>
#include <lockstep/coop/detail/transactions.hpp>

namespace lockstep {

/// Lives in shared memory. A phase ends when the set number of threads have arrived and all bytes
/// that they announced have landed; the next phase then begins with the same number.
class TransactionBarrier {
 public:
  /// By one thread. A block::barrier must follow before other threads use it.
  LOCKSTEP_DEVICE void init(int arrivals, CallSite site = CallSite::here()) {
    detail::init_transactions(&state_, arrivals, {detail::Scope::block, "init", site});
  }

  /// Arrives, and announces the bytes of the copies that this thread makes in this phase: fewer
  /// than 2^20 in all.
  LOCKSTEP_DEVICE void arrive(std::uint32_t expected_bytes = 0, CallSite site = CallSite::here()) {
    detail::arrive_expecting(&state_, expected_bytes, {detail::Scope::block, "arrive", site});
  }

  /// Returns when that phase, counted from 0, has ended; what it copied is then visible to this
  /// thread. Only the parity counts, so no thread may fall two phases behind.
  LOCKSTEP_DEVICE void wait(unsigned phase = 0, CallSite site = CallSite::here()) {
    detail::poll_until([&] { return detail::phase_has_ended(&state_, phase % 2); }, site);
  }

 private:
  friend LOCKSTEP_DEVICE std::uint64_t* state_of(TransactionBarrier& barrier) {
    return &barrier.state_;
  }

  std::uint64_t state_;
};

/// By one thread. Both addresses and `bytes` must be multiples of 16. The block must wait for the
/// copy before it ends.
LOCKSTEP_DEVICE void bulk_copy(void* shared_target, const void* global_source, std::uint32_t bytes,
                               TransactionBarrier& barrier, CallSite site = CallSite::here()) {
  detail::start_copy({shared_target, global_source, bytes, state_of(barrier)},
                     {detail::Scope::block, "bulk_copy", site});
}

/// A thread that wrote to shared memory calls this before the barrier after which a bulk copy
/// overwrites that memory.
LOCKSTEP_DEVICE void bulk_copy_fence() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
}

/// Asks for the line of global memory at `address` to be brought into the L2 cache. Only a hint.
LOCKSTEP_DEVICE void prefetch([[maybe_unused]] const void* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

}  // namespace lockstep
