// Votes among the existing lanes of a sub-group, or of each segment of it.
#pragma once

#include <cstdint>

#include <lockstep/coop/detail/instructions.hpp>

namespace lockstep {
namespace detail {

template <lane::Fill Lanes, class Width>
LOCKSTEP_DEVICE std::uint32_t segment_ballot(bool vote, Width width, const Call& call) {
  const int lanes = segment_width(width, call);
  const int first = lane::id() & -lanes;
  return (ballot_word<Lanes>(vote, call) >> first) & (all_lanes >> (lane::width - lanes));
}

}  // namespace detail

namespace lane {

/// Bit l is the vote of lane l of this lane's segment. Absent lanes give 0.
template <Fill Lanes = maybe_partial, class Width = int>
LOCKSTEP_DEVICE std::uint64_t ballot(bool vote, Width segment = width,
                                     CallSite site = CallSite::here()) {
  return detail::segment_ballot<Lanes>(vote, segment, {detail::Scope::lanes, "lane::ballot", site});
}

template <Fill Lanes = maybe_partial, class Width = int>
LOCKSTEP_DEVICE bool any(bool vote, Width segment = width, CallSite site = CallSite::here()) {
  const detail::Call call{detail::Scope::lanes, "lane::any", site};
  return detail::segment_ballot<Lanes>(vote, segment, call) != 0;
}

template <Fill Lanes = maybe_partial, class Width = int>
LOCKSTEP_DEVICE bool all(bool vote, Width segment = width, CallSite site = CallSite::here()) {
  const detail::Call call{detail::Scope::lanes, "lane::all", site};
  return detail::segment_ballot<Lanes>(!vote, segment, call) == 0;
}

}  // namespace lane
}  // namespace lockstep
