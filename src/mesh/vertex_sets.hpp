#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "mesh/faces.hpp"

namespace lockstep {

/// Sets of vertex ids that are joined, each known by its lowest id.
class VertexSets {
 public:
  explicit VertexSets(std::int32_t count) : lower_(count) {
    std::iota(lower_.begin(), lower_.end(), 0);
  }

  std::int32_t lowest(std::int32_t id) {
    while (lower_[id] != id) id = lower_[id] = lower_[lower_[id]];
    return id;
  }

  void join(std::int32_t one, std::int32_t other) {
    const std::int32_t a = lowest(one);
    const std::int32_t b = lowest(other);
    lower_[std::max(a, b)] = std::min(a, b);
  }

  /// Joins each vertex of one face to its counterpart on the other.
  void join(const Mesh& mesh, const PeriodicPair& pair) {
    const QuadIds ours = face_vertices(mesh, pair.face);
    const QuadIds theirs = face_vertices(mesh, pair.partner);
    for (int k = 0; k < 4; ++k) join(ours[k], theirs[orient_corner(pair.orientation, k)]);
  }

 private:
  std::vector<std::int32_t> lower_;
};

}  // namespace lockstep
