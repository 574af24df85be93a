// Where an element's points lie in a node vector.
//
// Each node is stored once and belongs to the lowest element that touches it. An element's nodes
// are contiguous, those with the most copies first. An operator writes the owner's value of a node
// in place, and the other elements' values into an array of *copies*. There each owner has layers:
// layer 0 holds the second copy of all its nodes that have one, layer 1 the third, and so on. So no
// index is stored for any single point, and assembly reads every layer as a contiguous run.
//
// On several ranks, each keeps every node that its elements touch, with a place for every copy. The
// nodes that another rank's element owns are *ghosts*, in further ranges after the elements' own.
// An exchange fills the places of remote copies, so all ranks add the same values in the same
// order.
#pragma once

#include <cstdint>

#include <lockstep/coop/config.hpp>
#include <lockstep/detail/node_ranges.hpp>
#include <lockstep/mesh/hexahedron.hpp>

namespace lockstep::internal {

/// From a point of an element to the next one.
LOCKSTEP_DEVICE constexpr int stride_along(int axis, int n) {
  return axis == 0 ? 1 : axis == 1 ? n : n * n;
}

/// 0 at the low end of an axis, 1 inside, 2 at the high end. A part is a + 3 b + 9 c in these.
LOCKSTEP_DEVICE constexpr int zone_of(int index, int n) { return (index > 0) + (index == n - 1); }

constexpr int part_of_point(int point, int n) {
  return zone_of(point % n, n) + 3 * zone_of(point / n % n, n) + 9 * zone_of(point / (n * n), n);
}

constexpr bool is_on_face(int part, int face) {
  return part / (face < 2 ? 1 : face < 4 ? 3 : 9) % 3 == face % 2 * 2;
}

/// A part's point (u, v), counted along its free axes, is `u * along_u + v * along_v` from its
/// point (0, 0).
struct Walk {
  int along_u;
  int along_v;
};

/// One corner, edge, face or interior of an element: where its point (0, 0) is among the nodes and
/// among the copies, and how the others follow.
class Part {
 public:
  static constexpr std::int64_t max_nodes = (std::int64_t{1} << 31) - 1;
  static constexpr std::int64_t max_copies = (std::int64_t{1} << 29) - 1;

  Part() = default;
  /// A part that owns its nodes.
  LOCKSTEP_DEVICE explicit Part(std::int32_t node) : node_(node), copy_and_orientation_(owner) {}
  Part(std::int32_t node, std::uint32_t copy, Orientation orientation)
      : node_(node), copy_and_orientation_(copy << 3 | orientation) {}

  LOCKSTEP_DEVICE std::int32_t node() const { return node_; }
  LOCKSTEP_DEVICE std::int32_t copy() const { return copy_and_orientation_ >> 3; }
  LOCKSTEP_DEVICE bool owns() const { return copy_and_orientation_ == owner; }

  /// `inner` is the number of points inside an edge, n - 2.
  LOCKSTEP_DEVICE Walk walk(int inner) const {
    const bool swap = (copy_and_orientation_ & 4) != 0;
    const int along_u = swap ? inner : 1;
    const int along_v = swap ? 1 : inner;
    return {(copy_and_orientation_ & 1) != 0 ? -along_u : along_u,
            (copy_and_orientation_ & 2) != 0 ? -along_v : along_v};
  }

 private:
  static constexpr std::uint32_t owner = max_copies << 3;

  alignas(8) std::int32_t node_;
  std::uint32_t copy_and_orientation_;
};

using detail::NodeRange;

/// The layout as kernels see it, in the backend's memory.
struct LayoutView : detail::NodeRanges {
  const Part* parts;
};

}  // namespace lockstep::internal
