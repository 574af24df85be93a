// Partitions that are hard for an exchange, and spaces as a flow code would hand them over.
#pragma once

#include <string>
#include <vector>

#include <lockstep/mesh/partition.hpp>

#include "support/in_process.hpp"
#include "support/meshes.hpp"
#include "support/spaces.hpp"

namespace lockstep::test {

struct Split {
  std::string name;
  Mesh mesh;
  int order;
  int ranks;
  std::vector<int> partition;  ///< Empty for METIS.
};

inline void PrintTo(const Split& split, std::ostream* stream) { *stream << split.name; }

/// Two boxes of 2 x 2 x 1 elements that do not touch.
inline Mesh two_islands() {
  Mesh mesh = box_mesh(4, 2, 1);
  for (std::int32_t element = 0; element < mesh.element_count(); ++element) {
    for (Point& corner : mesh.corners[element]) corner[0] += element % 4 < 2 ? 0 : 1;
  }
  match_vertices(mesh);
  return mesh;
}

inline Mesh turned(Mesh mesh) {
  rotate_randomly(mesh, 7);
  return mesh;
}

inline std::vector<Split> hard_splits() {
  std::vector<int> centre_apart(27, 0);
  centre_apart[13] = 1;
  return {
      {"metis", turned(kershaw_mesh(4, 0.5)), 3, 3, {}},
      {"random", mixed_mesh(), 7, 5, partition_at_random(12, 5, 1)},
      {"more_ranks_than_elements", box_mesh(3, 1, 1), 4, 5, {}},
      {"first_rank_empty", mixed_mesh(), 2, 3, {1, 2, 1, 2, 1, 2, 2, 2, 1, 1, 1, 2}},
      {"no_boundary_face", turned(box_mesh(3, 3, 3)), 3, 2, centre_apart},
      {"no_peer", two_islands(), 4, 3, {0, 1, 2, 2, 1, 0, 2, 2}},
      {"only_an_edge", turned(box_mesh(2, 2, 2)), 1, 3, {0, 2, 2, 1, 0, 2, 2, 1}},
      {"only_a_corner", turned(box_mesh(2, 2, 2)), 1, 3, {0, 2, 2, 2, 2, 2, 2, 1}},
      {"periodic_neighbour", turned(periodic_box(4, 1, 2)), 5, 4, {0, 1, 2, 3, 0, 1, 2, 3}},
      {"unequal_peer_lists", box_mesh(4, 2, 1), 3, 5, {0, 1, 2, 3, 4, 4, 4, 4}},
      {"algebraic_levels", kershaw_mesh(9, 0.5), 1, 3, partition_at_random(729, 3, 4)},
      {"many_copies", fan_mesh(11), 4, 4, partition_at_random(22, 4, 2)},
  };
}

/// The arrays behind an OwnElements.
struct FlowCodeArrays {
  int order;
  std::vector<std::int64_t> numbers;
  std::vector<std::int64_t> ids;
  std::array<std::vector<double>, 3> position;

  /// These elements of a space in one process, in this order, numbered from 1 with gaps.
  FlowCodeArrays(const Space& whole, const std::vector<int>& elements) : order(whole.order()) {
    const std::vector<std::int32_t> nodes = local_nodes(whole);
    internal::ElementGeometry geometry(whole.mesh(), whole.data().basis);
    for (const int element : elements) {
      numbers.push_back(1 + 3 * element);
      geometry.locate(element);
      for (int point = 0; point < whole.points_per_element(); ++point) {
        // Scrambled, so that ids say nothing about a part's orientation.
        const std::int64_t node = nodes[element * whole.points_per_element() + point];
        ids.push_back((node * 2654435761 % 4294967291) << 20);
        for (int axis = 0; axis < 3; ++axis)
          position[axis].push_back(geometry.position[axis][point]);
      }
    }
  }

  OwnElements view() const { return {order, numbers, ids, position[0], position[1], position[2]}; }
};

}  // namespace lockstep::test
