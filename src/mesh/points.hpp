// Small arithmetic on points and on an element's corners.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <lockstep/mesh/mesh.hpp>

namespace lockstep {

using Corners = std::array<Point, 8>;
/// Where to put x, y and z.
using Coordinates = std::array<double*, 3>;

inline Point plus(const Point& a, const Point& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
inline Point minus(const Point& a, const Point& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
inline Point scaled(double factor, const Point& a) {
  return {factor * a[0], factor * a[1], factor * a[2]};
}
inline double inner(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
inline double length(const Point& a) { return std::sqrt(inner(a, a)); }
inline double distance(const Point& a, const Point& b) { return length(minus(a, b)); }
inline Point unit(const Point& a) { return scaled(1 / length(a), a); }

/// The multiples of the three `axes` that add up to `vector`.
inline Point components_along(const std::array<Point, 3>& axes, const Point& vector) {
  Point parts{};
  for (int axis = 0; axis < 3; ++axis) {
    const Point across = cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
    parts[axis] = inner(vector, across) / inner(axes[axis], across);
  }
  return parts;
}

inline bool is_finite(const Point& a) {
  return std::isfinite(a[0]) && std::isfinite(a[1]) && std::isfinite(a[2]);
}

/// The two reference axes besides `axis`, ascending.
constexpr std::array<int, 2> other_axes(int axis) { return {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2}; }

/// From `low` at q = -1 to `high` at q = 1. Starting at the nearer end makes it exact at both, and
/// everywhere if they are equal, so points of a flat wall stay on it.
inline double interpolate(double low, double high, double q) {
  return q <= 0 ? low + 0.5 * (1 + q) * (high - low) : high - 0.5 * (1 - q) * (high - low);
}

inline Point interpolate(const Point& low, const Point& high, double q) {
  return {interpolate(low[0], high[0], q), interpolate(low[1], high[1], q),
          interpolate(low[2], high[2], q)};
}

/// The image of `at`, which is (r, s, t), under the map through the corners.
inline Point trilinear_point(const Corners& corners, const Point& at) {
  const auto along_t = [&](int k) { return interpolate(corners[k], corners[k + 4], at[2]); };
  return interpolate(interpolate(along_t(0), along_t(2), at[1]),
                     interpolate(along_t(1), along_t(3), at[1]), at[0]);
}

/// A length that rounding the element's coordinates a few times can account for.
inline double rounding_noise(const Corners& corners) {
  double largest = 0;
  for (const Point& corner : corners) {
    // The z = 1 of a 2-D mesh's layer is exact, and says nothing of the mesh's unit.
    const double z = corners[0][2] == 0 && corner[2] == 1 ? 0 : corner[2];
    largest = std::max({largest, std::abs(corner[0]), std::abs(corner[1]), std::abs(z)});
  }
  return 4 * std::numeric_limits<double>::epsilon() * largest;
}

/// One element's records, from a list in ascending order of element.
template <class Record>
std::span<const Record> records_of(const std::vector<Record>& records, std::int64_t element) {
  const auto before = [](const Record& record, std::int64_t e) { return record.element < e; };
  const auto first = std::lower_bound(records.begin(), records.end(), element, before);
  auto last = first;
  while (last != records.end() && last->element == element) ++last;
  return {first, last};
}

}  // namespace lockstep
