// What a person wants to know about a mesh before solving on it.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include <lockstep/mesh/mesh.hpp>

namespace lockstep {

struct BoundingBox {
  Point low{};
  Point high{};
};

struct WorstElement {
  std::int64_t element = 0;
  /// The Jacobian over the lengths of its three tangents: 1 at right angles, 0 or less if tangled.
  double scaled_jacobian = 1;
  Point at{};  ///< Where it is least.
};

struct MeshSurvey {
  BoundingBox bounding_box;
  std::array<std::int64_t, 3> shape_counts{};  ///< Affine, trilinear and curved, as in `Shape`.
  WorstElement worst;                          ///< The first, if several are equally bad.
  double largest_aspect_ratio = 1;  ///< Longest over shortest tangent; z does not count in 2-D.
};

/// Looks at the corners of straight elements, and at the Gauss-Lobatto points of `order` in curved
/// ones. It does not refuse tangled elements. The result has the same bits on every machine.
MeshSurvey survey_mesh(const Mesh& mesh, int order);

/// For messages: "element 5", counted from 1, or "element 5 (tag 97)" where the file has tags.
std::string element_name(const Mesh& mesh, std::int64_t element);

}  // namespace lockstep
