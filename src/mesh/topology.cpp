// Parts are first joined by their vertex ids, and then across periodic pairs. Merging the ids
// beforehand would not do: where a mesh is one or two elements thick, different edges and faces
// would have the same ids.

#include <lockstep/mesh/topology.hpp>

#include "mesh/checks/hanging_nodes.hpp"
#include "mesh/checks/overlaps.hpp"
#include "mesh/faces.hpp"
#include "mesh/incidence.hpp"
#include "mesh/refuse.hpp"

namespace lockstep {
namespace {

constexpr auto corners_of_part = [] {
  std::array<PartCorners, parts_per_element> table{};
  for (int part = 0; part < parts_per_element; ++part) table[part] = part_corners(part);
  return table;
}();

Orientation compose(Orientation first, Orientation second) {
  return orientation_from_images(orient_corner(second, orient_corner(first, 0)),
                                 orient_corner(second, orient_corner(first, 1)));
}

Orientation invert(Orientation orientation) {
  return (orientation & 4) != 0 ? 4 | orient_corner(4, orientation & 3) : orientation;
}

std::int32_t index_of(const PartLink& link) { return link.element * parts_per_element + link.part; }

PartLink link_to(std::int32_t element, int part) {
  return {element, static_cast<std::uint8_t>(part), 0};
}

/// Links every part to the first one with the same vertices.
std::vector<PartLink> link_by_vertices(const Mesh& mesh) {
  const Incidence incidence(mesh);
  std::vector<PartLink> links;
  links.reserve(mesh.element_count() * parts_per_element);
  for (std::int32_t element = 0; element < mesh.element_count(); ++element) {
    const Incidence::Star star = incidence.star(element);
    for (int part = 0; part < parts_per_element; ++part) {
      const auto& [count, corners] = corners_of_part[part];
      links.push_back(count == 1   ? star.first_corner(corners[0])
                      : count == 2 ? star.first_edge(corners[0], corners[1])
                      : count == 4 ? star.first_face(face_of_part(part))
                                   : link_to(element, part));
    }
  }
  return links;
}

/// Follows links from `link` to a first copy.
PartLink resolve(const std::vector<PartLink>& links, PartLink link) {
  for (PartLink next = links[index_of(link)]; index_of(next) != index_of(link);
       next = links[index_of(link)]) {
    link = {next.element, next.part, compose(link.orientation, next.orientation)};
  }
  return link;
}

/// The part of `face` at (u, v), each 0 (low end), 1 (inside) or 2 (high end).
PartLink part_on_face(ElementFace face, int u, int v) {
  const int u_stride = face.face < 2 ? 3 : 1;
  const int v_stride = face.face < 4 ? 9 : 3;
  return link_to(face.element, face_part(face.face) + (u - 1) * u_stride + (v - 1) * v_stride);
}

/// Joins the nine parts of two faces; the later first copy of each links to the earlier.
void join_periodic(const Mesh& mesh, const PeriodicPair& pair, std::vector<PartLink>& links) {
  for (int v = 0; v < 3; ++v) {
    for (int u = 0; u < 3; ++u) {
      const auto image = orient(pair.orientation, u, v, 3);
      PartLink across = part_on_face(pair.partner, image[0], image[1]);
      if (u == 1) across.orientation = v == 1 ? pair.orientation : pair.orientation & 1;
      if (u != 1 && v == 1) across.orientation = pair.orientation >> 1 & 1;

      PartLink earlier = resolve(links, part_on_face(pair.face, u, v));
      PartLink later = resolve(links, across);
      if (index_of(later) < index_of(earlier)) std::swap(earlier, later);
      earlier.orientation = compose(invert(later.orientation), earlier.orientation);
      if (index_of(later) == index_of(earlier) && earlier.orientation != 0) {
        refuse(mesh, "periodic faces do not match: {} is joined to {} with a twist",
               describe(mesh, pair.face), describe(mesh, pair.partner));
      }
      links[index_of(later)] = earlier;
    }
  }
}

void check_pair(const Mesh& mesh, const PeriodicPair& pair) {
  for (const ElementFace& face : {pair.face, pair.partner}) {
    if (face.element < 0 || face.element >= mesh.element_count() || face.face < 0 ||
        face.face > 5) {
      refuse(mesh, "a periodic pair names a face that does not exist");
    }
  }
  if (pair.face == pair.partner) {
    refuse(mesh, "{} is its own periodic partner", describe(mesh, pair.face));
  }
}

std::int32_t first_face_number(const std::vector<PartLink>& links, std::int32_t face) {
  const PartLink first = links[index_of(link_to(face / 6, face_part(face % 6)))];
  return 6 * first.element + face_of_part(first.part);
}

[[noreturn]] void refuse_third_copy(const Mesh& mesh, const std::vector<PartLink>& links,
                                    std::int32_t third) {
  const std::int32_t first = first_face_number(links, third);
  std::int32_t second = first + 1;
  while (first_face_number(links, second) != first) ++second;
  const ElementFace shared{first / 6, first % 6};
  refuse(mesh,
         "{} is shared by three elements: {}, {} and {}{}; it is at {}: remove the element that is "
         "doubled or overlaps there",
         describe(mesh, shared), shown_number(mesh, first / 6), shown_number(mesh, second / 6),
         shown_number(mesh, third / 6),
         mesh.periodic_pairs.empty() ? "" : ", periodic partners included",
         describe_centre(mesh, shared));
}

/// The faces that have no second copy.
std::vector<BoundaryFace> find_boundary(const Mesh& mesh, const std::vector<PartLink>& links) {
  const auto face_count = static_cast<std::int32_t>(6 * mesh.element_count());
  std::vector<bool> is_shared(face_count);
  for (std::int32_t face = 0; face < face_count; ++face) {
    const std::int32_t first = first_face_number(links, face);
    if (first == face) continue;
    if (is_shared[first]) refuse_third_copy(mesh, links, face);
    is_shared[first] = true;
    is_shared[face] = true;
  }
  return faces_without(mesh, is_shared);
}

}  // namespace

Topology::Topology(const Mesh& mesh) : links_(link_by_vertices(mesh)) {
  for (const PeriodicPair& pair : mesh.periodic_pairs) {
    check_pair(mesh, pair);
    join_periodic(mesh, pair, links_);
  }
  if (!mesh.periodic_pairs.empty()) {
    for (PartLink& link : links_) link = resolve(links_, link);
  }
  boundary_ = find_boundary(mesh, links_);
  refuse_hanging_nodes(mesh, boundary_);
  refuse_overlaps(mesh, boundary_);
}

}  // namespace lockstep
