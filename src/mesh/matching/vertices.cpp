#include "mesh/matching/vertices.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <lockstep/mesh/matching.hpp>

#include <lockstep/coop/float_mode.hpp>

#include "mesh/matching/tolerance.hpp"
#include "mesh/matching/touching_faces.hpp"
#include "mesh/refuse.hpp"

namespace lockstep {
namespace {

double corner_tolerance(const Mesh& mesh, std::int64_t element, int corner) {
  const auto& corners = mesh.corners[element];
  const double shortest = shortest_edge_at(corners, corner);
  if (shortest == 0 || !std::isfinite(shortest)) {
    refuse(mesh, "{} has an edge of length {} at {}; remesh without collapsed elements",
           element_name(mesh, element), shortest, describe(corners[corner]));
  }
  return relative_tolerance * shortest;
}

/// The distinct vertices seen so far, in hashed grids of several cell sizes. A vertex goes into the
/// grid whose cells are about as large as its shortest edge, so cells hold few vertices however
/// strongly the mesh is graded.
class VertexGrids {
 public:
  /// A corner, and where its vertex will be if it is the first there.
  struct Probe {
    Point point;
    double tolerance;
    double cell_size;
    std::size_t bucket;
  };

  explicit VertexGrids(std::int64_t element_count)
      : heads_(std::bit_ceil(static_cast<std::uint64_t>(2 * element_count + 8)), none) {
    vertices_.reserve(element_count + element_count / 4);
  }

  Probe make_probe(const Point& point, double tolerance) const {
    // Cell sizes are powers of 4, from 32 to 128 tolerances.
    const double cell_size = std::ldexp(1.0, (std::ilogb(tolerance) + 7) & ~1);
    const Probe probe{point, tolerance, cell_size, bucket(cell_of(point, 0, cell_size), cell_size)};
    __builtin_prefetch(&heads_[probe.bucket]);
    return probe;
  }

  /// Asks for the memory that the probes will need, all at once rather than one after another.
  void prefetch(std::span<const Probe> probes) const {
    for (const int depth : {0, 1}) {
      for (const Probe& probe : probes) {
        std::int32_t id = heads_[probe.bucket];
        if (id != none && depth == 1) id = vertices_[id].next_in_bucket;
        if (id == none) continue;
        __builtin_prefetch(&vertices_[id].point);
        __builtin_prefetch(&vertices_[id].next_in_bucket);
      }
    }
  }

  std::int32_t find_or_add(const Probe& probe) {
    std::int32_t id = find_in_bucket(probe, probe.bucket);
    if (id == none) id = find_in_grid(probe, probe.cell_size);
    for (const double other_size : cell_sizes_) {
      if (id == none && other_size != probe.cell_size) id = find_in_grid(probe, other_size);
    }
    if (id != none) return id;

    if (std::ranges::find(cell_sizes_, probe.cell_size) == cell_sizes_.end()) {
      cell_sizes_.push_back(probe.cell_size);
    }
    std::int32_t& head = heads_[probe.bucket];
    vertices_.push_back({probe.point, probe.tolerance, head});
    head = static_cast<std::int32_t>(vertices_.size() - 1);
    return head;
  }

 private:
  static constexpr std::int32_t none = -1;

  struct Vertex {
    Point point;
    double tolerance;
    std::int32_t next_in_bucket;
  };

  /// The offset keeps cell walls away from the round coordinates that meshes favour.
  static Point cell_of(const Point& point, double shift, double cell_size) {
    Point cell{};
    for (int axis = 0; axis < 3; ++axis) {
      cell[axis] = std::floor((point[axis] + shift) / cell_size + 0.37);
    }
    return cell;
  }

  std::size_t bucket(const Point& cell, double cell_size) const {
    std::uint64_t hash = 0;
    for (const double value : {cell_size, cell[0], cell[1], cell[2]}) {
      hash = ((hash ^ hash >> 32) + std::rotr(std::bit_cast<std::uint64_t>(value), 32)) *
             0x9e3779b97f4a7c15;
    }
    return hash >> std::countl_zero(heads_.size() - 1);
  }

  std::int32_t find_in_bucket(const Probe& probe, std::size_t index) const {
    for (auto id = heads_[index]; id != none; id = vertices_[id].next_in_bucket) {
      const Vertex& vertex = vertices_[id];
      if (distance(vertex.point, probe.point) <= std::min(probe.tolerance, vertex.tolerance))
        return id;
    }
    return none;
  }

  /// Looks in the cells, mostly one and at most eight, that can hold a match.
  std::int32_t find_in_grid(const Probe& probe, double cell_size) const {
    const double reach = std::min(probe.tolerance, cell_size / 32);
    const Point low = cell_of(probe.point, -reach, cell_size);
    const Point high = cell_of(probe.point, reach, cell_size);
    const int straddled =
        int{low[0] != high[0]} | int{low[1] != high[1]} << 1 | int{low[2] != high[2]} << 2;
    for (int choice = 0; choice <= straddled; ++choice) {
      if ((choice & ~straddled) != 0) continue;
      Point cell = low;
      for (int axis = 0; axis < 3; ++axis) {
        if ((choice >> axis & 1) != 0) cell[axis] = high[axis];
      }
      if (const auto id = find_in_bucket(probe, bucket(cell, cell_size)); id != none) return id;
    }
    return none;
  }

  std::vector<std::int32_t> heads_;
  std::vector<Vertex> vertices_;
  std::vector<double> cell_sizes_;
};

}  // namespace

double shortest_edge_at(const Corners& corners, int corner) {
  const auto squared = [&](int bit) {
    const Point edge = minus(corners[corner], corners[corner ^ bit]);
    return inner(edge, edge);
  };
  return std::sqrt(std::min({squared(1), squared(2), squared(4)}));
}

void match_close_corners(Mesh& mesh) {
  constexpr std::int64_t batch = 16;
  VertexGrids grids(mesh.element_count());
  std::vector<VertexGrids::Probe> probes;
  mesh.vertices.resize(mesh.corners.size());
  for (std::int64_t first = 0; first < mesh.element_count(); first += batch) {
    probes.clear();
    for (auto element = first; element < std::min(first + batch, mesh.element_count()); ++element) {
      for (int corner = 0; corner < 8; ++corner) {
        const double tolerance = corner_tolerance(mesh, element, corner);
        probes.push_back(grids.make_probe(mesh.corners[element][corner], tolerance));
      }
    }
    grids.prefetch(probes);
    for (std::size_t index = 0; index < probes.size(); ++index) {
      mesh.vertices[first + index / 8][index % 8] = grids.find_or_add(probes[index]);
    }
  }
}

void match_vertices(Mesh& mesh) {
  const StrictFloatMode mode;
  match_close_corners(mesh);
  // What rounding has kept apart beside thin layers is left as outer faces that touch.
  join_faces(mesh, find_touching_faces(mesh, outer_faces(mesh)));
}

}  // namespace lockstep
