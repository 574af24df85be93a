// A link may list its nodes, give its map, or both, and the file may or may not have cells on the
// linked surfaces. Each face is found, and then its partner, from whatever is there.
#include "mesh/gmsh/periodic_links.hpp"

#include <bit>
#include <set>
#include <unordered_map>

#include "mesh/matching/periodic.hpp"
#include "mesh/matching/touching_faces.hpp"
#include "mesh/refuse.hpp"

namespace lockstep::gmsh {
namespace {

/// From each vertex of the copy to that of the master, or to -1 if the link does not say.
using VertexMap = std::unordered_map<std::int32_t, std::int32_t>;

using Matrix = std::array<double, 16>;
using MatrixBits = std::array<std::uint64_t, 16>;

/// A point of the master, and where the map takes it.
struct Anchor {
  Point original;
  Point image;
};

/// The point that the rotation in `map` takes to `image`, if it is shifted to fit the anchor.
Point preimage(const Matrix& map, const Anchor& anchor, const Point& image, int dimension) {
  const auto column = [&](int k) {
    if (dimension == 2) return k == 2 ? Point{0, 0, 1} : Point{map[k], map[4 + k], 0};
    return Point{map[k], map[4 + k], map[8 + k]};
  };
  const Point shifted = minus(image, anchor.image);
  return plus(anchor.original, components_along({column(0), column(1), column(2)}, shifted));
}

class Linker {
 public:
  Linker(const Contents& contents, const Surface& surface, Mesh& mesh)
      : contents_(contents), surface_(surface), mesh_(mesh), locator_(mesh, surface.faces()) {
    const Cells& cells = contents.cells[mesh.dimension - 1];
    for (const Cell& cell : cells.list) {
      auto& faces = faces_under_cells_[contents.whole({mesh.dimension - 1, cell.entity})];
      if (const auto face = surface.find(cells.nodes_of(cell))) faces.insert(*face);
    }
    for (const auto& [entity, faces] : faces_under_cells_) add_middle(entity, faces);
    for (const NodeBlock& block : contents.node_blocks) {
      node_blocks_[contents.whole(block.entity)].push_back(block);
    }
    for (const PeriodicLink& link : contents.links) add_anchor(link);
  }

  void add(const PeriodicLink& link) {
    VertexMap masters = listed_masters(link);
    const std::size_t count_before = mesh_.periodic_pairs.size();
    if (const auto found = faces_under_cells_.find(link.copy); found != faces_under_cells_.end()) {
      for (const ElementFace& face : found->second) join(link, masters, face);
    } else if (!masters.empty() || contents_.entities.contains(link.copy)) {
      add_own_vertices(link.copy, masters);
      for (const ElementFace& face : faces_among(masters)) join(link, masters, face);
    } else {
      for (const ElementFace& face : surface_.faces()) join_if_mapped(link, face);
    }
    if (mesh_.periodic_pairs.size() > count_before) return;
    mesh_.notes.push_back(fmt::format("the periodic link from {} has no outer faces, and no effect",
                                      describe_link(link)));
  }

 private:
  std::string describe_link(const PeriodicLink& link) const {
    return fmt::format("{} {} to {}", mesh_.dimension == 3 ? "surface" : "curve", link.copy.tag,
                       link.master);
  }

  /// Gmsh does not scale a map with the nodes, so a listed pair is the better guide to its shift.
  /// The points that bound a surface have one even if the surface has none.
  void add_anchor(const PeriodicLink& link) {
    if (!link.map || link.node_pairs.empty()) return;
    const std::int32_t image = contents_.node_places.find(link.node_pairs[0][0]);
    const std::int32_t original = contents_.node_places.find(link.node_pairs[0][1]);
    if (image == IdTable::absent || original == IdTable::absent) return;
    anchors_.try_emplace(std::bit_cast<MatrixBits>(*link.map),
                         Anchor{contents_.points[original], contents_.points[image]});
  }

  /// Version 2 may list no pair at all. A map also takes the mean of the faces to that of the
  /// copies.
  void add_middle(Key entity, const std::set<ElementFace>& faces) {
    if (faces.empty()) return;
    const Point origin = centre_of(face_corners(mesh_, *faces.begin()));
    Point sum{};
    for (const ElementFace& face : faces) {
      sum = plus(sum, minus(centre_of(face_corners(mesh_, face)), origin));
    }
    middles_[entity] = plus(origin, scaled(1.0 / faces.size(), sum));
  }

  VertexMap listed_masters(const PeriodicLink& link) const {
    VertexMap masters;
    for (const auto& pair : link.node_pairs) {
      const auto copies = surface_.vertices_at(contents_.node_places.find(pair[0]));
      const auto originals = surface_.vertices_at(contents_.node_places.find(pair[1]));
      for (std::size_t k = 0; k < copies.size(); ++k) {
        masters[copies[k]] = originals.empty() ? -1 : originals[k];
      }
    }
    return masters;
  }

