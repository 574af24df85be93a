// From a run-time backend or order to the code compiled for it.
#pragma once

#include <type_traits>
#include <utility>

#include <lockstep/execution.hpp>
#include <lockstep/space.hpp>

namespace lockstep::internal {

// Every kernel has one overload for each of these, in the folders reference/, simd/ and gpu/.
struct OnReference : Execution {};
struct OnSimd : Execution {};
struct OnEmulator : Execution {};
struct OnCuda : Execution {};

/// Calls `work` with the one of the four types above that a resolved `execution` names.
template <class Work>
void dispatch(const Execution& execution, const Work& work) {
  if (execution.backend == Backend::reference) return work(OnReference{execution});
  if (execution.backend == Backend::emulate) return work(OnEmulator{execution});
#if LOCKSTEP_HAS_CUDA
  if (execution.backend == Backend::cuda) return work(OnCuda{execution});
#endif
  work(OnSimd{execution});
}

inline constexpr int max_side = max_order + 1;

/// Calls `work(std::integral_constant<int, n>{})` for elements of n points a side.
template <int candidate = 2, class Work>
void dispatch_side(int n, const Work& work) {
  if (n == candidate) return work(std::integral_constant<int, candidate>{});
  if constexpr (candidate < max_side) dispatch_side<candidate + 1>(n, work);
}

}  // namespace lockstep::internal
