#include "mesh/checks/cracks.hpp"

#include <map>
#include <numeric>

#include "mesh/faces.hpp"
#include "mesh/geometry/curved_edges.hpp"
#include "mesh/geometry/sampler.hpp"
#include "mesh/matching/tolerance.hpp"
#include "mesh/refuse.hpp"

namespace lockstep {
namespace {

/// The ends of a face's edges, among its four corners.
constexpr std::array<std::array<int, 2>, 4> edges_of_quad{{{0, 1}, {2, 3}, {0, 2}, {1, 3}}};

/// How far the middles of edges are from those of their chords.
class Bulges {
 public:
  explicit Bulges(const Mesh& mesh) : mesh_(mesh), starts_(mesh.element_count() + 1) {
    for (const CurvedEdge& edge : mesh.curved_edges) ++starts_[edge.element + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }

  Point of(std::int32_t element, int from, int to) {
    const Corners& corners = mesh_.corners[element];
    if (!mesh_.nodal.empty() || !records_of(mesh_.sphere_faces, element).empty()) {
      if (element != sampled_) middles_ = sampler_.sample(mesh_, element);
      sampled_ = element;
      return minus(middles_[part_between(from, to)], interpolate(corners[from], corners[to], 0));
    }
    const CurvedEdge* edge = record(element, from, to);
    return edge != nullptr ? edge_offset(corners, *edge, 0) : Point{};
  }

  const CurvedEdge* record(std::int32_t element, int from, int to) const {
    for (std::int32_t index = starts_[element]; index < starts_[element + 1]; ++index) {
      const CurvedEdge& edge = mesh_.curved_edges[index];
      if (std::minmax<int>({edge.from, edge.to}) == std::minmax({from, to})) return &edge;
    }
    return nullptr;
  }

 private:
  const Mesh& mesh_;
  std::vector<std::int32_t> starts_;  ///< Of each element's curved edges.
  Sampler sampler_{{-1, 0, 1}};
  std::int32_t sampled_ = -1;
  std::span<const Point> middles_;
};

/// Whether two curves between these ends differ by more than a fraction of the edge and their few
/// digits explain.
bool is_crack(const Mesh& mesh, const Point& from, const Point& to, double gap, double of_edge) {
  return gap > 0 &&
         gap > of_edge * distance(from, to) + six_digits * magnitude_of(mesh, std::array{from, to});
}

std::vector<bool> mark_ends_of_curves(const Mesh& mesh) {
  std::vector<bool> marks(count_vertex_ids(mesh));
  for (const CurvedEdge& edge : mesh.curved_edges) {
    for (const int end : {edge.from, edge.to}) marks[mesh.vertices[edge.element][end]] = true;
  }
  for (const SphereFace& sphere : mesh.sphere_faces) {
    for (const std::int32_t id : face_vertices(mesh, {sphere.element, sphere.face})) {
      marks[id] = true;
    }
  }
  return marks;
}

/// The bulges of a face's edges in a frame that moves with it, whose last axis is the normal.
/// `orientation` puts the corners in the order of another face's.
Quad bulges_in_own_frame(const Mesh& mesh, Bulges& bulges, ElementFace face,
                         Orientation orientation) {
  const auto corner = [&](int k) {
    return corners_of_face[face.face][orient_corner(orientation, k)];
  };
  const Corners& corners = mesh.corners[face.element];
  const auto step = [&](int from, int to) {
    return minus(corners[corner(to)], corners[corner(from)]);
  };
  const Point along = unit(step(0, 3));
  const Point normal = unit(cross(along, step(1, 2)));
  Quad result{};
  for (int edge = 0; edge < 4; ++edge) {
    const auto [from, to] = edges_of_quad[edge];
    const Point bulge = bulges.of(face.element, corner(from), corner(to));
    result[edge] = {inner(bulge, along), inner(bulge, cross(normal, along)), inner(bulge, normal)};
  }
  return result;
}

bool are_curved_alike(const Mesh& mesh, Bulges& bulges, const PeriodicPair& pair, Motions motions) {
  const Quad corners = face_corners(mesh, pair.face);
  const Quad ours = bulges_in_own_frame(mesh, bulges, pair.face, 0);
  const Quad theirs = bulges_in_own_frame(mesh, bulges, pair.partner, pair.orientation);
  const auto agree = [&](double side) {
    for (int edge = 0; edge < 4; ++edge) {
      const auto [from, to] = edges_of_quad[edge];
      const Point image{theirs[edge][0], theirs[edge][1], side * theirs[edge][2]};
      const double gap = distance(ours[edge], image);
      if (is_crack(mesh, corners[from], corners[to], gap, relative_tolerance)) return false;
    }
    return true;
  };
  return agree(1) || (motions == Motions::also_mirrors && agree(-1));
}

/// Returns the elements whose faces got the sphere of their other copy.
std::vector<std::int32_t> share_sphere_faces(Mesh& mesh, const Incidence& incidence) {
  if (mesh.sphere_faces.empty()) return {};
  const auto first_copy = [&](std::int32_t element, int face) {
    const PartLink first = incidence.star(element).first_face(face);
    return ElementFace{first.element, face_of_part(first.part)};
  };
  std::map<ElementFace, SphereFace> spheres;
  for (const SphereFace& sphere : mesh.sphere_faces) {
    spheres.try_emplace(first_copy(sphere.element, sphere.face), sphere);
  }
  std::vector<SphereFace> all;
  std::vector<std::int32_t> changed;
  for (std::int32_t element = 0; element < mesh.element_count(); ++element) {
    const auto own = records_of(mesh.sphere_faces, element);
    for (int face = 0; face < 6; ++face) {
      if (const auto given = std::ranges::find(own, face, &SphereFace::face); given != own.end()) {
        all.push_back(*given);
      } else if (const auto other = spheres.find(first_copy(element, face));
                 other != spheres.end()) {
        all.push_back({element, face, other->second.centre, other->second.radius});
        changed.push_back(element);
      }
    }
  }
  mesh.sphere_faces = std::move(all);
  return changed;
}

/// One element's copy of an edge.
struct EdgeCopy {
  std::int32_t element = -1;
  std::uint8_t from = 0;
  std::uint8_t to = 0;
};

/// Calls `visit` with each copy of an edge that may be curved, and a number that all copies share.
template <class Visit>
void for_each_edge_copy(const Mesh& mesh, const Incidence& incidence, const Visit& visit) {
  const std::vector<bool> is_end = mark_ends_of_curves(mesh);
  for (std::int32_t element = 0; element < mesh.element_count(); ++element) {
    const auto& ids = mesh.vertices[element];
    const Incidence::Star star = incidence.star(element);
    for (std::uint8_t from = 0; from < 8; ++from) {
      for (const int to : {from | 1, from | 2, from | 4}) {
        if (to == from || !is_end[ids[from]] || !is_end[ids[to]]) continue;
        const PartLink first = star.first_edge(from, to);
        // Edges are the odd parts, but for the interior.
        visit(EdgeCopy{element, from, static_cast<std::uint8_t>(to)},
              13 * std::int64_t{first.element} + first.part / 2);
      }
    }
  }
}

/// The curve of `given` for `copy`. A sphere's great circle becomes a parabola.
CurvedEdge curve_for(const Mesh& mesh, Bulges& bulges, EdgeCopy given, EdgeCopy copy) {
  const CurvedEdge* record = bulges.record(given.element, given.from, given.to);
  if (record != nullptr && record->kind == CurvedEdge::Kind::arc) {
    if (mesh.vertices[given.element][record->from] != mesh.vertices[copy.element][copy.from]) {
      std::swap(copy.from, copy.to);
    }
    return {copy.element, copy.from, copy.to, record->kind, {}, record->radius};
  }
  const Corners& corners = mesh.corners[given.element];
  const Point middle = record != nullptr
                           ? record->midpoint
                           : plus(interpolate(corners[given.from], corners[given.to], 0),
                                  bulges.of(given.element, given.from, given.to));
  return {copy.element, copy.from, copy.to, CurvedEdge::Kind::midside, middle};
}

/// The curves that straight copies of curved edges lack.
std::vector<CurvedEdge> missing_curves(const Mesh& mesh, const Incidence& incidence) {
  if (mesh.curved_edges.empty() && mesh.sphere_faces.empty()) return {};
  constexpr double of_edge = 1e-3;
  Bulges bulges(mesh);
  const auto bulge_of = [&](EdgeCopy copy) { return bulges.of(copy.element, copy.from, copy.to); };
  const auto exceeds = [&](EdgeCopy copy, double gap, double fraction) {
    const Corners& corners = mesh.corners[copy.element];
    return is_crack(mesh, corners[copy.from], corners[copy.to], gap, fraction);
  };
  std::vector<EdgeCopy> first_curved(13 * mesh.element_count());
  for_each_edge_copy(mesh, incidence, [&](EdgeCopy copy, std::int64_t edge) {
    if (first_curved[edge].element < 0 && exceeds(copy, length(bulge_of(copy)), 0)) {
      first_curved[edge] = copy;
    }
  });

  std::vector<CurvedEdge> missing;
  for_each_edge_copy(mesh, incidence, [&](EdgeCopy copy, std::int64_t edge) {
    const EdgeCopy given = first_curved[edge];
    if (given.element < 0 || given.element == copy.element) return;
    const Point ours = bulge_of(copy);
    const double gap = distance(ours, bulge_of(given));
    if (!exceeds(copy, gap, 0)) return;
    if (!exceeds(copy, length(ours), 0)) {
      missing.push_back(curve_for(mesh, bulges, given, copy));
    } else if (exceeds(copy, gap, of_edge)) {
      const Corners& corners = mesh.corners[copy.element];
      refuse(
          mesh,
          "{} and {} curve a shared edge differently, and are {:.3g} apart near {}; give an edge "
          "the same curve in all its elements",
          element_name(mesh, given.element), element_name(mesh, copy.element), gap,
          describe(interpolate(corners[copy.from], corners[copy.to], 0)));
    }
  });
  return missing;
}

}  // namespace

void close_cracks(Mesh& mesh, const Incidence& incidence) {
  std::vector<std::int32_t> changed = share_sphere_faces(mesh, incidence);
  std::vector<CurvedEdge> curves = missing_curves(mesh, incidence);
  for (const CurvedEdge& curve : curves) changed.push_back(curve.element);
  const std::int64_t copied = tally(mesh, changed).count;
  if (copied == 0) return;
  mesh.notes.push_back(
      fmt::format("copied {} to neighbours that left the same edge or face straight",
                  counted(copied, "curve")));
  // A new curve replaces the record of a straight edge.
  curves.insert(curves.end(), mesh.curved_edges.begin(), mesh.curved_edges.end());
  const auto edge_of = [](const CurvedEdge& edge) {
    return std::pair(edge.element, part_between(edge.from, edge.to));
  };
  std::ranges::stable_sort(curves, {}, edge_of);
  const auto same = [&](const auto& a, const auto& b) { return edge_of(a) == edge_of(b); };
  curves.erase(std::unique(curves.begin(), curves.end(), same), curves.end());
  mesh.curved_edges = std::move(curves);
}

void refuse_unlike_curves(const Mesh& mesh, std::span<const PeriodicPair> pairs, Motions motions) {
  if (mesh.curved_edges.empty() && mesh.sphere_faces.empty() && mesh.nodal.empty()) return;
  Bulges bulges(mesh);
  for (const PeriodicPair& pair : pairs) {
    if (closes_layer(mesh, pair) || are_curved_alike(mesh, bulges, pair, motions)) continue;
    refuse(mesh,
           "{}, at {}, is joined to {}, but their curves do not match; give both sides the same "
           "curves",
           describe(mesh, pair.face), describe_centre(mesh, pair.face),
           describe(mesh, pair.partner));
  }
}

}  // namespace lockstep
