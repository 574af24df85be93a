#include "mesh/matching/listed_pairs.hpp"

#include <tuple>

#include "mesh/matching/periodic.hpp"
#include "mesh/matching/rotation.hpp"
#include "mesh/matching/tolerance.hpp"

namespace lockstep {
namespace {

/// The rigid motion that lays a face on its partner, corner by corner.
struct Motion {
  Motion(const Mesh& mesh, const PeriodicPair& pair)
      : ours(face_corners(mesh, pair.face)), theirs(counterparts_of(mesh, pair)) {
    // Rounding tilts the longer direction less, so that one leads.
    const int lead = length(span_of(ours, 1)) >= length(span_of(ours, 2)) ? 1 : 2;
    rotation = {frame_of(span_of(ours, lead), span_of(ours, 3 - lead)),
                frame_of(span_of(theirs, lead), span_of(theirs, 3 - lead))};
  }

  /// The sum of the two edges along u, for a `step` of 1, or along v, for 2.
  static Point span_of(const Quad& quad, int step) {
    return plus(minus(quad[step], quad[0]), minus(quad[3], quad[3 - step]));
  }

  /// From `point` to where the motion would have to start to reach `image`.
  Point miss(const Point& point, const Point& image) const {
    return minus(rotation.inverse()(minus(image, centre_of(theirs))),
                 minus(point, centre_of(ours)));
  }

  Quad ours;
  Quad theirs;
  Rotation rotation;
};

/// The listed faces, from both sides of each pair, by their edges.
class Neighbours {
 public:
  Neighbours(const Mesh& mesh, std::span<const ListedPair> listed) : mesh_(mesh) {
    for (const ListedPair& pair : listed) {
      for (const Edge& edge : edges_of(pair.face)) {
        entries_.push_back({edge, pair.face, pair.partner});
      }
      for (const Edge& edge : edges_of(pair.partner)) {
        entries_.push_back({edge, pair.partner, pair.face});
      }
    }
    std::ranges::stable_sort(entries_, {}, &Entry::edge);
  }

  /// Whether the pair's motion also takes a face beside it to that face's partner.
  bool confirm(const PeriodicPair& pair) const {
    constexpr double fraction_of_step = 0.2;  // Any other orientation misses by more than the step.
    constexpr std::ptrdiff_t most_on_an_edge = 4;  // Only a damaged file has more.
    const Motion motion(mesh_, pair);
    for (const Edge& edge : edges_of(pair.face)) {
      const auto first = std::ranges::lower_bound(entries_, edge, {}, &Entry::edge);
      for (const Entry& entry :
           std::span(first, std::min(entries_.end() - first, most_on_an_edge))) {
        if (entry.edge != edge) break;
        if (entry.face == pair.face) continue;
        const Point centre = centre_of(face_corners(mesh_, entry.face));
        const Point miss = motion.miss(centre, centre_of(face_corners(mesh_, entry.partner)));
        if (length(miss) < fraction_of_step * distance(centre, centre_of(motion.ours))) return true;
      }
    }
    return false;
  }

 private:
  using Edge = std::pair<std::int32_t, std::int32_t>;

  struct Entry {
    Edge edge;
    ElementFace face;
    ElementFace partner;
  };

  std::array<Edge, 4> edges_of(ElementFace face) const {
    const QuadIds ids = face_vertices(mesh_, face);
    return {std::minmax(ids[0], ids[1]), std::minmax(ids[2], ids[3]), std::minmax(ids[0], ids[2]),
            std::minmax(ids[1], ids[3])};
  }

  const Mesh& mesh_;
  std::vector<Entry> entries_;
};

/// The pair with its misfit, if the partner is near enough to a rigid copy.
std::optional<MatchedPair> as_rigid_copy(const Mesh& mesh, const PeriodicPair& pair) {
  constexpr double of_coordinates = 1e-3;  // What nekRS admits.
  constexpr double of_edge = 0.1;
  const bool turns_layer_over = mesh.dimension == 2 && (orient_corner(pair.orientation, 0) > 1 ||
                                                        orient_corner(pair.orientation, 1) > 1);
  if (turns_layer_over || !lie_back_to_back(mesh, pair)) return std::nullopt;

  const Motion motion(mesh, pair);
  const double magnitude =
      std::max(magnitude_of(mesh, motion.ours), magnitude_of(mesh, motion.theirs));
  MatchedPair matched{pair};
  for (int k = 0; k < 4; ++k) {
    const Point offset = motion.miss(motion.ours[k], motion.theirs[k]);
    const CornerTolerance tolerance(mesh, pair.face.element, corners_of_face[pair.face.face][k],
                                    magnitude);
    if (tolerance.allows(offset)) continue;
    const bool is_near =
        length(offset) <= of_coordinates * magnitude && tolerance.is_within(of_edge, offset);
    if (!is_near) return std::nullopt;
    matched.misfit = std::max(matched.misfit, length(offset));
  }
  return matched;
}

std::optional<MatchedPair> match(const Mesh& mesh, const Neighbours& neighbours,
                                 const ListedPair& listed) {
  const auto plain =
      match_by_merged_ids(mesh, listed.face, listed.partner, listed.ours, listed.theirs);
  if (plain && lie_back_to_back(mesh, *plain) && neighbours.confirm(*plain)) {
    return MatchedPair{*plain};
  }

  std::vector<MatchedPair> candidates;
  if (plain) candidates.push_back({*plain});
  for (PeriodicPair pair{listed.face, listed.partner, 0}; pair.orientation < 8;
       ++pair.orientation) {
    if (const auto copy = as_rigid_copy(mesh, pair)) candidates.push_back(*copy);
  }
  if (candidates.empty()) return std::nullopt;
  return std::ranges::min(candidates, {}, [&](const MatchedPair& candidate) {
    const PeriodicPair& pair = candidate.pair;
    const Motion motion(mesh, pair);
    const bool is_plain = plain && plain->orientation == pair.orientation;
    return std::tuple(
        !neighbours.confirm(pair), !lie_back_to_back(mesh, pair), !is_plain,
        motion.rotation.effort(minus(centre_of(motion.theirs), centre_of(motion.ours))));
  });
}

}  // namespace

std::vector<std::optional<MatchedPair>> match_listed_pairs(const Mesh& mesh,
                                                           std::span<const ListedPair> listed) {
  const Neighbours neighbours(mesh, listed);
  std::vector<std::optional<MatchedPair>> matches;
  matches.reserve(listed.size());
  for (const ListedPair& pair : listed) matches.push_back(match(mesh, neighbours, pair));
  return matches;
}

bool are_nearly_congruent(const Mesh& mesh, const PeriodicPair& pair) {
  return are_congruent(mesh, pair) || as_rigid_copy(mesh, pair);
}

}  // namespace lockstep
