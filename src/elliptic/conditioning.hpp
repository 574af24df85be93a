// How much error a residual can hide, estimated from the mesh and the coefficients alone. The
// iteration's own Ritz values cannot serve instead: a mode that its residual hardly shows is one
// that they have not met.
#pragma once

#include <vector>

#include <lockstep/preconditioner.hpp>

#include "multigrid/cycle_needs.hpp"
#include "operators/pieces.hpp"

namespace lockstep::internal {

struct Conditioning {
  double lowest_eigenvalue;  ///< Of M A, the preconditioned operator; from below.
  double resistance;         ///< How far a source of 1 in all can move the solution; from above.
};

/// All calls are collective.
class ConditioningModel {
 public:
  /// For the preconditioner that was set up from `host`.
  ConditioningModel(const HostOperator& host, const DiagonalAndMeans& sizes,
                    Preconditioner preconditioner, Smoother smoother, int threads);

  /// If that is multigrid, the model holds for a cycle that meets these.
  const CycleNeeds& cycle_needs() const { return needs_; }

  Conditioning of_own_operator() const { return own_; }
  /// If A, but not M, gets the coefficients of `changed`.
  Conditioning of(const HostOperator& changed) const;

  // These two are not collective. The reaction was one constant above 0, and becomes another.
  Conditioning of_reaction(double reaction) const;
  /// If M is the diagonal, and follows.
  void refit(double reaction);

 private:
  double lowest_of_rod(const HostOperator& host) const;
  double lowest_against_mass(double reaction) const;
  double lowest_against_mass(const HostOperator& host) const;

  HostOperator host_;
  std::vector<double> jacobians_;
  /// What a reaction times the Jacobian would be, for the same effect.
  std::vector<double> robins_;
  Pieces unfixed_;  ///< Those that have no fixed node.
  double diameter_;
  double rod_ = lowest_of_rod(host_);
  double against_mass_;
  /// Over the elements, the diagonal of the stiffness over that of the mass.
  double stiffest_ = 0;
  Conditioning own_;
  CycleNeeds needs_;
};

}  // namespace lockstep::internal
