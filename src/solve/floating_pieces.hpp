// Connected pieces of the mesh with no Dirichlet node and no reaction. There u is known only up to
// a constant, and exists only if the data balance.
#pragma once

#include <cstdint>

#include <string>
#include <vector>

#include "solve/discrete_problem.hpp"
#include "solve/pieces.hpp"

namespace lockstep::internal {

class FloatingPieces {
 public:
  /// All buffers here are in host memory, and all calls but `empty` are collective.
  FloatingPieces(const Space::Data& space, const Buffer<ShortDouble>& diagonal,
                 const CoefficientField& reaction, int threads);

  bool empty() const { return pieces_.names.empty(); }

  /// Subtracts from each piece the uniform source that makes its load add up to zero.
  void balance(const Buffer<double>& load) const;

  /// For the pieces where that source is more than discretisation error.
  std::vector<std::string> warnings(const std::vector<Supply>& supplies) const;

  void remove_means(const Buffer<double>& u) const;

 private:
  /// Calls `visit(piece, node)`, for ghosts too if there are more `holdings` than elements.
  template <class Visit>
  void for_each_node(std::int64_t holdings, Visit visit) const;
  template <class Term>
  std::vector<double> sums_over_pieces(Term term) const;

  const Space::Data& space_;
  Pieces pieces_;
  std::vector<double> volumes_;
  Buffer<double> masses_;
};

}  // namespace lockstep::internal
