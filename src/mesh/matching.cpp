#include <algorithm>
#include <bit>
#include <cmath>

#include <lockstep/mesh/matching.hpp>

#include <lockstep/coop/float_mode.hpp>

#include "mesh/points.hpp"
#include "mesh/refuse.hpp"

namespace lockstep {
namespace {

/// As a fraction of the nearest edge's length: far above rounding, far below any real gap.
constexpr double relative_tolerance = 0.01;

double corner_tolerance(const Mesh& mesh, std::int64_t element, int corner) {
  const auto& corners = mesh.corners[element];
  const double shortest = std::min({distance(corners[corner], corners[corner ^ 1]),
                                    distance(corners[corner], corners[corner ^ 2]),
                                    distance(corners[corner], corners[corner ^ 4])});
  if (shortest == 0 || !std::isfinite(shortest)) {
    refuse(mesh, "element {} has an edge of length {}", element + 1, shortest);
  }
  return relative_tolerance * shortest;
}

/// The distinct vertices seen so far, in hashed grids of several cell sizes. A vertex goes into the
/// grid whose cells are about as large as its shortest edge, so cells hold few vertices however
/// strongly the mesh is graded.
class VertexGrids {
 public:
  explicit VertexGrids(std::int64_t element_count)
      : heads_(std::bit_ceil(static_cast<std::uint64_t>(2 * element_count + 8)), none) {}

  std::int32_t find_or_add(const Point& point, double tolerance) {
    // Cell sizes are powers of 4, from 32 to 128 tolerances.
    const double cell_size = std::ldexp(1.0, (std::ilogb(tolerance) + 7) & ~1);
    std::int32_t id = find(point, tolerance, cell_size);
    for (const double other_size : cell_sizes_) {
      if (id == none && other_size != cell_size) id = find(point, tolerance, other_size);
    }
    if (id != none) return id;

    if (std::ranges::find(cell_sizes_, cell_size) == cell_sizes_.end()) {
      cell_sizes_.push_back(cell_size);
    }
    std::int32_t& head = heads_[bucket(cell_of(point, 0, cell_size), cell_size)];
    vertices_.push_back({point, tolerance, head});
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

  /// Looks in the cells, mostly one and at most eight, that can hold a match.
  std::int32_t find(const Point& point, double tolerance, double cell_size) const {
    const double reach = std::min(tolerance, cell_size / 32);
    const Point low = cell_of(point, -reach, cell_size);
    const Point high = cell_of(point, reach, cell_size);
    const int straddled =
        int{low[0] != high[0]} | int{low[1] != high[1]} << 1 | int{low[2] != high[2]} << 2;
    for (int choice = 0; choice <= straddled; ++choice) {
      if ((choice & ~straddled) != 0) continue;
      Point cell = low;
      for (int axis = 0; axis < 3; ++axis) {
        if ((choice >> axis & 1) != 0) cell[axis] = high[axis];
      }
      for (auto id = heads_[bucket(cell, cell_size)]; id != none;) {
        const Vertex& vertex = vertices_[id];
        if (distance(vertex.point, point) <= std::min(tolerance, vertex.tolerance)) return id;
        id = vertex.next_in_bucket;
      }
    }
    return none;
  }

  std::vector<std::int32_t> heads_;
  std::vector<Vertex> vertices_;
  std::vector<double> cell_sizes_;
};

/// A face's corners, seen from its centre.
std::array<Point, 4> centred_corners(const Mesh& mesh, ElementFace face) {
  const PartCorners part = part_corners(face_part(face.face));
  std::array<Point, 4> points{};
  for (int k = 0; k < 4; ++k) points[k] = mesh.corners[face.element][part.corners[k]];
  for (int axis = 0; axis < 3; ++axis) {
    const double sum = (points[0][axis] + points[1][axis]) + (points[2][axis] + points[3][axis]);
    for (Point& point : points) point[axis] -= sum / 4;
  }
  return points;
}

}  // namespace

void match_vertices(Mesh& mesh) {
  const StrictFloatMode mode;
  VertexGrids grids(mesh.element_count());
  mesh.vertices.resize(mesh.corners.size());
  for (std::int64_t element = 0; element < mesh.element_count(); ++element) {
    for (int corner = 0; corner < 8; ++corner) {
      mesh.vertices[element][corner] =
          grids.find_or_add(mesh.corners[element][corner], corner_tolerance(mesh, element, corner));
    }
  }
}

PeriodicPair match_periodic_faces(const Mesh& mesh, ElementFace face, ElementFace partner) {
  const StrictFloatMode mode;
  const auto ours = centred_corners(mesh, face);
  const auto theirs = centred_corners(mesh, partner);
  const double tolerance =
      relative_tolerance * std::min({distance(ours[0], ours[1]), distance(ours[2], ours[3]),
                                     distance(ours[0], ours[2]), distance(ours[1], ours[3])});
  for (Orientation orientation = 0; orientation < 8; ++orientation) {
    bool fits = true;
    for (int k = 0; k < 4; ++k) {
      fits = fits && distance(ours[k], theirs[orient_corner(orientation, k)]) <= tolerance;
    }
    if (fits) return {face, partner, orientation};
  }
  refuse(
      mesh,
      "periodic faces do not match: {} is not a shifted copy of {} (rotations are not supported)",
      describe(face), describe(partner));
}

}  // namespace lockstep
