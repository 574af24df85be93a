// A polynomial map of the cube [-1, 1]^3, as a sum of products of Legendre polynomials. None of
// them exceeds 1 there, so the coefficients bound the image between any points, and closely.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "mesh/points.hpp"

namespace lockstep::internal {

/// The derivatives of a map along r, s and t.
using MapTangents = std::array<Point, 3>;

struct LegendreMap {
  struct Value {
    Point position;
    MapTangents tangents;
  };

  std::array<int, 3> sides{};  ///< The degree along each axis plus one; at least 2.
  std::vector<Point> terms;    ///< r fastest.

  Point& term(const std::array<int, 3>& degree) {
    return terms[degree[0] + sides[0] * (degree[1] + sides[1] * degree[2])];
  }
  const Point& centre() const { return terms[0]; }
  MapTangents linear_part() const {
    return {terms[1], terms[sides[0]], terms[sides[0] * sides[1]]};
  }

  Value at(const Point& reference) const;

  /// No point of the image is further than this from `centre` along x, y and z.
  Point extents() const;
  /// The same along any unit vector.
  double extent(const Point& direction) const;
  /// A bound on how far each tangent strays from that of the linear part.
  Point bends() const;

  /// The lower or upper half along an axis, as a map of the whole cube.
  LegendreMap half(int axis, bool upper) const;
};

/// From values at `side` Gauss-Lobatto points to coefficients: [l * side + i] is what point i adds
/// to degree l.
std::span<const double> legendre_transform(int side);

/// Turns a map's `terms` from values at the Gauss-Lobatto points into coefficients.
void transform_to_legendre(LegendreMap& map, std::vector<Point>& scratch);

}  // namespace lockstep::internal
