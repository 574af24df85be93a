// From a run-time backend to the code compiled for it.
#pragma once

#include <lockstep/execution.hpp>

namespace lockstep::internal {

// A kernel that is no generic pass has one overload for each of these.
struct OnReference : Execution {};
struct OnSimd : Execution {};
struct OnEmulator : Execution {};
struct OnCuda : Execution {};

/// Calls `work` with the one of the four types above that a resolved `execution` names.
template <class Work>
void dispatch(const Execution& execution, const Work& work) {
  const detail::CurrentGpu gpu(execution.gpu);
  if (execution.backend == Backend::reference) return work(OnReference{execution});
  if (execution.backend == Backend::emulate) return work(OnEmulator{execution});
#if LOCKSTEP_HAS_CUDA
  if (execution.backend == Backend::cuda) return work(OnCuda{execution});
#endif
  work(OnSimd{execution});
}

}  // namespace lockstep::internal
