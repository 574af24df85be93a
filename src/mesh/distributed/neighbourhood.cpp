#include "mesh/distributed/neighbourhood.hpp"

#include <algorithm>
#include <utility>

#include "comm/collectives.hpp"
#include "mesh/box_tree.hpp"
#include "mesh/distributed/bisection.hpp"
#include "mesh/faces.hpp"
#include "mesh/id_table.hpp"
#include "mesh/matching/tolerance.hpp"
#include "mesh/matching/vertices.hpp"

namespace lockstep::internal {
namespace {

struct Draft {
  Corners corners;
  std::array<std::int32_t, 8> ids;  ///< The file's, if it has any.
  std::int32_t number;
};

/// Several times as far as two copies of a vertex may lie apart.
BoundingBox reach_of(const Draft& draft) {
  double edge = 0;
  for (int corner = 0; corner < 8; ++corner) {
    edge = std::max(edge, shortest_edge_at(draft.corners, corner));
  }
  return box_around(draft.corners, 5 * relative_tolerance * edge);
}

std::vector<BoundingBox> reaches_of(const std::vector<Draft>& drafts) {
  std::vector<BoundingBox> boxes(drafts.size());
  std::ranges::transform(drafts, boxes.begin(), reach_of);
  return boxes;
}

std::vector<Draft> own_drafts(const Communicator& ranks, MeshScan& scan) {
  Mesh run = std::exchange(scan.elements, {});
  run.vertices.resize(run.corners.size());
  std::vector<BoundingBox> boxes;
  boxes.reserve(run.corners.size());
  for (const Corners& corners : run.corners) boxes.push_back(box_around(corners));
  const std::vector<int> owners = bisect(ranks, boxes, scan.total);
  const auto first = static_cast<std::int32_t>(start_of_run(scan.total, scan.run, scan.runs));
  std::vector<std::vector<Draft>> leaving(ranks.size());
  for (std::int32_t element = 0; element < run.element_count(); ++element) {
    leaving[owners[element]].push_back(
        {run.corners[element], run.vertices[element], first + element});
  }
  run = {};
  leaving = all_to_all(ranks, leaving);
  return joined(leaving);
}

std::vector<Draft> drafts_touching(const Communicator& ranks, const std::vector<Draft>& own) {
  const std::vector<BoundingBox> boxes = reaches_of(own);
  const BoxTree of_ranks(all_gather(ranks, std::vector{enclose(boxes)}));
  std::vector<std::vector<Draft>> leaving(ranks.size());
  for (std::size_t element = 0; element < own.size(); ++element) {
    of_ranks.for_each_around(boxes[element], [&](std::int32_t rank) {
      if (rank != ranks.rank()) leaving[rank].push_back(own[element]);
    });
  }
  const std::vector<Draft> near = joined(all_to_all(ranks, leaving));
  const BoxTree of_near(reaches_of(near));
  std::vector<bool> touches(near.size());
  for (const BoundingBox& box : boxes) {
    of_near.for_each_around(box, [&](std::int32_t index) { touches[index] = true; });
  }
  std::vector<Draft> touching;
  for (std::size_t index = 0; index < near.size(); ++index) {
    if (touches[index]) touching.push_back(near[index]);
  }
  return touching;
}

using VertexIds = std::vector<std::array<std::int32_t, 8>>;

/// An element with a collapsed edge gets vertices of its own.
VertexIds vertices_by_position(const std::vector<Draft>& drafts) {
  Mesh sound;
  std::vector<bool> is_sound;
  for (const Draft& draft : drafts) {
    const auto has_edges = [&](int corner) { return shortest_edge_at(draft.corners, corner) > 0; };
    is_sound.push_back(std::ranges::all_of(std::array{0, 3, 5, 6}, has_edges));
    if (is_sound.back()) sound.corners.push_back(draft.corners);
  }
  match_close_corners(sound);
  std::int32_t unused = count_vertex_ids(sound);
  VertexIds vertices(drafts.size());
  for (std::size_t element = 0, next = 0; element < drafts.size(); ++element) {
    if (is_sound[element]) {
      vertices[element] = sound.vertices[next++];
    } else {
      for (std::int32_t& id : vertices[element]) id = unused++;
    }
  }
  return vertices;
}

/// A vertex is *loose* if its copies lie so far apart that one may be out of reach.
VertexIds vertices_by_id(const std::vector<Draft>& drafts, int dimension,
                         std::vector<bool>& is_loose) {
  IdTable table(8 * std::ssize(drafts));
  std::vector<Point> places;
  VertexIds vertices;
  for (const Draft& draft : drafts) {
    std::array<std::int32_t, 8>& ids = vertices.emplace_back();
    for (int corner = 0; corner < 1 << dimension; ++corner) {
      const std::int32_t id = ids[corner] = table.insert(draft.ids[corner]);
      if (dimension == 2) ids[corner + 4] = id;
      if (id == std::ssize(places)) places.push_back(draft.corners[corner]);
      const double gap = distance(places[id], draft.corners[corner]);
      if (gap > 0 && gap > relative_tolerance * shortest_edge_at(draft.corners, corner)) {
        is_loose[id] = true;
      }
    }
  }
  return vertices;
}

}  // namespace

Neighbourhood::Neighbourhood(const Communicator& ranks, MeshScan& scan) {
  const int dimension = scan.elements.dimension;
  std::vector<Draft> drafts = own_drafts(ranks, scan);
  for (const Draft& draft : drafts) own_.push_back(draft.number);
  const std::vector<Draft> others = drafts_touching(ranks, drafts);
  drafts.reserve(drafts.size() + others.size());
  drafts.insert(drafts.end(), others.begin(), others.end());
  std::ranges::sort(drafts, {}, &Draft::number);
  for (const Draft& draft : drafts) {
    elements_.push_back(draft.number);
    is_own_.push_back(std::ranges::binary_search(own_, draft.number));
  }
  std::vector<bool> is_loose(8 * drafts.size());
  vertices_ =
      scan.has_ids ? vertices_by_id(drafts, dimension, is_loose) : vertices_by_position(drafts);
  find_open_faces(dimension, is_loose);
}

void Neighbourhood::find_open_faces(int dimension, const std::vector<bool>& is_loose) {
  using Copy = std::pair<QuadIds, ElementFace>;
  std::vector<Copy> copies;
  copies.reserve(6 * vertices_.size());
  for (std::int32_t element = 0; element < std::ssize(vertices_); ++element) {
    for (int face = 0; face < 2 * dimension; ++face) {
      copies.push_back({sorted(on_face(vertices_[element], face)), {element, face}});
    }
  }
  std::ranges::sort(copies, {}, &Copy::first);
  for (std::size_t index = 0; index < copies.size(); ++index) {
    const QuadIds& ids = copies[index].first;
    const auto [element, face] = copies[index].second;
    const bool is_shared = (index > 0 && copies[index - 1].first == ids) ||
                           (index + 1 < copies.size() && copies[index + 1].first == ids);
    const bool is_sure =
        is_shared && std::ranges::none_of(ids, [&](int id) { return is_loose[id]; });
    if (is_own_[element] && !is_sure) open_faces_.push_back({elements_[element], face});
  }
  std::ranges::sort(open_faces_);
}

std::vector<std::int32_t> Neighbourhood::own_touching(std::span<const ElementFace> faces) const {
  std::vector<bool> is_touched(8 * vertices_.size());
  for (const ElementFace& face : faces) {
    const auto found = std::ranges::lower_bound(elements_, face.element);
    if (found == elements_.end() || *found != face.element) continue;
    for (const std::int32_t id : on_face(vertices_[found - elements_.begin()], face.face)) {
      is_touched[id] = true;
    }
  }
  std::vector<std::int32_t> touching;
  for (std::size_t element = 0; element < elements_.size(); ++element) {
    const bool touches =
        std::ranges::any_of(vertices_[element], [&](int id) { return is_touched[id]; });
    if (is_own_[element] && touches) touching.push_back(elements_[element]);
  }
  return touching;
}

}  // namespace lockstep::internal
