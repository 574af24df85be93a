// Wherever bodies overlap, the surface of one is inside the other. So a few probes just under each
// outer face are looked for in all other elements.
#include "mesh/checks/overlaps.hpp"

#include <optional>
#include <utility>

#include <lockstep/coop/float_mode.hpp>
#include <lockstep/mesh/geometry.hpp>

#include "mesh/box_tree.hpp"
#include "mesh/faces.hpp"
#include "mesh/matching/tolerance.hpp"
#include "mesh/refuse.hpp"

namespace lockstep {
namespace {

/// An element's points at the tensor product of three nodes.
std::array<Point, 27> points_at(const Mesh& mesh, std::int64_t element, const Point& nodes) {
  std::array<std::array<double, 27>, 3> xyz{};
  element_points(mesh, element, nodes, xyz[0], xyz[1], xyz[2]);
  std::array<Point, 27> points{};
  for (int p = 0; p < 27; ++p) points[p] = {xyz[0][p], xyz[1][p], xyz[2][p]};
  return points;
}

/// Tells which points lie in an element.
class Interior {
 public:
  Interior(const Mesh& mesh, std::int64_t element)
      : mesh_(mesh),
        element_(element),
        points_(points_at(mesh, element, {-1, 0, 1})),
        centre_(points_[interior_part]) {
    for (Point& point : points_) point = minus(point, centre_);
    central_ = tangents_at({});
    for (const Point& point : points_) {
      const Point at = components_along(central_, point);
      slabs_ = enclose(slabs_, {at, at});
    }
  }

  bool holds(const Point& point) const {
    const Point target = minus(point, centre_);
    // Slabs along the element's own axes fit a slanted, thin element far better than a box does.
    if (!lockstep::holds(slabs_, components_along(central_, target))) return false;
    Point at{};
    const auto roughly = [&] { return triquadratic(points_, at); };
    const auto exactly = [&] { return minus(points_at(mesh_, element_, at)[0 + 3 + 18], centre_); };
    return converges(at, target, roughly) && reach(at) < 1.2 && converges(at, target, exactly) &&
           reach(at) <= 1;
  }

 private:
  using Tangents = std::array<Point, 3>;

  static double reach(const Point& at) {
    return std::max({std::abs(at[0]), std::abs(at[1]), std::abs(at[2])});
  }

  /// The value, or with `slope` = 0, 1 or 2 the derivative along that axis.
  static Point triquadratic(const std::array<Point, 27>& points, const Point& at, int slope = -1) {
    std::array<Point, 3> along{};
    for (int axis = 0; axis < 3; ++axis) along[axis] = quadratic_weights(at[axis], axis == slope);
    Point sum{};
    for (int p = 0; p < 27; ++p) {
      sum = plus(sum, scaled(along[0][p % 3] * along[1][p / 3 % 3] * along[2][p / 9], points[p]));
    }
    return sum;
  }

  Tangents tangents_at(const Point& at) const {
    return {triquadratic(points_, at, 0), triquadratic(points_, at, 1),
            triquadratic(points_, at, 2)};
  }

  /// Newton's method, kept near the element, moves `at` until `position()` is the target.
  template <class Position>
  bool converges(Point& at, const Point& target, const Position& position) const {
    constexpr double close = 1e-3;
    for (int iteration = 0; iteration < 12; ++iteration) {
      const Point step = components_along(tangents_at(at), minus(target, position()));
      if (!is_finite(step)) return false;
      const Point before = at;
      for (int axis = 0; axis < 3; ++axis) at[axis] = std::clamp(at[axis] + step[axis], -1.3, 1.3);
      if (distance(at, before) < close) return length(step) < close;
    }
    return false;
  }

  const Mesh& mesh_;
  std::int64_t element_;
  std::array<Point, 27> points_;  ///< The middles of its parts, from the centre.
  Point centre_;
  Tangents central_{};
  BoundingBox slabs_;
};

using Probes = std::array<Point, 5>;

/// Under a face's centre and corners.
Probes probes_under(const Mesh& mesh, ElementFace face) {
  const double near_end = 1 - 2 * allowed_overlap(mesh, face.element);
  const auto points = points_at(mesh, face.element, {-near_end, 0, near_end});
  const std::array<Point, 9> under = on_face(std::span<const Point>(points), face.face);
  return {under[4], under[0], under[2], under[6], under[8]};
}

/// Neighbours may overlap by the tolerance with which they were joined.
bool are_neighbours(const Mesh& mesh, std::int64_t one, std::int64_t other) {
  const auto& ids = mesh.vertices[one];
  return std::ranges::find_first_of(ids, mesh.vertices[other]) != ids.end();
}

}  // namespace

double allowed_overlap(const Mesh& mesh, std::int64_t element) {
  const Corners& corners = mesh.corners[element];
  double thickness = std::numeric_limits<double>::infinity();
  for (int axis = 0; axis < mesh.dimension; ++axis) {
    thickness = std::min(thickness, distance(corners[0], corners[1 << axis]));
  }
  const double blur = 2 * std::numeric_limits<float>::epsilon() * magnitude_of(mesh, corners);
  return std::clamp(blur / thickness, relative_tolerance, 0.3);
}

void refuse_overlaps(const Mesh& mesh, std::span<const ElementFace> boundary) {
  const StrictFloatMode mode;
  std::vector<Probes> probes;
  std::vector<BoundingBox> places;
  probes.reserve(boundary.size());
  places.reserve(boundary.size());
  for (const ElementFace& face : boundary) {
    places.push_back(box_around(probes.emplace_back(probes_under(mesh, face))));
  }
  const BoxTree tree(places);

  for (std::int64_t element = 0; element < mesh.element_count(); ++element) {
    const BoundingBox box = box_around(mesh.corners[element]);
    std::optional<Interior> interior;
    std::optional<std::pair<std::int32_t, Point>> first;
    tree.for_each_around(box, [&](std::int32_t face) {
      if (first && first->first < face) return;
      if (are_neighbours(mesh, element, boundary[face].element)) return;
      const auto inside = std::ranges::find_if(probes[face], [&](const Point& point) {
        if (!holds(box, point)) return false;
        if (!interior) interior.emplace(mesh, element);
        return interior->holds(point);
      });
      if (inside != probes[face].end()) first.emplace(face, *inside);
    });
    if (!first) continue;
    refuse(
        mesh,
        "elements overlap at {}: {} is an outer face, but lies inside {}. Two bodies overlap, or "
        "the two sides of an interface do not match; remesh so that they share whole faces, in "
        "Gmsh with BooleanFragments or Coherence",
        describe(first->second), describe(mesh, boundary[first->first]),
        element_name(mesh, element));
  }
}

}  // namespace lockstep
