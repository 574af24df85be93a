// Where an element's points lie in a node vector.
//
// Each node is stored once and belongs to the lowest element that touches it. An element's nodes
// are contiguous, those with the most copies first. An operator writes the owner's value of a node
// in place, and the other elements' values into an array of *copies*. There each owner has layers:
// layer 0 holds the second copy of all its nodes that have one, layer 1 the third, and so on. So no
// index is stored for any single point, and assembly reads every layer as a contiguous run.
#pragma once

#include <cstdint>

#include <lockstep/coop/config.hpp>
#include <lockstep/mesh/hexahedron.hpp>

namespace lockstep::internal {

/// 0 at the low end of an axis, 1 inside, 2 at the high end. A part is a + 3 b + 9 c in these.
LOCKSTEP_DEVICE constexpr int zone_of(int index, int n) { return (index > 0) + (index == n - 1); }

/// A part's point (u, v), counted along its free axes, is `start + u * along_u + v * along_v`
/// from the part's first node or copy.
struct Walk {
  int start;
  int along_u;
  int along_v;
};

/// One corner, edge, face or interior of an element.
class Part {
 public:
  static constexpr std::int64_t max_nodes = (std::int64_t{1} << 31) - 1;
  static constexpr std::int64_t max_copies = (std::int64_t{1} << 30) - 1;
  /// In place of a copy's position, for the part that owns its nodes.
  static constexpr std::int32_t no_copy = max_copies;

  Part() = default;
  /// `orientation` is that of PartLink.
  Part(std::uint32_t node, std::uint32_t copy, std::uint32_t orientation)
      : node_and_swap_(node << 1 | orientation >> 2),
        copy_and_flips_(copy << 2 | (orientation & 3)) {}

  LOCKSTEP_DEVICE std::int32_t node() const { return node_and_swap_ >> 1; }
  LOCKSTEP_DEVICE std::int32_t copy() const { return copy_and_flips_ >> 2; }
  LOCKSTEP_DEVICE bool owns() const { return copy() == no_copy; }

  /// `inner` is the number of points inside an edge, n - 2.
  LOCKSTEP_DEVICE Walk walk(int inner) const {
    const bool swap = (node_and_swap_ & 1) != 0;
    const bool flip_u = (copy_and_flips_ & 1) != 0;
    const bool flip_v = (copy_and_flips_ & 2) != 0;
    const int along_u = swap ? inner : 1;
    const int along_v = swap ? 1 : inner;
    return {(inner - 1) * ((flip_u ? along_u : 0) + (flip_v ? along_v : 0)),
            flip_u ? -along_u : along_u, flip_v ? -along_v : along_v};
  }

 private:
  alignas(8) std::uint32_t node_and_swap_;
  std::uint32_t copy_and_flips_;
};

/// The nodes that one element owns, and the layers of their copies.
struct alignas(16) Holding {
  /// Enough for a corner among eight elements; meshes with more continue in `deep_layers`.
  static constexpr int inline_layers = 7;

  std::int32_t first_node;
  std::int32_t first_copy;
  std::int32_t first_deep_layer;
  std::int32_t nodes;
  std::uint16_t layer_size[inline_layers];
  /// The size of the first deep layer, or 0.
  std::uint16_t deep_size;

  /// The size of any layer; 0 for the one after the last.
  int size_of_layer(int layer, const std::uint16_t* deep_layers) const {
    if (layer < inline_layers) return layer_size[layer];
    return deep_layers[first_deep_layer + layer - inline_layers];
  }
};

/// The layout as kernels see it, in the backend's memory.
struct LayoutView {
  std::int32_t elements;
  std::int32_t nodes;
  const Part* parts;
  const Holding* holdings;
  /// Runs of layer sizes, each closed by a 0.
  const std::uint16_t* deep_layers;
};

}  // namespace lockstep::internal
