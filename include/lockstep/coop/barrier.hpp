// Waiting, and ordering memory accesses between threads. Shuffles and votes order none.
#pragma once

#include <lockstep/coop/detail/instructions.hpp>
#include <lockstep/coop/detail/invoke.hpp>

namespace lockstep {

namespace lane {

/// Waits for the sub-group. What its lanes wrote before is visible to all of them after.
template <Fill Lanes = maybe_partial>
LOCKSTEP_DEVICE void barrier(CallSite site = CallSite::here()) {
  detail::lane_barrier<Lanes>({detail::Scope::lanes, "lane::barrier", site});
}

}  // namespace lane

namespace block {

/// Waits for the block. What its threads wrote before is visible to all of them after.
LOCKSTEP_DEVICE void barrier(CallSite site = CallSite::here()) {
  detail::block_barrier({detail::Scope::block, "block::barrier", site});
}

}  // namespace block

/// Any thread of the launch that sees a later write of this thread also sees its earlier ones.
LOCKSTEP_DEVICE void memory_fence() {
#ifdef __CUDA_ARCH__
  __threadfence();
#else
  if (detail::executor::is_linked()) detail::executor::fence();
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}

namespace detail {

/// wait_until without its fence, for words that are their own message.
template <class Condition>
LOCKSTEP_DEVICE void poll_until(Condition ready,
                                [[maybe_unused]] CallSite site = CallSite::here()) {
  for ([[maybe_unused]] bool first_attempt = true; !detail::invoke(ready); first_attempt = false) {
#ifndef __CUDA_ARCH__
    executor::poll_again({Scope::lanes, "wait_until", site}, first_attempt);
#endif
  }
}

}  // namespace detail

/// Polls until `ready()`, which should use atomic_load; this thread then sees what the writer wrote
/// before its memory_fence. The writer must be in this block or in one that has started. A bare
/// loop would never let the executor run it.
template <class Condition>
LOCKSTEP_DEVICE void wait_until(Condition ready, CallSite site = CallSite::here()) {
  detail::poll_until(ready, site);
#ifdef __CUDA_ARCH__
  asm volatile("fence.acq_rel.gpu;" ::: "memory");
#else
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
#endif
}

}  // namespace lockstep