  /// Adds the vertices that version 4 files under an entity, or under those that bound it.
  void add_own_vertices(Key entity, VertexMap& masters) {
    std::set<Key> closure{entity};
    // Bounds have a lower dimension, so they sort before the entity that is being visited.
    for (auto key = closure.rbegin(); key != closure.rend(); ++key) {
      const Key current = *key;
      for (const NodeBlock& block : node_blocks_[current]) {
        for (std::int32_t node = block.begin; node < block.end; ++node) {
          for (const std::int32_t vertex : surface_.vertices_at(node)) masters.emplace(vertex, -1);
        }
      }
      const auto found = contents_.entities.find(current);
      if (found == contents_.entities.end()) continue;
      for (const std::int32_t tag : found->second.bounds)
        closure.insert({current.dimension - 1, tag});
    }
  }

  std::set<ElementFace> faces_among(const VertexMap& vertices) const {
    const auto is_among = [&](std::int32_t vertex) { return vertices.contains(vertex); };
    std::set<ElementFace> faces;
    for (const auto& [vertex, master] : vertices) {
      for (const Surface::Entry& entry : surface_.with_lowest_vertex(vertex)) {
        if (std::ranges::all_of(entry.sorted_vertices, is_among)) faces.insert(entry.face);
      }
    }
    return faces;
  }

  std::optional<PeriodicPair> pair_by_map(const PeriodicLink& link, ElementFace face) const {
    if (!link.map) return std::nullopt;
    const Matrix& map = *link.map;
    const auto pair_with = [&](Anchor anchor) {
      if (mesh_.dimension == 2) anchor.original[2] = anchor.image[2] = 0;
      Quad corners = face_corners(mesh_, face);
      for (Point& corner : corners) corner = preimage(map, anchor, corner, mesh_.dimension);
      return locator_.find_partner(face, corners);
    };
    if (const auto listed = anchors_.find(std::bit_cast<MatrixBits>(map));
        listed != anchors_.end()) {
      if (const auto pair = pair_with(listed->second)) return pair;
    }
    const auto original = middles_.find({link.copy.dimension, link.master});
    const auto image = middles_.find(link.copy);
    if (original != middles_.end() && image != middles_.end()) {
      if (const auto pair = pair_with({original->second, image->second})) return pair;
    }
    return pair_with({{}, {map[3], map[7], map[11]}});
  }

  std::optional<PeriodicPair> find_pair(const PeriodicLink& link, const VertexMap& masters,
                                        ElementFace face) const {
    QuadIds images = face_vertices(mesh_, face);
    for (std::int32_t& vertex : images) {
      const auto found = masters.find(vertex);
      if (found == masters.end() || found->second < 0) return pair_by_map(link, face);
      vertex = found->second;
    }
    const auto partner = surface_.find(images);
    const auto orientation = partner ? align(images, face_vertices(mesh_, *partner)) : std::nullopt;
    if (!partner || !orientation) return std::nullopt;
    return PeriodicPair{face, *partner, *orientation};
  }

  void join(const PeriodicLink& link, const VertexMap& masters, ElementFace face) {
    const auto pair = find_pair(link, masters, face);
    if (!pair) {
      refuse(mesh_,
             "periodic faces do not match: in the link from {}, no outer face is the counterpart "
             "of {}, at {}; give both sides the same surface mesh, or drop the file's links with "
             "--periodic none",
             describe_link(link), describe(mesh_, face), describe_centre(mesh_, face));
    }
    if (!are_congruent(mesh_, *pair)) refuse_mismatch(mesh_, face, pair->partner);
    mesh_.periodic_pairs.push_back(*pair);
  }

  /// With nothing but the map to go by, every face that it takes onto another is periodic.
  void join_if_mapped(const PeriodicLink& link, ElementFace face) {
    const auto pair = pair_by_map(link, face);
    if (pair && lie_back_to_back(mesh_, *pair) && are_congruent(mesh_, *pair)) {
      mesh_.periodic_pairs.push_back(*pair);
    }
  }

  const Contents& contents_;
  const Surface& surface_;
  Mesh& mesh_;
  FaceLocator locator_;
  std::map<Key, std::set<ElementFace>> faces_under_cells_;
  std::map<Key, std::vector<NodeBlock>> node_blocks_;
  std::map<MatrixBits, Anchor> anchors_;
  std::map<Key, Point> middles_;
};

}  // namespace

void add_periodic_pairs(const Contents& contents, const Surface& surface, Mesh& mesh) {
  if (contents.links.empty()) return;
  Linker linker(contents, surface, mesh);
  for (const PeriodicLink& link : contents.links) {
    if (link.copy.dimension == mesh.dimension - 1) linker.add(link);
  }
}

}  // namespace lockstep::gmsh
