#include "mesh/map/element_image.hpp"

#include <lockstep/basis.hpp>
#include <lockstep/mesh/geometry.hpp>

#include "mesh/geometry/nodal_element.hpp"
#include "mesh/reading.hpp"
#include "mesh/refuse.hpp"

namespace lockstep {
namespace {

std::array<Point, 3> first_edges(const Corners& corners) {
  return {minus(corners[1], corners[0]), minus(corners[2], corners[0]),
          minus(corners[4], corners[0])};
}

/// The one that has the same edges at corner 0.
Corners parallelepiped(const Corners& corners) {
  const std::array<Point, 3> edges = first_edges(corners);
  Corners result = corners;
  result[3] = plus(corners[1], edges[1]);
  for (int k = 1; k < 4; ++k) result[k + 4] = plus(result[k], edges[2]);
  return result;
}

bool agree(const Corners& one, const Corners& other, const Point& noise) {
  for (int k = 0; k < 24; ++k) {
    if (std::abs(one[k / 3][k % 3] - other[k / 3][k % 3]) > noise[k % 3]) return false;
  }
  return true;
}

/// What a determinant's rounding is relative to, whatever the scale of each axis.
double size_of_terms(const std::array<Point, 3>& rows) {
  double size = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [a, b] = other_axes(axis);
    size += std::abs(rows[0][axis]) *
            (std::abs(rows[1][a] * rows[2][b]) + std::abs(rows[1][b] * rows[2][a]));
  }
  return size;
}

}  // namespace

ElementMapper::ElementMapper(const Mesh& mesh, int order, const std::array<PointFunction, 3>& map)
    : mesh_(mesh),
      map_(map),
      nodes_(lobatto_nodes(order)),
      tangents_(nodes_),
      values_(nodes_.size() * nodes_.size() * nodes_.size()),
      to_(values_.size()) {
  from_.fill(values_);
}

void ElementMapper::evaluate() {
  element_points(mesh_, element_, nodes_, from_[0], from_[1], from_[2]);
  for (int axis = 0; axis < 3; ++axis) {
    map_[axis](from_[0], from_[1], from_[2], values_);
    for (std::size_t point = 0; point < to_.size(); ++point) {
      const double value = to_[point][axis] = values_[point];
      if (is_usable_coordinate(value)) continue;
      refuse(mesh_, "the map's {} is {} at {}, in {}", "xyz"[axis],
             std::isfinite(value) ? "too large" : "not finite", describe(original(point)),
             element_name(mesh_, element_));
    }
  }
}

/// Takes rounding out of a 2-D mesh's layer, and refuses anything more.
void ElementMapper::keep_layer(const Point& noise) {
  const std::size_t plane = nodes_.size() * nodes_.size();
  for (std::size_t point = 0; point < to_.size(); ++point) {
    const Point& base = to_[point % plane];
    const Point wanted{base[0], base[1], interpolate(0.0, 1.0, nodes_[point / plane])};
    for (int axis = 0; axis < 3; ++axis) {
      const double off = to_[point][axis] - (axis == 2 ? from_[2][point] : wanted[axis]);
      if (std::abs(off) <= (axis == 2 ? 1e-14 : noise[axis])) continue;
      refuse(mesh_,
             "the mesh is 2-D, but the map's {} at {}; give z as the third formula, and leave it "
             "out of the other two",
             axis == 2 ? "z is not z" : fmt::format("{} depends on z", "xy"[axis]),
             describe(original(point)));
    }
    to_[point] = wanted;
  }
}

/// An image near the origin can be the difference of large numbers, so the rounding of the original
/// points counts too, as the map magnifies it.
Point ElementMapper::rounding_of_image(const Corners& image) const {
  const std::array<Point, 3> after = first_edges(image);
  const double shortest = std::min({length(after[0]), length(after[1]), length(after[2])});
  // The second term allows for what cancels inside the map, where it cannot be seen.
  const double own = 8 * rounding_noise(image) + 1e-12 * shortest;
  Point noise{own, own, own};
  if (classify(mesh_, element_) == Shape::curved) return noise;

  const Corners& corners = mesh_.corners[element_];
  const std::array<Point, 3> before = first_edges(corners);
  const double volume = determinant(before);
  if (volume == 0) return noise;
  const Point given = nodal_noise(find_nodal(mesh_, element_), corners);
  for (int from = 0; from < mesh_.dimension; ++from) {
    Point slope{};
    for (int k = 0; k < 3; ++k) {
      const double weight = cross(before[(k + 1) % 3], before[(k + 2) % 3])[from] / volume;
      slope = plus(slope, scaled(weight, after[k]));
    }
    for (int to = 0; to < 3; ++to) noise[to] += 4 * std::abs(slope[to]) * given[from];
  }
  return noise;
}

/// Corners would mislead where an element is bent through more than half a turn.
bool ElementMapper::is_left_handed(bool is_affine) {
  constexpr double noise = 1e-12;
  const std::span<double> jacobians = std::span(values_).first(is_affine ? 1 : values_.size());
  double sum = 0;
  for (int point = 0; point < std::ssize(jacobians); ++point) {
    const std::array<Point, 3> along = tangents_.at(to_, point);
    const double jacobian = determinant(along);
    jacobians[point] = std::abs(jacobian) > noise * size_of_terms(along) ? jacobian : 0;
    sum += jacobians[point];
  }
  const bool is_left = sum < 0;
  for (double& jacobian : jacobians) jacobian = is_left ? -jacobian : jacobian;
  const auto [low, high] = std::ranges::minmax_element(jacobians);
  if (*low > noise * *high) return is_left;

  const auto point = low - jacobians.begin();
  const bool folds = *low < -noise * *high;
  refuse(mesh_, "the map {} {}: the Jacobian {} at {}, the image of {}; {}",
         folds ? "tangles" : "collapses", element_name(mesh_, element_),
         folds ? "changes sign" : "is zero", describe(to_[point]), describe(original(point)),
         folds ? "give a map that is one-to-one, or use more elements or a higher order"
               : "give a map whose derivative is nowhere singular");
}

ElementImage ElementMapper::image_of(std::int64_t element) {
  element_ = element;
  evaluate();
  const NodalElement nodal{nodes_, to_};
  const Point noise = rounding_of_image(nodal_corners(nodal));
  if (mesh_.dimension == 2) keep_layer(noise);

  ElementImage image{nodal_corners(nodal)};
  const bool is_straight = is_trilinear(nodal, image.corners, noise);
  const Corners affine = parallelepiped(image.corners);
  const bool is_affine = is_straight && agree(image.corners, affine, noise);
  image.is_left_handed = is_left_handed(is_affine);
  if (!is_straight) image.points = to_;
  // Corners keep the bits that their neighbours have, unless `classify` would then miss the shape.
  const double seen = rounding_noise(image.corners);
  if (is_affine && !agree(image.corners, affine, {seen, seen, seen})) image.corners = affine;
  return image;
}

}  // namespace lockstep
