#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <lockstep/mesh/topology.hpp>

namespace lockstep {

/// For each vertex, the corners of elements that lie at it. That is all it takes to find the first
/// copy of an edge or face, with few and independent reads however the elements are ordered.
class Incidence {
 public:
  /// The corners at each of one element's vertices.
  class Star {
   public:
    // By vertex ids alone, without periodic pairs.
    PartLink first_corner(int corner) const;
    PartLink first_edge(int from, int to) const;
    PartLink first_face(int face) const;

   private:
    friend Incidence;
    /// Lists of 8 element + corner. They ascend, and every search ends at the element's own entry.
    std::array<const std::int32_t*, 8> lists_{};
  };

  /// Keeps a reference to the mesh. Throws InputError if its vertex ids are not valid.
  explicit Incidence(const Mesh& mesh);

  /// Fastest for one element after another.
  Star star(std::int64_t element) const;

 private:
  const Mesh& mesh_;
  std::vector<std::int32_t> starts_;
  std::vector<std::int32_t> entries_;
};

/// The face that is this part.
constexpr int face_of_part(int part) {
  return part == 12 ? 0 : part == 14 ? 1 : part == 10 ? 2 : part == 16 ? 3 : part == 4 ? 4 : 5;
}

}  // namespace lockstep
