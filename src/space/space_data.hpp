// What a Space holds, and the loop over its elements that set-up code uses.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include <lockstep/space.hpp>

#include "basis/basis.hpp"
#include "runtime/parallel.hpp"
#include "space/domain.hpp"
#include "space/element_geometry.hpp"
#include "space/numbering.hpp"

namespace lockstep {

struct Space::Data {
  std::shared_ptr<const internal::Domain> domain;
  const Mesh& mesh = domain->mesh;
  const internal::Connectivity& connectivity = domain->connectivity;
  internal::Basis basis;
  internal::Numbering numbering;
  std::vector<Shape> shapes;
  /// For each element, whether it is curved and operators recompute its geometry all the same.
  std::vector<std::uint8_t> triquadratic;
  std::int64_t total_nodes = 0;
  double volume = 0;

  /// What becomes of an element whose Jacobian is not positive at the points of this order.
  enum class Folded {
    refused,
    straightened,  ///< It counts as affine, which is close enough for a preconditioner.
  };

  /// Collective.
  Data(std::shared_ptr<const internal::Domain> given, int order, int threads,
       Folded folded = Folded::refused);

  const Communicator& ranks() const { return connectivity.ranks; }
  /// As `lockstep::resolve`, but leaving the other ranks of the node their cores, and fixing the
  /// GPU.
  Execution resolve(Execution wanted) const;
};

namespace internal {

/// Calls `visit(element, geometry)` for each element, in parallel, with the geometry measured. Each
/// thread works with a copy of `visit`, so that what it captures by value can serve as scratch.
void for_each_element(const Space::Data& space, int threads,
                      const std::function<void(std::int64_t, ElementGeometry&)>& visit);

/// Collective. Gives the ghosts of a node vector in host memory the values that their owners have.
void fill_ghosts(const Space::Data& space, int threads, const Buffer<double>& values);

/// Collective. A node vector in host memory, from each node's element and its place among the nodes
/// that this owns. No partition changes those.
Buffer<double> node_values(const Space::Data& space, int threads,
                           const std::function<double(std::int64_t element, int index)>& value_at);

/// Collective. Each node's place among the points of all ranks, as a whole number.
Buffer<double> node_places(const Space::Data& space, int threads);

/// An element-local array with the values of `at_node`.
template <class AtNode>
auto at_element_points(const Space::Data& space, int threads, const AtNode& at_node) {
  const std::int64_t cube = space.basis.cube();
  std::vector<decltype(at_node(0))> values(space.mesh.element_count() * cube);
  for_each_range(threads, space.mesh.element_count(), [&](std::int64_t begin, std::int64_t end) {
    std::vector<std::int32_t> nodes(cube);
    for (std::int64_t element = begin; element < end; ++element) {
      space.numbering.nodes_of(element, nodes);
      std::ranges::transform(nodes, values.begin() + element * cube, at_node);
    }
  });
  return values;
}

/// Turns 0 into this rank's part of its node's cores.
int threads_of_rank(const Communicator& ranks, int wanted);

/// Collective. The sum of all ranks' exact values, rounded once.
double exact_total(const Communicator& ranks, std::span<const double> values);

}  // namespace internal
}  // namespace lockstep
