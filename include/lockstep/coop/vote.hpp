// Votes among the existing lanes of a sub-group, or of each segment of it.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include <lockstep/coop/detail/instructions.hpp>
#include <lockstep/coop/half.hpp>

namespace lockstep {
namespace detail {

/// The bits of this lane's segment, from a word with one for each lane.
LOCKSTEP_DEVICE std::uint32_t own_segment(std::uint32_t word, int lanes) {
  return (word >> (lane::id() & -lanes)) & (all_lanes >> (lane::width - lanes));
}

template <lane::Fill Lanes, class Width>
LOCKSTEP_DEVICE std::uint32_t segment_ballot(bool vote, Width width, const Call& call) {
  const int lanes = segment_width(width, call);
  return own_segment(ballot_word<Lanes>(vote, call), lanes);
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

/// A ballot of the lanes whose value has the same bits as this lane's.
template <Fill Lanes = maybe_partial, class T, class Width = int>
LOCKSTEP_DEVICE std::uint64_t match_any(T value, Width segment = width,
                                        CallSite site = CallSite::here()) {
  static_assert(sizeof(T) <= 8 && (Float<T> || std::has_unique_object_representations_v<T>),
                "match_any compares bits, so it takes up to 8 bytes without padding");
  const detail::Call call{detail::Scope::lanes, "lane::match_any", site, detail::type_names<T>()};
  const int lanes = detail::segment_width(segment, call);
  std::conditional_t<sizeof(T) <= 4, unsigned, unsigned long long> key = 0;
  memcpy(&key, &value, sizeof(T));
  return detail::own_segment(detail::match_word<Lanes>(key, call), lanes);
}

}  // namespace lane
}  // namespace lockstep
