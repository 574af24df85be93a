#include "mesh/nek_records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include <lockstep/mesh/matching.hpp>

namespace lockstep {
namespace {

/// Edges 1 to 4 go round the bottom face, 5 to 8 round the top one, and 9 to 12 upwards.
CurvedEdge numbered_edge(std::int32_t element, int edge) {
  const int index = edge - 1;
  const int from = index % 8;
  const int to = index < 8 ? from / 4 * 4 + (from + 1) % 4 : from + 4;
  return {.element = element, .from = corner_from_file[from], .to = corner_from_file[to]};
}

/// Sorts by element, and keeps only the last record of an edge that has several.
void order_curves(std::vector<CurvedEdge>& edges) {
  const auto key = [](const CurvedEdge& edge) {
    return std::tuple(edge.element, edge.from, edge.to);
  };
  std::reverse(edges.begin(), edges.end());
  std::ranges::stable_sort(edges, {}, key);
  const auto same = [&](const CurvedEdge& a, const CurvedEdge& b) { return key(a) == key(b); };
  edges.erase(std::unique(edges.begin(), edges.end(), same), edges.end());
}

/// Puts numbers first, and 2 before 10.
int numeric_rank(const Label& label) {
  const bool is_number = label.name.find_first_not_of("0123456789") == std::string::npos;
  return is_number ? -1000 + static_cast<int>(label.name.size()) : 0;
}

}  // namespace

void check_mesh_header(const BinaryReader& file, std::int64_t elements, std::int64_t dimension) {
  if (dimension == 2) file.fail("this is a 2-D mesh, and only 3-D meshes are supported");
  if (dimension != 3) file.fail(fmt::format("the dimension is {}, not 3", dimension));
  if (elements < 1 || elements > max_element_count) {
    file.fail(fmt::format("the header claims {} elements, but a mesh has 1 to {}", elements,
                          max_element_count));
  }
}

double check_coordinate(const BinaryReader& file, double value, std::int64_t element) {
  if (!std::isfinite(value)) {
    file.fail(fmt::format("element {} has a coordinate that is not finite", element + 1));
  }
  return value;
}

void NekRecords::add_midside(std::int32_t element, int edge, const Point& midpoint) {
  CurvedEdge curve = numbered_edge(element, edge);
  for (int axis = 0; axis < 3; ++axis) {
    curve.midpoint[axis] = check_coordinate(file_, midpoint[axis], element);
  }
  mesh_.curved_edges.push_back(curve);
}

void NekRecords::add_arc(std::int32_t element, int edge, double radius) {
  CurvedEdge curve = numbered_edge(element, edge);
  curve.kind = CurvedEdge::Kind::arc;
  curve.radius = radius;

  const Point& from = mesh_.corners[element][curve.from];
  const Point& to = mesh_.corners[element][curve.to];
  const double dx = to[0] - from[0];
  const double dy = to[1] - from[1];
  const double chord = std::sqrt(dx * dx + dy * dy);
  if (edge > 8) {
    file_.fail(fmt::format("element {} has an arc on edge {}, but arcs are defined on edges 1 to 8",
                           element + 1, edge));
  }
  if (!std::isfinite(radius) || chord == 0 || 2 * std::abs(radius) <= chord) {
    file_.fail(fmt::format(
        "no arc of radius {:g} fits edge {} of element {}, whose ends are {:g} apart in x and y",
        radius, edge, element + 1, chord));
  }
  mesh_.curved_edges.push_back(curve);
}

void NekRecords::add_periodic(ElementFace face, ElementFace partner) {
  periodic_.emplace_back(std::min(face, partner), std::max(face, partner));
}

void NekRecords::finish() {
  order_curves(mesh_.curved_edges);

  for (auto& [name, faces] : labels_) mesh_.labels.push_back({name, {}, std::move(faces)});
  std::ranges::stable_sort(mesh_.labels, {}, numeric_rank);

  // Both faces of a pair have a record.
  std::sort(periodic_.begin(), periodic_.end());
  periodic_.erase(std::unique(periodic_.begin(), periodic_.end()), periodic_.end());
  for (const auto& [face, partner] : periodic_) {
    mesh_.periodic_pairs.push_back(match_periodic_faces(mesh_, face, partner));
  }
}

}  // namespace lockstep
