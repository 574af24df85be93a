// Moves values between the lanes of a sub-group. Every existing lane must make the call. A width
// cuts the sub-group into segments. A lane whose source does not exist gets its own value.
#pragma once

#include <type_traits>

#include <lockstep/coop/detail/instructions.hpp>
#include <lockstep/coop/half.hpp>

namespace lockstep {

/// Whether collectives can move a T. Specialise it for a type that is safe to copy byte by byte
/// although it has a copy constructor of its own.
template <class T>
inline constexpr bool is_shuffleable =
    (std::is_trivially_copyable_v<T> && !std::is_array_v<T>) || std::is_same_v<T, __half2> ||
    std::is_same_v<T, __nv_bfloat162>;

namespace detail {

template <class T>
LOCKSTEP_DEVICE void require_shuffleable() {
  static_assert(is_shuffleable<T>,
                "collectives move values as bytes, so the type must be trivially copyable "
                "(and an array must be wrapped in a struct)");
}

/// The hardware keeps five bits of an offset, so one outside the segment must become 0 first.
template <class Offset>
LOCKSTEP_DEVICE int offset_or_zero(Offset offset, int width) {
  const int low_bits = static_cast<int>(offset & 31);
  return offset == (offset & 31) && low_bits < width ? low_bits : 0;
}

template <Shuffle Mode, lane::Fill Lanes, class T>
LOCKSTEP_DEVICE T shuffle_or_keep(const T& value, int operand, int width, const Call& call) {
  require_shuffleable<T>();
  const T moved = shuffle_words<Mode, Lanes>(value, operand, width, call);
  if constexpr (Lanes == lane::full || Mode == Shuffle::up) {
    return moved;
  } else {
    return source_lane<Mode>(operand, width) < lane::subgroup_size() ? moved : value;
  }
}

template <Shuffle Mode, lane::Fill Lanes, class T, class Offset, class Width>
LOCKSTEP_DEVICE T shuffle_by(const T& value, Offset offset, Width width, const Call& call) {
  const int segment = segment_width(width, call);
  return shuffle_or_keep<Mode, Lanes>(value, offset_or_zero(offset, segment), segment, call);
}

}  // namespace detail

namespace lane {

/// The value of lane `source` modulo the width, counted within this lane's segment.
template <Fill Lanes = maybe_partial, class T, class Source, class Width = int>
LOCKSTEP_DEVICE T shuffle(const T& value, Source source, Width segment = width,
                          CallSite site = CallSite::here()) {
  const detail::Call call{detail::Scope::lanes, "lane::shuffle", site, detail::type_names<T>()};
  const int lanes = detail::segment_width(segment, call);
  const int position = static_cast<int>(source & 31) & (lanes - 1);
  return detail::shuffle_or_keep<detail::Shuffle::index, Lanes>(value, position, lanes, call);
}

/// The value of the lane `offset` higher, or this lane's if that is outside the segment.
template <Fill Lanes = maybe_partial, class T, class Offset, class Width = int>
LOCKSTEP_DEVICE T shuffle_down(const T& value, Offset offset, Width segment = width,
                               CallSite site = CallSite::here()) {
  const detail::Call call{detail::Scope::lanes, "lane::shuffle_down", site,
                          detail::type_names<T>()};
  return detail::shuffle_by<detail::Shuffle::down, Lanes>(value, offset, segment, call);
}

/// The value of the lane `offset` lower, or this lane's if that is outside the segment.
template <Fill Lanes = maybe_partial, class T, class Offset, class Width = int>
LOCKSTEP_DEVICE T shuffle_up(const T& value, Offset offset, Width segment = width,
                             CallSite site = CallSite::here()) {
  const detail::Call call{detail::Scope::lanes, "lane::shuffle_up", site, detail::type_names<T>()};
  return detail::shuffle_by<detail::Shuffle::up, Lanes>(value, offset, segment, call);
}

/// The value of lane `id() ^ mask`, or this lane's if the mask is not below the width.
template <Fill Lanes = maybe_partial, class T, class Mask, class Width = int>
LOCKSTEP_DEVICE T shuffle_xor(const T& value, Mask mask, Width segment = width,
                              CallSite site = CallSite::here()) {
  const detail::Call call{detail::Scope::lanes, "lane::shuffle_xor", site, detail::type_names<T>()};
  return detail::shuffle_by<detail::Shuffle::exchange, Lanes>(value, mask, segment, call);
}

}  // namespace lane
}  // namespace lockstep
