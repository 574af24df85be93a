#include "mesh/nek/records.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <unordered_map>

#include <lockstep/mesh/matching.hpp>

#include "mesh/checks/cracks.hpp"
#include "mesh/matching/listed_pairs.hpp"
#include "mesh/matching/periodic.hpp"
#include "mesh/nek/walls.hpp"
#include "mesh/refuse.hpp"

namespace lockstep {
namespace {

/// Sorts by `key`, and keeps only the last of records that have the same.
template <class Record, class Key>
void keep_last(std::vector<Record>& records, const Key& key) {
  std::reverse(records.begin(), records.end());
  std::stable_sort(records.begin(), records.end(),
                   [&](const Record& a, const Record& b) { return key(a) < key(b); });
  const auto same = [&](const Record& a, const Record& b) { return key(a) == key(b); };
  records.erase(std::unique(records.begin(), records.end(), same), records.end());
}

int numeric_rank(const Label& label) {
  const bool is_number = label.name.find_first_not_of("0123456789") == std::string::npos;
  return is_number ? -1000 + static_cast<int>(label.name.size()) : 0;
}

/// Files have the corners of sphere faces to a few digits only. All copies of a vertex move alike.
void move_corners_onto_spheres(Mesh& mesh) {
  std::unordered_map<std::int32_t, Point> moved;
  for (const SphereFace& sphere : mesh.sphere_faces) {
    for (const int corner : corners_of_face[sphere.face]) {
      const Point ray = unit(minus(mesh.corners[sphere.element][corner], sphere.centre));
      moved.try_emplace(mesh.vertices[sphere.element][corner],
                        plus(sphere.centre, scaled(sphere.radius, ray)));
    }
  }
  for (std::int64_t element = 0; element < mesh.element_count() && !moved.empty(); ++element) {
    for (int corner = 0; corner < 8; ++corner) {
      const auto found = moved.find(mesh.vertices[element][corner]);
      if (found != moved.end()) mesh.corners[element][corner] = found->second;
    }
  }
}

}  // namespace

void check_mesh_header(const BinaryReader& file, std::int64_t elements, std::int64_t dimension) {
  if (dimension != 2 && dimension != 3) {
    file.fail(fmt::format("the dimension is {}, not 2 or 3", dimension));
  }
  if (elements < 1 || elements > max_total_element_count) {
    file.fail(fmt::format("the header claims {} elements, but a mesh has 1 to {}", elements,
                          max_total_element_count));
  }
}

void refuse_coordinate(const BinaryReader& file, double value, std::int64_t element) {
  file.fail(fmt::format("element {} {}", element + 1, bad_coordinate(value)));
}

CurvedEdge numbered_edge(std::int32_t element, int edge) {
  const int index = edge - 1;
  const int from = index % 8;
  const int to = index < 8 ? from / 4 * 4 + (from + 1) % 4 : from + 4;
  return {.element = element, .from = corner_from_file[from], .to = corner_from_file[to]};
}

std::vector<Label> in_label_order(FacesByLabel faces) {
  std::vector<Label> labels;
  for (auto& [name, own] : faces) labels.push_back({name, {}, std::move(own)});
  std::ranges::stable_sort(labels, {}, numeric_rank);
  return labels;
}

void NekRecords::add_midside(std::int32_t element, int edge, Point midpoint) {
  CurvedEdge curve = numbered_edge(element, edge);
  if (mesh_.dimension == 2) midpoint[2] = edge <= 4 ? 0 : 1;
  for (int axis = 0; axis < 3; ++axis) {
    curve.midpoint[axis] = check_coordinate(file_, midpoint[axis], number_in_whole(mesh_, element));
  }
  mesh_.curved_edges.push_back(curve);
  if (mesh_.dimension == 2 && edge <= 4) add_midside(element, edge + 4, midpoint);
}

void NekRecords::add_arc(std::int32_t element, int edge, double radius) {
  if (edge > 8) {
    upright_arcs_.push_back(element);
    return;
  }
  CurvedEdge curve = numbered_edge(element, edge);
  curve.kind = CurvedEdge::Kind::arc;
  curve.radius = radius;

  const Point step = minus(mesh_.corners[element][curve.to], mesh_.corners[element][curve.from]);
  const double chord = length({step[0], step[1], 0});
  if (!is_usable_coordinate(radius) || chord == 0 || 2 * std::abs(radius) <= chord) {
    file_.fail(fmt::format(
        "no arc of radius {:g} fits edge {} of element {}, whose ends are {:g} apart in x and y",
        radius, edge, shown_number(mesh_, element), chord));
  }
  mesh_.curved_edges.push_back(curve);
  if (mesh_.dimension == 2 && edge <= 4) add_arc(element, edge + 4, radius);
}

void NekRecords::add_sphere(const SphereFace& sphere) {
  for (const Point& corner : face_corners(mesh_, {sphere.element, sphere.face})) {
    const double reach = distance(corner, sphere.centre);
    if (std::abs(reach / sphere.radius - 1) < 0.01) continue;
    file_.fail(fmt::format(
        "element {} has a sphere face of radius {:g}, but its corner {} is {:g} from the centre",
        shown_number(mesh_, sphere.element), sphere.radius, describe(corner), reach));
  }
  mesh_.sphere_faces.push_back(sphere);
}

void NekRecords::add_periodic(ElementFace face, ElementFace partner, const QuadIds& merged_ids) {
  periodic_.push_back({face, partner, merged_ids});
}

/// Both faces of a pair have a record, as a rule.
void NekRecords::pair_periodic_faces() {
  const auto pair_of = [](const PeriodicRecord& record) {
    return std::pair(std::min(record.face, record.partner), std::max(record.face, record.partner));
  };
  keep_last(periodic_,
            [&](const PeriodicRecord& record) { return std::pair(pair_of(record), record.face); });
  std::vector<ListedPair> listed;
  for (auto record = periodic_.begin(); record != periodic_.end(); ++record) {
    const auto faces = pair_of(*record);
    const bool has_both = record + 1 != periodic_.end() && pair_of(record[1]) == faces;
    const QuadIds ours = has_both ? record->merged_ids : QuadIds{};
    const QuadIds theirs = has_both ? (++record)->merged_ids : QuadIds{};
    listed.push_back({faces.first, faces.second, ours, theirs});
  }

  const auto matches = match_listed_pairs(mesh_, listed);
  MatchedPair loosest;
  std::int64_t loose_count = 0;
  for (std::size_t k = 0; k < listed.size(); ++k) {
    const std::optional<MatchedPair>& match = matches[k];
    if (!match) refuse_mismatch(mesh_, listed[k].face, listed[k].partner);
    mesh_.periodic_pairs.push_back(match->pair);
    if (match->misfit > 0) ++loose_count;
    if (match->misfit > loosest.misfit) loosest = *match;
  }
  if (loose_count == 0) return;
  mesh_.notes.push_back(fmt::format(
      "joined {} of periodic faces that are not quite copies; a corner is off by up to {:.2g}, in "
      "the face at {}",
      counted(loose_count, "pair"), loosest.misfit, describe_centre(mesh_, loosest.pair.face)));
}

void NekRecords::finish(FileLinks links) {
  mesh_.labels = in_label_order(std::move(labels_));
  mesh_.labels_are_codes = true;
  if (mesh_.vertices.empty()) {
    match_vertices(mesh_);
    reopen_narrow_gaps(mesh_);
  }

  keep_last(mesh_.curved_edges,
            [](const CurvedEdge& edge) { return std::tuple(edge.element, edge.from, edge.to); });
  keep_last(mesh_.sphere_faces,
            [](const SphereFace& sphere) { return std::pair(sphere.element, sphere.face); });
  move_corners_onto_spheres(mesh_);
  if (const std::int64_t arcs = tally(mesh_, upright_arcs_).count; arcs > 0) {
    mesh_.notes.push_back(
        fmt::format("ignored {} on edges 9 to 12, as Nek5000 and Neko do", counted(arcs, "arc")));
  }

  if (links == FileLinks::kept) pair_periodic_faces();
  repair_left_handed(mesh_);

  const Incidence incidence(mesh_);
  note_inner_records(mesh_, incidence);
  close_cracks(mesh_, incidence);
  refuse_unlike_curves(mesh_, mesh_.periodic_pairs, Motions::shifts_and_turns);
}

}  // namespace lockstep
