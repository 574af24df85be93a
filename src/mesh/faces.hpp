// Elements' faces: their corners, and which of them have the same vertices.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "mesh/disjoint_sets.hpp"
#include "mesh/points.hpp"

namespace lockstep {

/// Each face's corners of the element, with u fastest. Quads below are in the same order.
inline constexpr auto corners_of_face = [] {
  std::array<std::array<int, 4>, 6> table{};
  for (int face = 0; face < 6; ++face) {
    for (int k = 0; k < 4; ++k) table[face][k] = part_corners(face_part(face)).corners[k];
  }
  return table;
}();

/// The part that has these two as opposite corners: for the ends of an edge, that edge.
inline int part_between(int corner, int opposite) {
  static constexpr std::array<std::uint8_t, 8> half_part{0, 1, 3, 4, 9, 10, 12, 13};
  return half_part[corner] + half_part[opposite];
}

using Quad = std::array<Point, 4>;
using QuadIds = std::array<std::int32_t, 4>;

template <class Value>
std::array<Value, 4> on_face(const std::array<Value, 8>& values, int face) {
  const auto& at = corners_of_face[face];
  return {values[at[0]], values[at[1]], values[at[2]], values[at[3]]};
}

/// A face's nine among the middles of an element's 27 parts, with u fastest.
inline std::array<Point, 9> on_face(std::span<const Point> parts, int face) {
  constexpr std::array stride{1, 3, 9};
  const auto [u_axis, v_axis] = other_axes(face / 2);
  std::array<Point, 9> points{};
  for (int p = 0; p < 9; ++p) {
    points[p] =
        parts[face_part(face) + (p % 3 - 1) * stride[u_axis] + (p / 3 - 1) * stride[v_axis]];
  }
  return points;
}

/// The weights at `q` of values at -1, 0 and 1, for their parabola or for its slope.
inline Point quadratic_weights(double q, bool slope) {
  return slope ? Point{q - 0.5, -2 * q, q + 0.5}
               : Point{q * (q - 1) / 2, 1 - q * q, q * (q + 1) / 2};
}

/// Whether the pair is the bottom and top of the layer that stands for a 2-D mesh.
inline bool closes_layer(const Mesh& mesh, const PeriodicPair& pair) {
  return mesh.dimension == 2 && pair.face.face >= 4;
}

inline Quad face_corners(const Mesh& mesh, ElementFace face) {
  return on_face(mesh.corners[face.element], face.face);
}

/// The partner's corners, each at the index of the face's corner on which it lies.
inline Quad counterparts_of(const Mesh& mesh, const PeriodicPair& pair) {
  const Quad partner = face_corners(mesh, pair.partner);
  Quad theirs{};
  for (int k = 0; k < 4; ++k) theirs[k] = partner[orient_corner(pair.orientation, k)];
  return theirs;
}

inline QuadIds face_vertices(const Mesh& mesh, ElementFace face) {
  return on_face(mesh.vertices[face.element], face.face);
}

inline Point centre_of(const Quad& quad) {
  return scaled(0.25, plus(plus(quad[0], quad[1]), plus(quad[2], quad[3])));
}

/// From a face as the mesh has it to the face as its file has it, and back.
inline ElementFace unmirrored(const Mesh& mesh, ElementFace face) {
  if (face.face < 2 && std::ranges::binary_search(mesh.mirrored_elements, face.element))
    face.face ^= 1;
  return face;
}

/// The same for all copies of a face.
QuadIds sorted(QuadIds ids);

/// The orientation that sends corners 0 and 1 of a face to `image0` and `image1`.
constexpr Orientation orientation_from_images(int image0, int image1) {
  const bool swaps = (image0 ^ image1) == 2;
  return swaps ? 4 | orient_corner(4, image0) : image0;
}

constexpr bool reflects(Orientation orientation) { return std::popcount(orientation) % 2 == 1; }

/// The orientation under which two faces have the same vertices.
inline std::optional<Orientation> align(const QuadIds& ours, const QuadIds& theirs) {
  const auto image = [&](int k) {
    return static_cast<int>(std::ranges::find(theirs, ours[k]) - theirs.begin()) & 3;
  };
  const Orientation orientation = orientation_from_images(image(0), image(1));
  for (int k = 0; k < 4; ++k) {
    if (ours[k] != theirs[orient_corner(orientation, k)]) return std::nullopt;
  }
  return orientation;
}

/// A normal that points out of the element, whatever its handedness.
Point outward_normal(const Mesh& mesh, ElementFace face);

/// Whether laying the faces on one another in this way puts their elements on opposite sides.
bool lie_back_to_back(const Mesh& mesh, const PeriodicPair& pair);

/// One more than the highest vertex id.
std::int32_t count_vertex_ids(const Mesh& mesh);

/// The vertex ids, with each one on a face of `pairs` joined to its counterpart.
DisjointSets vertices_joined_by(const Mesh& mesh, std::span<const PeriodicPair> pairs);

/// The faces that have no second copy and are not in a periodic pair, in ascending order.
std::vector<ElementFace> outer_faces(const Mesh& mesh);

/// Finds the other copy of a face that two elements share by vertex ids. Periodic pairs do not
/// count.
class FacesAcross {
 public:
  explicit FacesAcross(const Mesh& mesh);

  std::optional<ElementFace> operator()(ElementFace face) const;

 private:
  std::vector<std::int32_t> others_;  ///< As 6 element + face, or -1.
};

/// The faces whose mark, at 6 element + face, is not set. Of a share, only those on the surface.
std::vector<ElementFace> faces_without(const Mesh& mesh, const std::vector<bool>& marks);

}  // namespace lockstep
