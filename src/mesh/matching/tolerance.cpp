#include "mesh/matching/tolerance.hpp"

namespace lockstep {

double magnitude_of(const Mesh& mesh, std::span<const Point> points) {
  double largest = 0;
  for (const Point& point : points) {
    const double z = mesh.dimension == 2 ? 0 : point[2];
    largest = std::max({largest, std::abs(point[0]), std::abs(point[1]), std::abs(z)});
  }
  return largest;
}

CornerTolerance::CornerTolerance(const Mesh& mesh, std::int64_t element, int corner,
                                 double magnitude) {
  const Corners& corners = mesh.corners[element];
  Point lengths{};
  for (int axis = 0; axis < 3; ++axis) {
    edges_[axis] = minus(corners[corner ^ 1 << axis], corners[corner]);
    lengths[axis] = length(edges_[axis]);
  }
  const double longest = std::max({lengths[0], lengths[1], mesh.dimension == 2 ? 0 : lengths[2]});
  in_any_direction_ = relative_tolerance * std::ranges::min(lengths);
  reach_ =
      std::max(in_any_direction_, std::min(six_digits * magnitude, relative_tolerance * longest));
}

bool CornerTolerance::allows(const Point& offset) const {
  constexpr double fraction_of_edge = 0.3;  // Below a half, so that the next layer is never nearer.
  const double size = length(offset);
  if (size <= in_any_direction_) return true;
  return size <= reach_ && is_within(fraction_of_edge, offset);
}

bool CornerTolerance::is_within(double fraction_of_edge, const Point& offset) const {
  for (int axis = 0; axis < 3; ++axis) {
    const Point across = cross(edges_[(axis + 1) % 3], edges_[(axis + 2) % 3]);
    if (std::abs(inner(offset, across)) >
        fraction_of_edge * std::abs(inner(edges_[axis], across))) {
      return false;
    }
  }
  return true;
}

}  // namespace lockstep
