#include "solve/preconditioned_cg.hpp"

#include <cmath>
#include <utility>

namespace lockstep::internal {

PreconditionedCg::PreconditionedCg(OperatorLevel level, Buffer<double> r, Buffer<double> z,
                                   std::function<void()> precondition)
    : level_(std::move(level)),
      r_(std::move(r)),
      z_(std::move(z)),
      p_(level_.new_vector()),
      x_(level_.new_vector()),
      precondition_(std::move(precondition)) {}

KrylovStatus PreconditionedCg::start(double target, int max_iterations) {
  target_ = target;
  max_iterations_ = max_iterations;
  status_ = {};
  x_.clear();
  return decide(level_.measure({.out = r_.data(),
                                .term = level_.scratch(),
                                .diagonal = level_.diagonal(),
                                .measure = Measure::squares}));
}

KrylovStatus PreconditionedCg::advance() {
  const Execution& on = level_.execution();
  const bool first = status_.iterations == 0;
  precondition_();
  const double rho =
      level_.measure({.term = z_.data(), .measure = Measure::products, .partner = r_.data()});
  beta_ = first ? 0.0 : rho / rho_;
  rho_ = rho;
  level_.update(on, {.out = p_.data(),
                     .base_scale = first ? 1.0 : beta_,
                     .base = first ? nullptr : p_.data(),
                     .term = z_.data()});

  level_.helmholtz().apply_unassembled(on, p_.data(), level_.scratch(), level_.shares().data());
  const double energy = level_.total_of_shares();
  if (!(rho > 0 && energy > 0 && energy < HUGE_VAL)) {
    status_.stopped = true;
    return status_;
  }
  alpha_ = rho / energy;
  ++status_.iterations;
  level_.update(on, {.out = x_.data(), .base = x_.data(), .scale = alpha_, .term = p_.data()});
  return decide(level_.measure({.out = r_.data(),
                                .base = r_.data(),
                                .scale = -alpha_,
                                .term = level_.scratch(),
                                .copies = level_.copies(),
                                .diagonal = level_.diagonal(),
                                .measure = Measure::squares}));
}

KrylovStatus PreconditionedCg::decide(double norm_squared) {
  status_.residual = std::sqrt(norm_squared);
  status_.stopped = !(status_.residual > target_) || status_.iterations >= max_iterations_;
  return status_;
}

}  // namespace lockstep::internal
