// The largest eigenvalue of an algebraic level, for its smoother. ConjugateGradients cannot take
// these steps: it sums element by element, and these rows belong to no elements. So their products
// are added exactly.
#pragma once

#include "amg/distributed_matrix.hpp"

namespace lockstep::internal {

/// Collective. From below, for the matrix with its rows multiplied by `weights`. `import` is for
/// its columns.
double largest_eigenvalue_of(const DistributedMatrix& matrix, const Import& import,
                             const std::vector<double>& weights);

}  // namespace lockstep::internal
