// Moves values between two orders.
#pragma once

#include <cstdint>

#include "field/contraction.hpp"
#include "runtime/dispatch.hpp"
#include "runtime/number.hpp"
#include "space/layout.hpp"

namespace lockstep::internal {

/// Each element reads its points, applies `matrix` along each axis, and writes the result.
template <class From, class To>
struct Interpolation {
  struct Source {
    int n = 0;
    const From* values = nullptr;
    const Part* parts = nullptr;
    bool owned_only = false;  ///< Nodes that the element does not own count as 0.
  };
  struct Target {
    int n = 0;
    To* values = nullptr;
    const Part* parts = nullptr;
    To* copies = nullptr;  ///< If null, only a node's owner writes.
    /// If given, the owner adds to a node where this is not 0, and leaves the others.
    const std::uint32_t* add_where = nullptr;
  };

  std::int32_t elements = 0;
  Source from;
  /// `to.n` rows of `from.n`, in the host's memory.
  const double* matrix = nullptr;
  Target to;
  double scale = 1;  ///< Of the result.
};

/// The order is r, s, t towards more points, and t, s, r towards fewer.
LOCKSTEP_POINTWISE Sweep sweep_of(int step, int from, int to) {
  const int axis = to > from ? step : 2 - step;
  const int fine = to > from ? to : from;
  const int coarse = to > from ? from : to;
  if (axis == 0) return {1, coarse * coarse};
  return axis == 1 ? Sweep{fine, coarse} : Sweep{fine * fine, 1};
}

// Single precision is for the default order only, to or from the one below it in double.
template <class From, class To>
void interpolate(const OnReference& on, const Interpolation<From, To>& job);
template <class From, class To>
void interpolate(const OnSimd& on, const Interpolation<From, To>& job);
template <class From, class To>
void interpolate(const OnEmulator& on, const Interpolation<From, To>& job);
template <class From, class To>
void interpolate(const OnCuda& on, const Interpolation<From, To>& job);

}  // namespace lockstep::internal
