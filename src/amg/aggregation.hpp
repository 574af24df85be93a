// Smoothed aggregation: the step from one algebraic level to the next.
#pragma once

#include "amg/distributed_matrix.hpp"

namespace lockstep::internal {

struct Coarsening {
  /// This rank's groups of strongly coupled unknowns. There are at most half as many in all.
  std::vector<Unknown> aggregates;
  DistributedMatrix prolongation;
};

/// Collective, and the same for any partition. `import` is for the matrix's columns.
Coarsening coarsen(const DistributedMatrix& matrix, const Import& import, int threads);

}  // namespace lockstep::internal
