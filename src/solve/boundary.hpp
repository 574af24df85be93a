// Boundary conditions on the faces of this rank's elements.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <lockstep/problem.hpp>

#include "solve/sampling.hpp"

namespace lockstep::internal {

class Boundary {
 public:
  /// Throws InputError for an unknown label.
  Boundary(const Space::Data& space, const std::vector<BoundaryCondition>& conditions);

  /// Adds the integrals of the Neumann data over an element's faces to its load.
  void add_flux(std::int64_t element, ElementGeometry& geometry, std::span<double> load) const;

  int condition_count() const { return std::ssize(conditions_); }
  /// Empty for a Neumann condition.
  std::span<const BoundaryFace> dirichlet_faces(int condition) const;
  Datum datum(int condition) const;

 private:
  const Space::Data& space_;
  std::vector<BoundaryCondition> conditions_;
  std::vector<std::vector<BoundaryFace>> faces_;
  /// For each element and face the last Neumann condition on it, or -1. Empty if there is none.
  std::vector<std::int32_t> neumann_;
};

}  // namespace lockstep::internal
