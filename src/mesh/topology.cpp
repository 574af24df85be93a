// Parts are first joined by their vertex ids, and then across periodic pairs. Merging the ids
// beforehand would not do: where a mesh is one or two elements thick, different edges and faces
// would have the same ids.
#include <algorithm>
#include <optional>

#include <lockstep/mesh/topology.hpp>

#include "mesh/refuse.hpp"

namespace lockstep {
namespace {

constexpr std::int32_t none = -1;

constexpr auto corners_of_part = [] {
  std::array<PartCorners, parts_per_element> table{};
  for (int part = 0; part < parts_per_element; ++part) table[part] = part_corners(part);
  return table;
}();

/// The orientation that sends corners 0 and 1 of a face to `image0` and `image1`.
Orientation orientation_from_images(int image0, int image1) {
  const bool swaps = (image0 ^ image1) == 2;
  return swaps ? 4 | orient_corner(4, image0) : image0;
}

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

/// The vertex ids at a part's corners; places beyond their count hold `none`.
using PartVertices = std::array<std::int32_t, 4>;

PartVertices vertices_of(const Mesh& mesh, const PartLink& link) {
  PartVertices ids{none, none, none, none};
  const PartCorners& part = corners_of_part[link.part];
  for (int k = 0; k < part.count; ++k) ids[k] = mesh.vertices[link.element][part.corners[k]];
  return ids;
}

/// The orientation under which two parts have the same vertices, if there is one.
std::optional<Orientation> align(const PartVertices& ours, const PartVertices& theirs) {
  const auto image = [&](int k) {
    return static_cast<int>(std::ranges::find(theirs, ours[k]) - theirs.begin()) & 3;
  };
  const Orientation orientation = ours[1] == none ? 0 : orientation_from_images(image(0), image(1));
  for (int k = 0; k < 4; ++k) {
    if (ours[k] != theirs[orient_corner(orientation, k)]) return std::nullopt;
  }
  return orientation;
}

/// Checks the ids, and returns one more than the highest.
std::int32_t count_vertices(const Mesh& mesh) {
  if (mesh.element_count() > max_element_count) refuse(mesh, "there are too many elements");
  if (mesh.vertices.size() != mesh.corners.size()) {
    refuse(mesh, "not every element has vertex ids; match_vertices finds them");
  }
  std::int32_t count = 0;
  for (std::int64_t element = 0; element < mesh.element_count(); ++element) {
    auto ids = mesh.vertices[element];
    std::sort(ids.begin(), ids.end());
    if (ids.front() < 0 || ids.back() >= 8 * mesh.element_count()) {
      refuse(mesh, "element {} has a vertex id that is out of range", element + 1);
    }
    if (std::adjacent_find(ids.begin(), ids.end()) != ids.end()) {
      refuse(mesh, "element {} has the same vertex at two corners", element + 1);
    }
    count = std::max(count, ids.back() + 1);
  }
  return count;
}

/// Links every part with `corner_count` corners to the first one with the same vertices.
void link_by_vertices(const Mesh& mesh, std::int32_t vertex_count, int corner_count,
                      std::vector<PartLink>& links) {
  // First copies are chained under their lowest vertex, and mostly told apart by their highest.
  struct FirstCopy {
    std::int32_t index;
    std::int32_t highest_vertex;
    std::int32_t next;
  };
  std::vector<FirstCopy> first_copies;
  std::vector<std::int32_t> heads(vertex_count, none);

  const auto find_or_add = [&](const PartLink& part) {
    const PartVertices ids = vertices_of(mesh, part);
    const auto range = std::minmax_element(ids.begin(), ids.begin() + corner_count);
    std::int32_t& head = heads[*range.first];
    for (std::int32_t copy = head; copy != none; copy = first_copies[copy].next) {
      if (first_copies[copy].highest_vertex != *range.second) continue;
      const PartLink first = links[first_copies[copy].index];
      if (const auto orientation = align(ids, vertices_of(mesh, first))) {
        return PartLink{first.element, first.part, *orientation};
      }
    }
    first_copies.push_back({index_of(part), *range.second, head});
    head = static_cast<std::int32_t>(first_copies.size() - 1);
    return part;
  };

  for (std::int32_t element = 0; element < mesh.element_count(); ++element) {
    for (int part = 0; part < parts_per_element; ++part) {
      if (corners_of_part[part].count != corner_count) continue;
      const PartLink self = link_to(element, part);
      links[index_of(self)] = find_or_add(self);
    }
  }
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
               describe(pair.face), describe(pair.partner));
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
    refuse(mesh, "{} is its own periodic partner", describe(pair.face));
  }
}

/// The faces that have no second copy.
std::vector<BoundaryFace> find_boundary(const Mesh& mesh, const std::vector<PartLink>& links) {
  const auto face_number = [](const PartLink& link) {
    int face = 0;
    while (face_part(face) != link.part) ++face;
    return 6 * link.element + face;
  };
  const auto face_count = static_cast<std::int32_t>(6 * mesh.element_count());
  std::vector<std::int32_t> other_copy(face_count, none);
  for (std::int32_t face = 0; face < face_count; ++face) {
    const std::int32_t first = face_number(links[index_of(link_to(face / 6, face_part(face % 6)))]);
    if (first == face) continue;
    if (other_copy[first] != none) {
      refuse(mesh, "{} is shared by three elements: {}, {} and {}{}",
             describe({first / 6, first % 6}), first / 6 + 1, other_copy[first] / 6 + 1,
             face / 6 + 1, mesh.periodic_pairs.empty() ? "" : ", periodic partners included");
    }
    other_copy[first] = face;
    other_copy[face] = first;
  }

  std::vector<BoundaryFace> boundary;
  for (std::int32_t face = 0; face < face_count; ++face) {
    if (other_copy[face] == none) boundary.push_back({face / 6, face % 6});
  }
  return boundary;
}

}  // namespace

Topology::Topology(const Mesh& mesh) {
  const std::int32_t vertex_count = count_vertices(mesh);
  links_.resize(mesh.element_count() * parts_per_element);
  for (std::int32_t element = 0; element < mesh.element_count(); ++element) {
    const PartLink interior = link_to(element, interior_part);
    links_[index_of(interior)] = interior;
  }
  for (const int corner_count : {1, 2, 4}) {
    link_by_vertices(mesh, vertex_count, corner_count, links_);
  }

  for (const PeriodicPair& pair : mesh.periodic_pairs) {
    check_pair(mesh, pair);
    join_periodic(mesh, pair, links_);
  }
  if (!mesh.periodic_pairs.empty()) {
    for (PartLink& link : links_) link = resolve(links_, link);
  }
  boundary_ = find_boundary(mesh, links_);
}

}  // namespace lockstep
