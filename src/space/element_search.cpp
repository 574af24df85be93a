#include "space/element_search.hpp"

#include <algorithm>
#include <limits>

namespace lockstep::internal {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// A distance to `target` that the whole image keeps, from the plane that bounds it as seen from
/// `viewpoint`.
double clearance_from(const LegendreMap& map, const Point& viewpoint, const Point& target) {
  const Point direction = unit(minus(target, viewpoint));
  if (!is_finite(direction)) return 0;
  return inner(direction, minus(target, map.centre())) - map.extent(direction);
}

}  // namespace

double ElementSearch::Piece::clearance(const Point& target) {
  if (!slabs) {
    const MapTangents tangents = map.linear_part();
    slabs.emplace();
    for (int axis = 0; axis < 3; ++axis) {
      const auto [a, b] = other_axes(axis);
      const Point normal = unit(cross(tangents[a], tangents[b]));
      if (is_finite(normal)) (*slabs)[axis] = {normal, map.extent(normal)};
    }
  }
  double least = 0;
  for (const auto& [normal, extent] : *slabs) {
    least = std::max(least, std::abs(inner(normal, minus(target, map.centre()))) - extent);
  }
  return least;
}

/// A false minimum needs a normal that leaves the piece and enters it again. With tangents that
/// stay within 30 degrees of their mean, the surface does not turn far enough for that.
bool ElementSearch::Piece::is_nearly_straight() {
  if (!bends) bends = map.bends();
  const MapTangents tangents = map.linear_part();
  for (int axis = 0; axis < 3; ++axis) {
    if ((*bends)[axis] > 0.5 * length(tangents[axis])) return false;
  }
  return true;
}

std::array<ElementSearch::Piece, 2>& ElementSearch::Piece::split() {
  if (halves) return *halves;
  if (!bends) bends = map.bends();
  // A twist bends two axes alike, and their lengths then decide.
  Point need = *bends;
  for (int axis = 0; axis < 3; ++axis) need[axis] *= need[axis] + length(map.linear_part()[axis]);
  const auto axis = std::max_element(need.begin(), need.end()) - need.begin();
  halves = std::make_unique<std::array<Piece, 2>>();
  for (const bool upper : {false, true}) {
    Piece& half = (*halves)[upper];
    half.map = map.half(axis, upper);
    half.half_widths = half_widths;
    half.half_widths[axis] /= 2;
    half.middle = middle;
    half.middle[axis] += (upper ? 1 : -1) * half.half_widths[axis];
    half.depth = depth + 1;
  }
  return *halves;
}

void ElementSearch::enter(std::int64_t element) {
  origin_ = fit_.fit(element, whole_.map);
  whole_.slabs.reset();
  whole_.bends.reset();
  whole_.halves.reset();
  extents_ = whole_.map.extents();
  const auto [r, s, t] = whole_.map.linear_part();
  size_ = 2 * std::sqrt(std::max({inner(r, r), inner(s, s), inner(t, t)}));
  rounding_ = 16 * epsilon * std::ranges::max(extents_);
  // Axis by axis, because a thin layer at y = 0 is well resolved however large x is.
  for (int x = 0; x < 3; ++x) noise_[x] = 16 * (epsilon * std::abs(origin_[x]) + rounding_);
}

BoundingBox ElementSearch::box() const {
  const Point centre = plus(origin_, whole_.map.centre());
  const Point extents = plus(extents_, scaled(2, noise_));
  return {minus(centre, extents), plus(centre, extents)};
}

Point ElementSearch::position(const Point& reference) const {
  return plus(origin_, whole_.map.at(reference).position);
}

bool ElementSearch::is_reached(const Query& query) const {
  if (!query.best) return false;
  const Point gap = minus(query.target, query.best->position);
  return std::abs(gap[0]) <= noise_[0] && std::abs(gap[1]) <= noise_[1] &&
         std::abs(gap[2]) <= noise_[2];
}

void ElementSearch::search(Piece& piece, Query& query) const {
  // Only a piece that is all but collapsed stays crooked for so long.
  const int deepest = query.thorough ? 30 : 12;
  // The pieces above this depth are kept for the next point.
  constexpr int kept_depth = 6;

  const Point& target = query.target;
  const auto worth = [&] {
    const double found = query.best ? distance(query.best->position, target) : query.reach;
    return std::min(query.reach, query.best && query.thorough ? (1 - 1e-4) * found : found);
  };
  if (piece.clearance(target) > worth()) return;
  if (query.thorough && clearance_from(piece.map, piece.map.centre(), target) > worth()) return;

  // Most pieces cannot beat the best so far, and a rough answer shows that.
  Foot foot = descend(piece.map, target, rounding_, query.best ? 0 : query.reach);
  if (query.best && distance(foot.position, target) < worth()) {
    foot = descend(piece.map, target, rounding_, query.reach);
  }
  for (int axis = 0; axis < 3; ++axis) {
    foot.reference[axis] = piece.middle[axis] + piece.half_widths[axis] * foot.reference[axis];
  }
  if (!query.best || rise(query.best->position, foot.position, target) < 0) query.best = foot;
  if (is_reached(query) || piece.depth == deepest) return;
  if (!query.thorough && piece.is_nearly_straight()) return;
  if (clearance_from(piece.map, foot.position, target) > worth()) return;

  for (Piece& half : piece.split()) {
    if (!is_reached(query)) search(half, query);
  }
  if (piece.depth >= kept_depth) piece.halves.reset();
}

std::optional<Nearest> ElementSearch::nearest(const Point& point, double reach, bool thorough) {
  Query query{minus(point, origin_), reach * (1 + 16 * epsilon) + length(noise_), thorough, {}};
  search(whole_, query);
  if (!query.best) return std::nullopt;
  if (is_reached(query)) return Nearest{query.best->reference, 0};
  const double away = distance(query.best->position, query.target);
  if (away > reach) return std::nullopt;
  return Nearest{query.best->reference, away};
}

}  // namespace lockstep::internal
