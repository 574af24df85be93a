// Algebraic multigrid: set up on the host from a matrix alone, and run by any backend.
#pragma once

#include <vector>

#include "solve/multigrid/sparse_matrix.hpp"

namespace lockstep::internal {

class AlgebraicMultigrid {
 public:
  /// The matrix is symmetric and positive. `execution` must be resolved.
  AlgebraicMultigrid(SparseMatrix matrix, const Execution& execution);

  /// Sets the output to a fixed, symmetric and positive approximation of the inverse times the
  /// input.
  void run(const Execution& on) const;
  double* input() const { return tiers_.front().b.data(); }
  const double* output() const { return tiers_.front().x.data(); }

  /// The entries of all its matrices, to which its time and memory are proportional.
  std::int64_t entries() const { return entries_; }

 private:
  struct Tier {
    Buffer<double> b;
    Buffer<double> x;
    StoredMatrix matrix;  ///< In the last tier, its inverse.
    Buffer<double> spare = {};
    Buffer<double> weights = {};
    std::vector<double> steps = {};
    StoredMatrix restriction = {};
    StoredMatrix prolongation = {};
  };

  StoredMatrix store(const SparseMatrix& matrix, const Execution& execution);
  void cycle(const Execution& on, std::size_t depth, bool from_zero) const;
  static void smooth(const Execution& on, const Tier& tier, bool from_zero);

  std::vector<Tier> tiers_;
  std::int64_t entries_ = 0;
};

}  // namespace lockstep::internal
