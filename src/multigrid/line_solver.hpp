// The part of the smoother for errors that are smooth across a stack of thin elements and rough
// along it, which neither Schwarz nor a coarser order sees. On each line through the stack it finds
// the best correction that is linear in each layer, from a tridiagonal system.
//
// Every rank that has a layer of a stack solves all of it, so the partition changes nothing.
//
// Traffic, in bytes a point of a stack: 12 to restrict, 20 to add, and 10 for the knots at order 7.
#pragma once

#include <optional>

#include <lockstep/gather_scatter.hpp>

#include "field/vector_algebra.hpp"
#include "multigrid/line_kernels.hpp"
#include "multigrid/stacks.hpp"

namespace lockstep::internal {

/// All calls are collective.
class LineSolver {
 public:
  LineSolver(const HostOperator& host, const DiagonalAndMeans& sizes, const Stacks& stacks,
             const Execution& execution);

  /// Finds the correction for the residual r.
  void solve(const NodeSpace& on, const Vector& r) const;
  /// Adds `step` times that to what those elements have contributed to x, before it is assembled.
  void add(const NodeSpace& on, ElementSet set, double step, const Vector& x) const;

 private:
  void place(const Space& space, const Stacks& stacks, const Execution& execution);
  void factorise(const HostOperator& host, const DiagonalAndMeans& sizes, const Stacks& stacks,
                 const Execution& execution);

  LineJob job() const;

  // As in LineJob.
  int n_;
  Buffer<double> hat_;
  Buffer<StackPlace> stacks_;
  Buffer<LayerPlace> layers_;
  Buffer<std::int32_t> nodes_;
  Buffer<std::uint32_t> slots_;
  Buffer<double> ends_;
  Buffer<KnotFactor> factors_;
  Buffer<double> ring_modes_;
  Buffer<double> knots_;
  mutable std::optional<GatherScatter> sum_of_ends_;  ///< Brings the ends of other ranks' layers.
};

}  // namespace lockstep::internal
