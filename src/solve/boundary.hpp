// Boundary conditions on the faces and nodes of a space.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <lockstep/problem.hpp>

#include "solve/cg_kernels.hpp"
#include "solve/sampling.hpp"

namespace lockstep::internal {

class Boundary {
 public:
  /// Throws InputError for an unknown label.
  Boundary(const Space::Data& space, const std::vector<BoundaryCondition>& conditions);

  /// Adds the integrals of the Neumann data over an element's faces to its load.
  void add_flux(std::int64_t element, ElementGeometry& geometry, std::span<double> load) const;

  /// Writes the Dirichlet values to `u`, and marks their nodes in `diagonal`. A node takes its
  /// value from the lowest element and point on the faces of the last condition that has it.
  void fix_nodes(const Buffer<double>& u, const Buffer<ShortDouble>& diagonal) const;

 private:
  Datum datum(int condition) const;

  const Space::Data& space_;
  std::vector<BoundaryCondition> conditions_;
  std::vector<std::vector<BoundaryFace>> faces_;
  /// For each element and face the last Neumann condition on it, or -1. Empty if there is none.
  std::vector<std::int32_t> neumann_;
};

}  // namespace lockstep::internal
