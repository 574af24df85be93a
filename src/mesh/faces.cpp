#include "mesh/faces.hpp"

#include "mesh/incidence.hpp"
#include "mesh/share.hpp"

namespace lockstep {
namespace {

Point uv_normal(const Quad& quad) {
  return cross(minus(quad[3], quad[0]), minus(quad[2], quad[1]));
}

/// Calls `visit` with the later and the first copy of each shared face, as 6 element + face.
template <class Visit>
void for_each_shared_face(const Mesh& mesh, const Visit& visit) {
  const Incidence incidence(mesh);
  for (std::int32_t element = 0; element < mesh.element_count(); ++element) {
    const Incidence::Star star = incidence.star(element);
    for (int face = 0; face < 6; ++face) {
      const PartLink first = star.first_face(face);
      if (first.element == element) continue;
      visit(6 * element + face, 6 * first.element + face_of_part(first.part));
    }
  }
}

}  // namespace

QuadIds sorted(QuadIds ids) {
  const auto order = [&](int a, int b) {
    const std::int32_t low = std::min(ids[a], ids[b]);
    ids[b] = std::max(ids[a], ids[b]);
    ids[a] = low;
  };
  order(0, 1);
  order(2, 3);
  order(0, 2);
  order(1, 3);
  order(1, 2);
  return ids;
}

Point outward_normal(const Mesh& mesh, ElementFace face) {
  const Quad quad = face_corners(mesh, face);
  const Quad opposite = face_corners(mesh, {face.element, face.face ^ 1});
  const Point normal = uv_normal(quad);
  double inwards = 0;
  for (int k = 0; k < 4; ++k) inwards += inner(normal, minus(opposite[k], quad[k]));
  return inwards > 0 ? scaled(-1, normal) : normal;
}

bool lie_back_to_back(const Mesh& mesh, const PeriodicPair& pair) {
  const auto turns_outwards = [&](ElementFace face) {
    return uv_normal(face_corners(mesh, face)) == outward_normal(mesh, face);
  };
  return (turns_outwards(pair.face) == turns_outwards(pair.partner)) == reflects(pair.orientation);
}

std::int32_t count_vertex_ids(const Mesh& mesh) {
  std::int32_t highest = -1;
  for (const auto& ids : mesh.vertices) highest = std::max(highest, std::ranges::max(ids));
  return highest + 1;
}

DisjointSets vertices_joined_by(const Mesh& mesh, std::span<const PeriodicPair> pairs) {
  DisjointSets sets(count_vertex_ids(mesh));
  for (const PeriodicPair& pair : pairs) {
    const QuadIds ours = face_vertices(mesh, pair.face);
    const QuadIds theirs = face_vertices(mesh, pair.partner);
    for (int k = 0; k < 4; ++k) sets.join(ours[k], theirs[orient_corner(pair.orientation, k)]);
  }
  return sets;
}

FacesAcross::FacesAcross(const Mesh& mesh) : others_(6 * mesh.element_count(), -1) {
  for_each_shared_face(mesh, [&](std::int32_t later, std::int32_t first) {
    others_[later] = first;
    others_[first] = later;
  });
}

std::optional<ElementFace> FacesAcross::operator()(ElementFace face) const {
  const std::int64_t index = 6 * std::int64_t{face.element} + face.face;
  if (index < 0 || index >= std::ssize(others_) || others_[index] < 0) return std::nullopt;
  return ElementFace{others_[index] / 6, others_[index] % 6};
}

std::vector<ElementFace> outer_faces(const Mesh& mesh) {
  std::vector<bool> is_shared(6 * mesh.element_count());
  for_each_shared_face(mesh, [&](std::int32_t later, std::int32_t first) {
    is_shared[later] = true;
    is_shared[first] = true;
  });
  for (const PeriodicPair& pair : mesh.periodic_pairs) {
    for (const ElementFace& face : {pair.face, pair.partner}) {
      const std::int64_t index = 6 * std::int64_t{face.element} + face.face;
      if (index >= 0 && index < std::ssize(is_shared)) is_shared[index] = true;
    }
  }
  return faces_without(mesh, is_shared);
}

std::vector<ElementFace> faces_without(const Mesh& mesh, const std::vector<bool>& marks) {
  std::vector<ElementFace> faces;
  if (mesh.share) {
    for (const ElementFace& given : mesh.share->surface) {
      const ElementFace face = unmirrored(mesh, given);
      if (!marks[6 * face.element + face.face]) faces.push_back(face);
    }
    std::ranges::sort(faces);
    return faces;
  }
  for (std::int32_t face = 0; face < std::ssize(marks); ++face) {
    if (!marks[face]) faces.push_back({face / 6, face % 6});
  }
  return faces;
}

}  // namespace lockstep
