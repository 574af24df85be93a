#include "mesh/nek/walls.hpp"

#include "mesh/disjoint_sets.hpp"
#include "mesh/faces.hpp"
#include "mesh/id_table.hpp"
#include "mesh/matching/tolerance.hpp"
#include "mesh/reading.hpp"
#include "mesh/refuse.hpp"

namespace lockstep {
namespace {

std::int32_t number_of(ElementFace face) { return 6 * face.element + face.face; }

/// 8 element + corner, for corner `k` of the face.
std::int32_t copy_at(ElementFace face, int k) {
  return 8 * face.element + corners_of_face[face.face][k];
}

const Point& position(const Mesh& mesh, std::int32_t copy) {
  return mesh.corners[copy / 8][copy % 8];
}

std::vector<bool> mark_labelled_faces(const Mesh& mesh) {
  std::vector<bool> marks(6 * mesh.element_count());
  for (const Label& label : mesh.labels) {
    for (const ElementFace& face : label.faces) marks[number_of(face)] = true;
  }
  return marks;
}

/// Calls `visit` with both copies of every inner face that has `least` or more marked vertices.
template <class Visit>
void for_each_inner_face(const Mesh& mesh, const Incidence& incidence,
                         const std::vector<bool>& marks, int least, const Visit& visit) {
  const auto has_enough = [&](const auto& ids) {
    return std::ranges::count_if(ids, [&](std::int32_t id) { return marks[id]; }) >= least;
  };
  for (std::int32_t element = 0; element < mesh.element_count(); ++element) {
    if (!has_enough(mesh.vertices[element])) continue;
    const Incidence::Star star = incidence.star(element);
    for (ElementFace face{element, 0}; face.face < 6; ++face.face) {
      if (!has_enough(face_vertices(mesh, face))) continue;
      const PartLink first = star.first_face(face.face);
      if (first.element == element) continue;
      visit(PeriodicPair{face, {first.element, face_of_part(first.part)}, first.orientation});
    }
  }
}

double rounding_of_labelled_faces(const Mesh& mesh) {
  double magnitude = 0;
  for (const Label& label : mesh.labels) {
    for (const ElementFace& face : label.faces) {
      magnitude = std::max(magnitude, magnitude_of(mesh, face_corners(mesh, face)));
    }
  }
  return six_digits * magnitude;
}

/// The vertices whose copies on labelled faces are more than `rounding` apart.
std::vector<bool> mark_wide_vertices(const Mesh& mesh, double rounding) {
  std::vector<std::int32_t> first_copy(count_vertex_ids(mesh), -1);
  std::vector<bool> marks(first_copy.size());
  for (const Label& label : mesh.labels) {
    for (const ElementFace& face : label.faces) {
      const QuadIds ids = face_vertices(mesh, face);
      for (int k = 0; k < 4; ++k) {
        std::int32_t& first = first_copy[ids[k]];
        if (first < 0) first = copy_at(face, k);
        const double gap = distance(position(mesh, first), position(mesh, copy_at(face, k)));
        if (gap > rounding) marks[ids[k]] = true;
      }
    }
  }
  return marks;
}

double widest_gap(const Mesh& mesh, const PeriodicPair& pair) {
  const Quad ours = face_corners(mesh, pair.face);
  const Quad theirs = counterparts_of(mesh, pair);
  double gap = 0;
  for (int k = 0; k < 4; ++k) gap = std::max(gap, distance(ours[k], theirs[k]));
  return gap;
}

}  // namespace

void reopen_narrow_gaps(Mesh& mesh) {
  const double rounding = rounding_of_labelled_faces(mesh);
  const std::vector<bool> is_wide = mark_wide_vertices(mesh, rounding);
  if (std::ranges::count(is_wide, true) == 0) return;

  // Copies of such a vertex stay one only where faces other than the gap's walls connect them.
  const std::vector<bool> is_labelled = mark_labelled_faces(mesh);
  const auto copy_count = static_cast<std::int32_t>(8 * mesh.element_count());
  DisjointSets copies(copy_count);
  std::vector<PeriodicPair> walls;
  for_each_inner_face(mesh, Incidence(mesh), is_wide, 1, [&](const PeriodicPair& pair) {
    if (is_labelled[number_of(pair.face)] && is_labelled[number_of(pair.partner)] &&
        widest_gap(mesh, pair) > rounding) {
      walls.push_back(pair);
      return;
    }
    for (int k = 0; k < 4; ++k) {
      copies.join(copy_at(pair.face, k), copy_at(pair.partner, orient_corner(pair.orientation, k)));
    }
  });

  IdTable new_ids(2 * std::int64_t{copy_count});
  for (std::int32_t copy = 0; copy < copy_count; ++copy) {
    std::int32_t& id = mesh.vertices[copy / 8][copy % 8];
    id = new_ids.insert(is_wide[id] ? copy_count + copies.lowest(copy) : id);
  }

  std::erase_if(walls, [&](const PeriodicPair& pair) {
    return sorted(face_vertices(mesh, pair.face)) == sorted(face_vertices(mesh, pair.partner));
  });
  if (walls.empty()) return;
  mesh.notes.push_back(fmt::format(
      "kept {} of faces apart that nearly touch but both have boundary records, the first at {}",
      counted(std::ssize(walls), "pair"), describe_centre(mesh, walls[0].face)));
}

void note_inner_records(Mesh& mesh, const Incidence& incidence) {
  std::vector<bool> is_on_label(count_vertex_ids(mesh));
  for (const Label& label : mesh.labels) {
    for (const ElementFace& face : label.faces) {
      for (const std::int32_t id : face_vertices(mesh, face)) is_on_label[id] = true;
    }
  }
  const std::vector<bool> is_labelled = mark_labelled_faces(mesh);
  std::vector<ElementFace> inner;
  for_each_inner_face(mesh, incidence, is_on_label, 4, [&](const PeriodicPair& pair) {
    if (is_labelled[number_of(pair.partner)]) {
      inner.push_back(pair.partner);
    } else if (is_labelled[number_of(pair.face)]) {
      inner.push_back(pair.face);
    }
  });
  note_inner_labels(mesh, inner);
}

}  // namespace lockstep
