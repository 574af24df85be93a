// The geometry of an element's faces. Their points are in ascending order.
#pragma once

#include <vector>

#include "space/space_data.hpp"

namespace lockstep::internal {

inline constexpr int faces_per_element = 6;

/// Where a face's point is in its element.
LOCKSTEP_DEVICE constexpr int point_on_face(int n, int face, int index) {
  const int stride = stride_along(face / 2, n);
  return index % stride + stride * (face % 2 * (n - 1) + n * (index / stride));
}

constexpr bool is_point_on_face(int n, int face, int point) {
  return point / stride_along(face / 2, n) % n == face % 2 * (n - 1);
}

std::vector<int> points_on_face(int n, int face);

// The geometry must be measured.

/// At a point of the element.
Point outward_normal(const ElementGeometry& geometry, int face, int point);
/// The quadrature weight times the surface Jacobian, at each point of the face.
std::vector<double> face_areas(const Basis& basis, const ElementGeometry& geometry, int face);

}  // namespace lockstep::internal
