#include "mesh/matching/periodic.hpp"

#include <lockstep/coop/float_mode.hpp>
#include <lockstep/mesh/matching.hpp>

#include "mesh/matching/tolerance.hpp"
#include "mesh/refuse.hpp"

namespace lockstep {
namespace {

/// The corners of both faces, with counterparts at the same index.
struct Counterparts {
  Counterparts(const Mesh& mesh, const PeriodicPair& pair)
      : ours(face_corners(mesh, pair.face)), theirs(counterparts_of(mesh, pair)) {
    magnitude = std::max(magnitude_of(mesh, ours), magnitude_of(mesh, theirs));
    tolerance =
        relative_tolerance * std::min({distance(ours[0], ours[1]), distance(ours[2], ours[3]),
                                       distance(ours[0], ours[2]), distance(ours[1], ours[3])});
  }

  Quad ours;
  Quad theirs;
  double magnitude;
  double tolerance;
};

/// Whether every corner of the pair's first face may be off by its entry of `offsets`.
bool are_small(const Mesh& mesh, const PeriodicPair& pair, const Counterparts& quads,
               const Quad& offsets) {
  for (int k = 0; k < 4; ++k) {
    if (length(offsets[k]) <= quads.tolerance) continue;
    const int corner = corners_of_face[pair.face.face][k];
    if (!CornerTolerance(mesh, pair.face.element, corner, quads.magnitude).allows(offsets[k])) {
      return false;
    }
  }
  return true;
}

bool is_shift(const Mesh& mesh, const PeriodicPair& pair) {
  const Counterparts quads(mesh, pair);
  Quad offsets{};
  for (int k = 0; k < 4; ++k) offsets[k] = minus(quads.theirs[k], quads.ours[k]);
  const Point shift = centre_of(offsets);
  for (Point& offset : offsets) offset = minus(offset, shift);
  return are_small(mesh, pair, quads, offsets);
}

/// Whether one turn about a coordinate axis takes each corner to its counterpart.
bool is_turn(const Mesh& mesh, const PeriodicPair& pair, int axis) {
  const Counterparts quads(mesh, pair);
  const auto [a, b] = other_axes(axis);
  Point turn{};  // The cosine and sine that fit best.
  for (int k = 0; k < 4; ++k) {
    turn[0] += quads.theirs[k][a] * quads.ours[k][a] + quads.theirs[k][b] * quads.ours[k][b];
    turn[1] += quads.theirs[k][a] * quads.ours[k][b] - quads.theirs[k][b] * quads.ours[k][a];
  }
  turn = unit(turn);
  Quad offsets{};
  for (int k = 0; k < 4; ++k) {
    Point turned = quads.theirs[k];
    turned[a] = turn[0] * quads.theirs[k][a] - turn[1] * quads.theirs[k][b];
    turned[b] = turn[1] * quads.theirs[k][a] + turn[0] * quads.theirs[k][b];
    offsets[k] = minus(turned, quads.ours[k]);
  }
  return are_small(mesh, pair, quads, offsets);
}

/// The gap between the diagonals. Lengths alone hardly show a corner that has left the plane.
double warp(const Quad& quad) {
  const Point normal = unit(cross(minus(quad[3], quad[0]), minus(quad[2], quad[1])));
  return std::abs(inner(normal, minus(quad[1], quad[0])));
}

template <class Test>
std::optional<PeriodicPair> first_that(ElementFace face, ElementFace partner, const Test& fits) {
  for (PeriodicPair pair{face, partner, 0}; pair.orientation < 8; ++pair.orientation) {
    if (fits(pair)) return pair;
  }
  return std::nullopt;
}

std::optional<PeriodicPair> match_by_position(const Mesh& mesh, ElementFace face,
                                              ElementFace partner) {
  const auto shifted =
      first_that(face, partner, [&](const PeriodicPair& pair) { return is_shift(mesh, pair); });
  if (shifted && lie_back_to_back(mesh, *shifted)) return shifted;
  // The sides of a half turn are shifted copies too, but then their elements face the same way.
  for (const int axis : {2, 0, 1}) {
    const auto turned = first_that(face, partner, [&](const PeriodicPair& pair) {
      return lie_back_to_back(mesh, pair) && is_turn(mesh, pair, axis);
    });
    if (turned) return turned;
  }
  return shifted;
}

}  // namespace

bool is_turned(const Mesh& mesh, const PeriodicPair& pair) {
  constexpr double least_angle = 1e-3;
  constexpr double single_precision = 1e-6;
  constexpr double most_looseness = 0.25;
  if (closes_layer(mesh, pair)) return false;
  const Quad ours = face_corners(mesh, pair.face);
  const Quad theirs = face_corners(mesh, pair.partner);
  const auto shift = [&](int k) {
    return minus(theirs[orient_corner(pair.orientation, k)], ours[k]);
  };
  // A layer's thickness says nothing of the mesh's unit.
  const auto size_of = [&](Point p) {
    return length({p[0], p[1], mesh.dimension == 2 ? 0 : p[2]});
  };
  const double size = size_of(minus(ours[3], ours[0]));
  double misfit = 0;
  for (int k = 1; k < 4; ++k) misfit = std::max(misfit, distance(shift(k), shift(0)));
  misfit -= single_precision * (size_of(ours[0]) + size_of(theirs[0]));
  return misfit > least_angle * size &&
         (misfit > most_looseness * size || are_congruent(mesh, pair));
}

bool are_congruent(const Mesh& mesh, const PeriodicPair& pair) {
  const Counterparts quads(mesh, pair);
  double tolerance = quads.tolerance;
  for (const int corner : corners_of_face[pair.face.face]) {
    tolerance = std::max(tolerance,
                         CornerTolerance(mesh, pair.face.element, corner, quads.magnitude).reach());
  }
  const auto agree = [&](double ours, double theirs) {
    return std::abs(ours - theirs) <= 2 * tolerance;
  };
  for (int to = 1; to < 4; ++to) {
    for (int from = 0; from < to; ++from) {
      if (!agree(distance(quads.ours[from], quads.ours[to]),
                 distance(quads.theirs[from], quads.theirs[to]))) {
        return false;
      }
    }
  }
  return agree(warp(quads.ours), warp(quads.theirs));
}

std::optional<PeriodicPair> match_by_merged_ids(const Mesh& mesh, ElementFace face,
                                                ElementFace partner, const QuadIds& ours,
                                                const QuadIds& theirs) {
  const auto has_equal_ids = [&](const PeriodicPair& pair) {
    for (int k = 0; k < 4; ++k) {
      if (ours[k] != theirs[orient_corner(pair.orientation, k)]) return false;
    }
    return true;
  };
  const auto by_position = match_by_position(mesh, face, partner);
  if (by_position && has_equal_ids(*by_position)) return by_position;

  const auto fits = [&](const PeriodicPair& pair) {
    return has_equal_ids(pair) && lie_back_to_back(mesh, pair) && are_congruent(mesh, pair);
  };
  const auto by_ids = first_that(face, partner, fits);
  const bool is_unique = by_ids && !first_that(face, partner, [&](const PeriodicPair& pair) {
                           return pair.orientation > by_ids->orientation && fits(pair);
                         });
  return is_unique ? by_ids : by_position;
}

void refuse_mismatch(const Mesh& mesh, ElementFace face, ElementFace partner) {
  refuse(mesh,
         "periodic faces do not match: {}, at {}, is not a shifted or turned copy of {}, at {}; "
         "give both sides the same surface mesh, or drop the file's links with --periodic none",
         describe(mesh, face), describe_centre(mesh, face), describe(mesh, partner),
         describe_centre(mesh, partner));
}

PeriodicPair match_periodic_faces(const Mesh& mesh, ElementFace face, ElementFace partner) {
  const StrictFloatMode mode;
  if (const auto pair = match_by_position(mesh, face, partner)) return *pair;
  refuse_mismatch(mesh, face, partner);
}

}  // namespace lockstep
