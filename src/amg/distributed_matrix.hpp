// Sparse matrices whose rows are spread over the ranks, for set-up. All calls are collective, and
// their results are the same for any partition.
#pragma once

#include "amg/sparse_matrix.hpp"
#include "amg/unknowns.hpp"

namespace lockstep::internal {

struct DistributedMatrix {
  Communicator ranks;
  std::vector<Unknown> rows;  ///< This rank's.
  /// At least those that its rows have entries for, and all of this rank's.
  UnknownList columns;
  SparseMatrix entries;

  std::int64_t total_rows() const;
  /// Of a square one, and not collective: the reciprocals of the diagonal; 0 where rounding has
  /// left it no greater than 0.
  std::vector<double> jacobi_weights() const;
};

/// `rows` are this rank's among the matrix's columns.
DistributedMatrix transposed(const DistributedMatrix& matrix, std::vector<Unknown> rows);

/// `import` is for the columns of `left`.
DistributedMatrix product(const DistributedMatrix& left, const Import& import,
                          const DistributedMatrix& right, int threads);

/// Of a small symmetric positive matrix, which each rank inverts whole.
DistributedMatrix inverse(const DistributedMatrix& matrix);

}  // namespace lockstep::internal
