// Connected pieces of the mesh with no Dirichlet node and no reaction. There u is known only up to
// a constant, and exists only if the data balance.
#pragma once

#include <cstdint>

#include <string>
#include <vector>

#include "solve/discrete_problem.hpp"

namespace lockstep::internal {

class FloatingPieces {
 public:
  /// All buffers here are in host memory.
  FloatingPieces(const Space::Data& space, const Buffer<ShortDouble>& diagonal,
                 const CoefficientField& reaction, int threads);

  bool empty() const { return pieces_.empty(); }

  /// Subtracts from each piece the uniform source that makes its load add up to zero.
  void balance(const Buffer<double>& load) const;

  /// For the pieces where that source is more than discretisation error.
  std::vector<std::string> warnings(const std::vector<Supply>& supplies) const;

  void remove_means(const Buffer<double>& u) const;

 private:
  struct Piece {
    std::vector<std::int32_t> elements;  ///< Ascending. The nodes that they hold are the piece's.
    double volume = 0;
  };

  template <class Visit>
  void for_each_node(const Piece& piece, Visit visit) const;
  template <class Term>
  double sum_over(const Piece& piece, Term term) const;

  const Space::Data& space_;
  std::vector<Piece> pieces_;
  Buffer<double> masses_;
};

}  // namespace lockstep::internal
