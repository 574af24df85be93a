// The pressure's Poisson equation, solved again and again for a right-hand side that changes
// little.
#pragma once

#include "elliptic/conditioning.hpp"
#include "elliptic/null_space.hpp"
#include "flow/accuracy.hpp"
#include "flow/flow_space.hpp"
#include "flow/projection.hpp"
#include "multigrid/cycle.hpp"

namespace lockstep::internal {

/// All calls are collective.
class PressureSolver {
 public:
  PressureSolver(const FlowSpace& space, const Buffer<bool>& fixed, bool has_inlets);

  /// `p` has the fixed values, and the last pressure elsewhere. An error in it moves the velocity
  /// by its gradient over `rate`. It overwrites `rhs`.
  SolveResult solve(const Vector& p, const Vector& rhs, double rate, const Accuracy& accuracy);

  /// As for a Projection. A restart may have fixed other nodes than its checkpoint did.
  const std::vector<Vector>& changes() const { return projection_.changes(); }
  void remember(Vector& change);

  NullSpace& null_space() { return null_space_; }

 private:
  PressureSolver(const FlowSpace& space, const HostOperator& host, bool has_inlets);
  PressureSolver(const FlowSpace& space, const HostOperator& host, const DiagonalAndMeans& sizes,
                 bool has_inlets);
  PressureSolver(const FlowSpace& space, const HostOperator& host, const DiagonalAndMeans& sizes,
                 const ConditioningModel& model, bool has_inlets);

  SolveResult iterate(double rate, const Accuracy& accuracy);

  const FlowSpace& space_;
  const NodeSpace& nodes_ = space_.nodes();
  MaskedOperator masked_;
  NullSpace null_space_;
  bool has_inlets_;           ///< Without, the right-hand side balances but for rounding.
  double lowest_eigenvalue_;  ///< Of the preconditioned operator, by its model.
  ConjugateGradients cg_;
  Reductions sums_{nodes_, ConjugateGradients::sum_count, 1};
  Projection projection_{masked_};
  Vector change_{nodes_};
};

}  // namespace lockstep::internal
