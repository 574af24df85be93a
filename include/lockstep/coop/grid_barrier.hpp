#pragma once

#include <cstdint>

#include <lockstep/coop/atomics.hpp>
#include <lockstep/coop/barrier.hpp>

namespace lockstep::grid {

/// A word of global memory. Zero it once; launches that do not overlap can then take turns with it.
struct Barrier {
  std::uint32_t arrivals;
};

/// Waits for every thread of a launch that has `resident` set. What they wrote before is visible to
/// all of them after.
LOCKSTEP_DEVICE void barrier(Barrier* state, CallSite site = CallSite::here()) {
  const detail::Call call{detail::Scope::block, "grid::barrier", site};
#ifndef __CUDA_ARCH__
  if (size() > 1 && !detail::this_block().config.resident) {
    detail::executor::reject_argument(
        call, "a block may never start while others wait for it: launch with .resident = true");
  }
#endif
  detail::block_barrier(call);
  if (block::thread_id() == 0) {
    // The blocks' steps add up to 2^31: the last one flips the top bit and restores the others.
    constexpr std::uint32_t phase = 1U << 31;
    const std::uint32_t step = block::id() == 0 ? phase - (size() - 1) : 1;
    memory_fence();
    const std::uint32_t before = atomic_add(&state->arrivals, step, site);
    wait_until([&] { return ((atomic_load(&state->arrivals, site) ^ before) & phase) != 0; }, site);
  }
  detail::block_barrier(call);
}

}  // namespace lockstep::grid
