// From a run-time order to the code compiled for it.
#pragma once

#include <type_traits>

#include "basis/basis.hpp"

namespace lockstep::internal {

/// Calls `work(std::integral_constant<int, n>{})` for elements of n points a side.
template <int candidate = 2, class Work>
void dispatch_side(int n, const Work& work) {
  if (n == candidate) return work(std::integral_constant<int, candidate>{});
  if constexpr (candidate < max_side) dispatch_side<candidate + 1>(n, work);
}

}  // namespace lockstep::internal
