// Smoothed aggregation: the step from one algebraic level to the next.
#pragma once

#include <vector>

#include "solve/multigrid/sparse_matrix.hpp"

namespace lockstep::internal {

/// The reciprocals of the diagonal; 0 where rounding has left it no greater than 0.
std::vector<double> jacobi_weights(const SparseMatrix& matrix);

/// An estimate from below, for the matrix with its rows multiplied by `weights`.
double largest_eigenvalue(const SparseMatrix& matrix, const std::vector<double>& weights,
                          int threads);

/// Interpolates from groups of strongly coupled unknowns, of which there are at most half as many.
SparseMatrix aggregation_prolongator(const SparseMatrix& matrix, int threads);

}  // namespace lockstep::internal
