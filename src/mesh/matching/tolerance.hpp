// When two positions count as one.
#pragma once

#include <cstdint>

#include "mesh/points.hpp"

namespace lockstep {

/// As a fraction of the nearest edge's length: far above rounding, far below any real gap.
inline constexpr double relative_tolerance = 0.01;

/// Rounding, as a fraction of the coordinates: older mesh generators pass them on as short text.
inline constexpr double six_digits = 1e-5;

/// The largest absolute coordinate of some points. The z of a 2-D mesh does not count.
double magnitude_of(const Mesh& mesh, std::span<const Point> points);

/// How far a copy of an element's corner may lie from it: a hundredth of the shortest edge there.
/// Beside thin layers that is less than the rounding of single-precision coordinates, so such
/// rounding is allowed too, as long as it is small against each edge in that edge's own direction.
class CornerTolerance {
 public:
  /// `magnitude` is that of the coordinates which were rounded.
  CornerTolerance(const Mesh& mesh, std::int64_t element, int corner, double magnitude);

  bool allows(const Point& offset) const;
  /// Whether it is at most that fraction of each edge, in the edge's own direction.
  bool is_within(double fraction_of_edge, const Point& offset) const;
  /// No longer offset is allowed.
  double reach() const { return reach_; }

 private:
  std::array<Point, 3> edges_{};
  double in_any_direction_ = 0;
  double reach_ = 0;
};

}  // namespace lockstep
