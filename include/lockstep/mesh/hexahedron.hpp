// How the corners, faces and parts of the reference element [-1, 1]^3 are numbered.
//
//   corner  0..7    bit 0 is set at r = +1, bit 1 at s = +1, bit 2 at t = +1
//   face    0..5    r-, r+, s-, s+, t-, t+
//   part    0..26   a + 3 b + 9 c, where a, b, c along r, s, t are 0 (low end), 1 (inside) or
//                   2 (high end): the 8 corners, 12 edges, 6 faces and the interior
#pragma once

#include <array>
#include <cstdint>

namespace lockstep {

inline constexpr int parts_per_element = 27;
inline constexpr int interior_part = 13;

/// The part that is the inside of `face`.
constexpr int face_part(int face) {
  constexpr std::array parts{12, 14, 10, 16, 4, 22};
  return parts[face];
}

/// The 1, 2, 4 or 8 corners of the element that bound a part, in ascending order.
struct PartCorners {
  int count = 0;
  std::array<int, 8> corners{};
};

constexpr PartCorners part_corners(int part) {
  PartCorners result{.count = 1};
  for (int axis = 0; axis < 3; ++axis, part /= 3) {
    const int place = part % 3;
    for (int k = 0; k < result.count; ++k) {
      if (place == 1) result.corners[result.count + k] = result.corners[k] | 1 << axis;
      if (place == 2) result.corners[k] |= 1 << axis;
    }
    if (place == 1) result.count *= 2;
  }
  return result;
}

/// Maps indices on one copy of an edge or face to those on another. With (u, v) the indices along
/// the part's free axes in ascending axis order (an edge has only u): reverse u if bit 0 is set,
/// reverse v if bit 1 is set, and then swap the two if bit 2 is set.
using Orientation = std::uint8_t;

/// Applies `orientation` to (u, v), which both run from 0 to `count` - 1.
constexpr std::array<int, 2> orient(Orientation orientation, int u, int v, int count) {
  if ((orientation & 1) != 0) u = count - 1 - u;
  if ((orientation & 2) != 0) v = count - 1 - v;
  return (orientation & 4) != 0 ? std::array{v, u} : std::array{u, v};
}

/// Where the `k`-th of an edge's or face's `part_corners` is among those of the other copy.
constexpr int orient_corner(Orientation orientation, int k) {
  const auto mapped = orient(orientation, k & 1, k >> 1, 2);
  return mapped[0] + 2 * mapped[1];
}

}  // namespace lockstep
