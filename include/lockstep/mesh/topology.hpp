// Which corners, edges and faces of different elements are the same.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <lockstep/mesh/mesh.hpp>

namespace lockstep {

/// Names the first copy of a corner, edge or face: that of the lowest element, then lowest part.
struct PartLink {
  std::int32_t element = 0;
  std::uint8_t part = 0;
  Orientation orientation = 0;  ///< From the copy that was asked about to the first.

  friend bool operator==(const PartLink&, const PartLink&) = default;
};

/// An outer face that is not periodic.
using BoundaryFace = ElementFace;

class Topology {
 public:
  /// Takes time linear in the number of elements. Throws InputError if they do not fit together.
  explicit Topology(const Mesh& mesh);

  /// Periodic joins are included, so both copies may lie in one element. A first copy, and every
  /// interior, links to itself with orientation 0.
  PartLink link(std::int64_t element, int part) const {
    return links_[element * parts_per_element + part];
  }

  /// In ascending order of element, then face.
  std::span<const BoundaryFace> boundary() const { return boundary_; }

 private:
  std::vector<PartLink> links_;
  std::vector<BoundaryFace> boundary_;
};

}  // namespace lockstep
