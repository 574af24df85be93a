// A Problem as vectors in host memory: all that a solver needs besides the space.
#pragma once

#include <vector>

#include <lockstep/problem.hpp>

#include "solve/cg_kernels.hpp"
#include "space/helmholtz.hpp"

namespace lockstep::internal {

/// What the source and the Neumann data put into one element. F adds nothing to the net.
struct Supply {
  double net = 0;
  double gross = 0;  ///< Of the magnitudes.
};

struct DiscreteProblem {
  CoefficientField diffusivity;
  CoefficientField reaction;
  Buffer<double> load;           ///< The integrals of the data against each basis function.
  Buffer<ShortDouble> diagonal;  ///< Of the operator; 0 at Dirichlet nodes.
  Buffer<double> u;              ///< The Dirichlet values, and 0 elsewhere.
  std::vector<Supply> supplies;
};

/// Collective. Throws InputError for unknown labels and for data out of range.
DiscreteProblem discretize(const Space& space, const Problem& problem, int threads);

}  // namespace lockstep::internal
