#include "mesh/incidence.hpp"

#include <numeric>

#include "mesh/faces.hpp"
#include "mesh/refuse.hpp"

namespace lockstep {
namespace {

/// How many elements ahead memory is asked for.
constexpr std::int64_t lookahead = 4;

PartLink link_between(std::int32_t one, std::int32_t opposite, Orientation orientation) {
  return {one >> 3, static_cast<std::uint8_t>(part_between(one & 7, opposite & 7)), orientation};
}

/// Moves along two lists to the next element that is in both, at corners `steps` edges apart.
void meet(const std::int32_t*& one, const std::int32_t*& other, int steps) {
  constexpr std::array edges_between{0, 1, 1, 2, 1, 2, 2, 3};
  while (true) {
    const std::int32_t difference = *one ^ *other;
    if (difference < 8 && edges_between[difference] == steps) return;
    const bool is_behind = *one < *other;
    one += is_behind ? 1 : 0;
    other += is_behind ? 0 : 1;
  }
}

/// Where `corner` is among the corners of a face across `normal`, the bit of its fixed axis.
int place_on_face(int corner, int normal) {
  return (corner & (normal - 1)) | (corner >> 1 & ~(normal - 1));
}

std::int32_t count_checked_ids(const Mesh& mesh) {
  check_fits_one_process(mesh, mesh.element_count());
  if (mesh.vertices.size() != mesh.corners.size()) {
    refuse(mesh, "not every element has vertex ids; match_vertices finds them");
  }
  for (std::int64_t element = 0; element < mesh.element_count(); ++element) {
    const auto& ids = mesh.vertices[element];
    for (int corner = 0; corner < 8; ++corner) {
      if (ids[corner] < 0 || ids[corner] >= 8 * mesh.element_count()) {
        refuse(mesh, "{} has a vertex id that is out of range", element_name(mesh, element));
      }
      if (std::count(ids.begin(), ids.end(), ids[corner]) > 1) {
        refuse(mesh,
               "{} has the same vertex at two corners, at {}; remesh without collapsed elements",
               element_name(mesh, element), describe(mesh.corners[element][corner]));
      }
    }
  }
  return count_vertex_ids(mesh);
}

}  // namespace

PartLink Incidence::Star::first_corner(int corner) const {
  return link_between(*lists_[corner], *lists_[corner], 0);
}

PartLink Incidence::Star::first_edge(int from, int to) const {
  const std::int32_t* start = lists_[from];
  const std::int32_t* end = lists_[to];
  meet(start, end, 1);
  return link_between(*start, *end, *start < *end ? 0 : 1);
}

PartLink Incidence::Star::first_face(int face) const {
  auto at = on_face(lists_, face);
  for (;; ++at[0]) {
    meet(at[0], at[3], 2);
    // Both diagonals are in this element; they must also be those of one face.
    while (*at[1] >> 3 < *at[0] >> 3) ++at[1];
    while (*at[2] >> 3 < *at[0] >> 3) ++at[2];
    const int diagonal = *at[0] ^ *at[3];
    const int side = *at[0] ^ *at[1];
    if ((*at[1] ^ *at[2]) != diagonal || (side & ~diagonal) != 0) continue;
    const int normal = 7 & ~diagonal;
    return link_between(*at[0], *at[3],
                        orientation_from_images(place_on_face(*at[0] & 7, normal),
                                                place_on_face(*at[1] & 7, normal)));
  }
}

Incidence::Incidence(const Mesh& mesh)
    : mesh_(mesh), starts_(count_checked_ids(mesh)), entries_(8 * mesh.element_count()) {
  for (const auto& ids : mesh.vertices) {
    for (const std::int32_t id : ids) ++starts_[id];
  }
  // Each list is filled from its end, which leaves its start behind.
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (std::int64_t element = mesh.element_count() - 1; element >= 0; --element) {
    const auto& soon = mesh.vertices[std::max<std::int64_t>(element - lookahead, 0)];
    const auto& later = mesh.vertices[std::max<std::int64_t>(element - 2 * lookahead, 0)];
    for (int corner = 7; corner >= 0; --corner) {
      __builtin_prefetch(&starts_[later[corner]]);
      __builtin_prefetch(&entries_[std::max(starts_[soon[corner]] - 1, 0)]);
      entries_[--starts_[mesh.vertices[element][corner]]] = 8 * element + corner;
    }
  }
}

Incidence::Star Incidence::star(std::int64_t element) const {
  const std::int64_t last = mesh_.element_count() - 1;
  const auto& soon = mesh_.vertices[std::min(element + lookahead, last)];
  const auto& later = mesh_.vertices[std::min(element + 2 * lookahead, last)];
  Star star;
  for (int corner = 0; corner < 8; ++corner) {
    __builtin_prefetch(&starts_[later[corner]]);
    const std::int32_t* list = &entries_[starts_[soon[corner]]];
    __builtin_prefetch(list);
    __builtin_prefetch(list + std::min<std::ptrdiff_t>(7, &entries_.back() - list));
    star.lists_[corner] = &entries_[starts_[mesh_.vertices[element][corner]]];
  }
  return star;
}

}  // namespace lockstep
