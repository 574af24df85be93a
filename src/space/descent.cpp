// Each step goes to the best point of the linearised map within the cube. That is Newton's step for
// a target inside, and never leaves the cube, where a thin element's polynomial soon means nothing.
#include "space/descent.hpp"

#include <algorithm>
#include <bit>

namespace lockstep::internal {
namespace {

constexpr unsigned all_axes = 7;

Point image(const MapTangents& tangents, const Point& step) {
  return plus(plus(scaled(step[0], tangents[0]), scaled(step[1], tangents[1])),
              scaled(step[2], tangents[2]));
}

/// The step along the axes in the mask `free` whose image is nearest to `gap`. Cross products keep
/// the accuracy that the normal equations would lose in a sheared element.
Point least_squares(const MapTangents& tangents, const Point& gap, unsigned free) {
  Point step{};
  if (free == 0) return step;
  if (std::has_single_bit(free)) {
    const int a = std::countr_zero(free);
    step[a] = inner(gap, tangents[a]) / inner(tangents[a], tangents[a]);
    return step;
  }
  const int c = free == all_axes ? 2 : std::countr_one(free);
  const auto [a, b] = other_axes(c);
  const Point normal = cross(tangents[a], tangents[b]);
  Point in_plane = gap;
  if (free == all_axes) {
    step[c] = inner(gap, normal) / inner(tangents[c], normal);
    in_plane = minus(gap, scaled(step[c], tangents[c]));
  }
  const double inverse = 1 / inner(normal, normal);
  step[a] = inner(cross(in_plane, tangents[b]), normal) * inverse;
  step[b] = inner(cross(tangents[a], in_plane), normal) * inverse;
  return step;
}

/// The same from `at`, within the cube, with `held` as the step along the other axes. If the free
/// step leaves the cube, the best one ends on one of the faces that it crosses.
Point bounded_step(const MapTangents& tangents, const Point& gap, const Point& at,
                   unsigned free = all_axes, const Point& held = {}) {
  const Point step = plus(held, least_squares(tangents, minus(gap, image(tangents, held)), free));
  Point best = step;
  bool is_first = true;
  for (int axis = 0; axis < 3; ++axis) {
    const double end = at[axis] + step[axis];
    if ((free >> axis & 1) == 0 || std::abs(end) <= 1) continue;
    Point stopped = held;
    // Where the tangents are dependent, there is no number, and the axis stays where it is.
    if (!std::isnan(end)) stopped[axis] = (end > 0 ? 1 : -1) - at[axis];
    const Point other = bounded_step(tangents, gap, at, free & ~(1U << axis), stopped);
    if (is_first || rise(image(tangents, best), image(tangents, other), gap) < 0) best = other;
    is_first = false;
  }
  return best;
}

Point moved(const Point& at, double fraction, const Point& step) {
  Point end = plus(at, scaled(fraction, step));
  for (double& q : end) q = std::clamp(q, -1.0, 1.0);
  return end;
}

}  // namespace

Foot descend(const LegendreMap& map, const Point& target, double rounding, double reach) {
  // A target inside takes about four. One many radii of curvature away converges only linearly.
  constexpr int most_evaluations = 400;
  // Newton's method leaves an error of the square of its last step.
  constexpr double last_step = 1e-9;

  Point at = moved({}, 1, bounded_step(map.linear_part(), minus(target, map.centre()), {}));
  LegendreMap::Value here = map.at(at);
  for (int evaluations = 1; evaluations < most_evaluations;) {
    const Point gap = minus(target, here.position);
    const double away = length(gap);
    const Point step = bounded_step(here.tangents, gap, at);
    const Point shift = image(here.tangents, step);
    const double stride = length(shift);
    if (stride <= rounding || (length(step) <= last_step && distance(shift, gap) <= rounding)) {
      return {moved(at, 1, step), plus(here.position, shift)};
    }
    if (away > 2 * reach && stride < 0.02 * away) break;

    // The step is shortened until it gains a fair part of what its slope promises.
    const double slope = inner(gap, shift);
    for (double fraction = 1; evaluations++ < most_evaluations;) {
      const Point next = moved(at, fraction, step);
      const LegendreMap::Value there = map.at(next);
      const double gain = -rise(here.position, there.position, target);
      if (gain + rounding * away >= 0.25 * fraction * slope) {
        at = next;
        here = there;
        break;
      }
      // The lowest point of the parabola with that slope and gain.
      fraction *= std::clamp(0.5 * fraction * slope / (fraction * slope - gain), 0.1, 0.7);
      if (!(fraction * stride > rounding)) return {at, here.position};
    }
  }
  return {at, here.position};
}

}  // namespace lockstep::internal
