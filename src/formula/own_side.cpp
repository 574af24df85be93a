#include "formula/own_side.hpp"

#include <algorithm>
#include <cmath>

#include "basis/polynomials.hpp"
#include "space/faces.hpp"

namespace lockstep::internal {
namespace {

/// A jump counts as on the face if it is within this part of the element's length, which covers
/// coordinates in single precision and circles that the mesh has as parabolas.
constexpr double step = 0x1p-11;
/// In steps: how closely a jump is located.
constexpr double resolution = 0x1p-30;
constexpr double rounding = 1e-13;

/// The data along a ray from a point into its element. Distances are in steps.
struct Ray {
  std::int64_t point;
  Point origin;
  Point direction;
  std::array<double, 4> at_step{};
  double trial = 0;
  /// The last distance known to be on the far side, and the first on the element's own.
  double outer = 0;
  double inner = 1;
  double at_outer = 0;
  double at_inner = 0;

  double curvature() const { return (at_step[3] - at_step[2]) - (at_step[2] - at_step[1]); }
  /// The parabola through the values at 1, 2 and 3 steps.
  double own_side(double distance) const {
    return at_step[1] +
           (distance - 1) * (at_step[2] - at_step[1] + (distance - 2) * curvature() / 2);
  }
  double jump() const { return std::abs(at_step[0] - own_side(0)); }
  bool may_jump() const {
    // Where terms cancel, rounding is large beside the value, but not beside the slope.
    constexpr double least_part_of_a_step = 1e-6;
    return jump() > 4 * std::abs(curvature()) + rounding * std::abs(at_step[1]) +
                        least_part_of_a_step * std::abs(at_step[2] - at_step[1]);
  }
  /// The own side's value, carried back to the point itself, but not across zero.
  double at_origin() const {
    const double value = at_inner + (own_side(0) - own_side(inner));
    return (value < 0) == (at_inner < 0) ? value : 0.0;
  }
};

std::vector<double> try_rays(const std::vector<Ray>& rays, const OwnSide::Evaluate& evaluate) {
  std::vector<std::int64_t> points;
  std::array<std::vector<double>, 3> at;
  for (const Ray& ray : rays) {
    points.push_back(ray.point);
    for (int axis = 0; axis < 3; ++axis) {
      at[axis].push_back(ray.origin[axis] + ray.trial * ray.direction[axis]);
    }
  }
  std::vector<double> values(rays.size());
  if (!rays.empty()) evaluate(points, {at[0], at[1], at[2]}, values);
  return values;
}

/// Bisects each ray for the place where the data change sides. A jump stays whole in any interval,
/// and a steep slope does not.
void locate_jumps(std::vector<Ray> rays, std::span<double> values,
                  const OwnSide::Evaluate& evaluate) {
  for (Ray& ray : rays) {
    ray.at_outer = ray.at_step[0];
    ray.at_inner = ray.at_step[1];
    ray.trial = resolution;  // Most jumps are at the face itself.
  }
  while (!rays.empty()) {
    const std::vector<double> found = try_rays(rays, evaluate);
    for (std::size_t index = 0; index < rays.size(); ++index) {
      Ray& ray = rays[index];
      const bool is_own = std::abs(found[index] - ray.own_side(ray.trial)) < ray.jump() / 2;
      (is_own ? ray.inner : ray.outer) = ray.trial;
      (is_own ? ray.at_inner : ray.at_outer) = found[index];
      ray.trial = (ray.outer + ray.inner) / 2;
    }
    std::erase_if(rays, [&](const Ray& ray) {
      if (ray.inner - ray.outer > resolution) return false;
      if (std::abs(ray.at_inner - ray.at_outer) > 0.9 * ray.jump()) {
        values[ray.point] = ray.at_origin();
      }
      return true;
    });
  }
}

}  // namespace

OwnSide::OwnSide(std::span<const double> reference_points, int dimension)
    : n_(static_cast<int>(reference_points.size())),
      dimension_(dimension),
      longest_step_(std::min((reference_points[1] + 1) / 8, 0x1p-6)),
      to_end_(
          interpolation_matrix(reference_points.subspan(1, n_ - 2), reference_points.first(1))) {
  for (int l = 0; l < n_; ++l) slope_.push_back(lagrange(reference_points, l, -1).slope);
}

void OwnSide::take(const Positions& positions, std::span<double> values, int face,
                   const Evaluate& evaluate) const {
  std::vector<std::int64_t> suspects;
  for (std::int64_t first = 0; first < std::ssize(values); first += n_ * n_ * n_) {
    find_suspects(values.subspan(first, n_ * n_ * n_), first, face, suspects);
  }
  std::ranges::sort(suspects);
  suspects.erase(std::unique(suspects.begin(), suspects.end()), suspects.end());

  std::vector<Ray> rays;
  rays.reserve(suspects.size());
  for (const std::int64_t point : suspects) {
    rays.push_back({point,
                    {positions[0][point], positions[1][point], positions[2][point]},
                    step_inward(positions, point, face),
                    {values[point]}});
  }
  for (int steps = 1; steps <= 3; ++steps) {
    for (Ray& ray : rays) ray.trial = steps;
    const std::vector<double> found = try_rays(rays, evaluate);
    for (std::size_t index = 0; index < rays.size(); ++index)
      rays[index].at_step[steps] = found[index];
    std::erase_if(rays, [](const Ray& ray) { return ray.at_step[1] == ray.at_step[0]; });
  }
  std::erase_if(rays, [](const Ray& ray) { return !ray.may_jump(); });
  locate_jumps(std::move(rays), values, evaluate);
}

/// The ends of lines that their inner points do not predict.
void OwnSide::find_suspects(std::span<const double> values, std::int64_t first, int face,
                            std::vector<std::int64_t>& suspects) const {
  constexpr double least_jump = 1e-8;
  for (int axis = 0; axis < 3; ++axis) {
    if (face >= 0 && axis == face / 2) continue;
    const int stride = stride_along(axis, n_);
    for (int line = 0; line < n_ * n_; ++line) {
      const int start = line % stride + line / stride * stride * n_;
      if (face >= 0 && !is_point_on_face(n_, face, start)) continue;
      // The ends may belong to a far larger neighbour, so only inner points give the scale.
      double low = HUGE_VAL;
      double high = -HUGE_VAL;
      for (int l = 1; l + 1 < n_; ++l) {
        low = std::min(low, values[start + l * stride]);
        high = std::max(high, values[start + l * stride]);
      }
      const double noise = least_jump * (high - low) + rounding * std::max(high, -low);
      for (const int along : {stride, -stride}) {
        const int end = along > 0 ? start : start + (n_ - 1) * stride;
        double predicted = 0;
        for (int l = 1; l + 1 < n_; ++l) predicted += to_end_[l - 1] * values[end + l * along];
        if (n_ == 2 || std::abs(values[end] - predicted) > noise) suspects.push_back(first + end);
      }
    }
  }
}

/// Away from each face that the point is on. A coordinate that is constant along the way stays so.
Point OwnSide::step_inward(const Positions& positions, std::int64_t point, int face) const {
  Point lengths{};
  for (int axis = 0; axis < dimension_; ++axis) {
    const int stride = stride_along(axis, n_);
    const std::int64_t start = point - point / stride % n_ * stride;
    for (const std::span<const double> x : positions) {
      const double gap = x[start + (n_ - 1) * stride] - x[start];
      lengths[axis] += gap * gap;
    }
    lengths[axis] = std::sqrt(lengths[axis]);
  }
  Point direction{};
  for (int axis = 0; axis < 3; ++axis) {
    const int stride = stride_along(axis, n_);
    const std::int64_t index = point / stride % n_;
    if ((face >= 0 && axis == face / 2) || (index > 0 && index < n_ - 1)) continue;
    const int along = index == 0 ? stride : -stride;
    const double part =
        axis < dimension_
            ? std::min(longest_step_, step * (std::ranges::max(lengths) / lengths[axis]))
            : step;
    for (int x = 0; x < 3; ++x) {
      for (int l = 1; l < n_; ++l) {
        direction[x] +=
            2 * part * slope_[l] * (positions[x][point + l * along] - positions[x][point]);
      }
    }
  }
  return direction;
}

}  // namespace lockstep::internal
