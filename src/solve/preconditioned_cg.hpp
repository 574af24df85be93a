// Conjugate gradients with any symmetric positive preconditioner. The scalars pass through the
// host, which costs little beside a multigrid cycle.
//
// Traffic of one iteration at order 7 without the preconditioner, in bytes a node: 16 for r . z, 24
// for the direction, 20 for the operator, 32 for the residual and 24 for the solution.
#pragma once

#include <functional>

#include "solve/krylov.hpp"
#include "solve/operator_level.hpp"

namespace lockstep::internal {

class PreconditionedCg : public Krylov {
 public:
  /// `precondition` must set z from r. It may overwrite the level's scratch.
  PreconditionedCg(OperatorLevel level, Buffer<double> r, Buffer<double> z,
                   std::function<void()> precondition);

  KrylovStatus start(double target, int max_iterations) override;
  KrylovStatus advance() override;
  double* solution() const override { return x_.data(); }

  /// The last iteration's step length, and the weight of the direction before it.
  double alpha() const { return alpha_; }
  double beta() const { return beta_; }

 private:
  KrylovStatus decide(double norm_squared);

  OperatorLevel level_;
  Buffer<double> r_;
  Buffer<double> z_;
  Buffer<double> p_;
  Buffer<double> x_;
  std::function<void()> precondition_;
  KrylovStatus status_;
  double target_ = 0;
  int max_iterations_ = 0;
  double rho_ = 0;
  double alpha_ = 0;
  double beta_ = 0;
};

}  // namespace lockstep::internal
