// With Jacobi the iteration keeps z = r / d and no r, so that the new direction needs neither r nor
// the diagonal d. Traffic of one iteration at order 7, in bytes a node:
//   operator    20   read p, write the product and its copies (and the geometry)
//   residual    32   read the product, its copies, z or r, and d; write z or r
//   direction   40   read z, p and x; write p and x
#include "krylov/cg.hpp"

#include <algorithm>
#include <utility>

#include "comm/streams.hpp"
#include "field/finish_reductions.hpp"
#include "field/set_value.hpp"
#include "runtime/replay.hpp"

namespace lockstep::internal {
namespace {

/// A GPU runs a few milliseconds between two looks from the host: long against the cost of looking,
/// and short against the solve, as the rest of the last batch is wasted.
int iterations_per_batch(std::int64_t nodes) {
  constexpr std::int64_t nodes_per_batch = 100'000'000;
  return std::clamp<std::int64_t>(nodes_per_batch / nodes, 2, 25);
}

struct FirstResidual {
  bool less_product;
  double scale;
  bool is_jacobi;

  LOCKSTEP_DEVICE void operator()(double& kept, double b, double product, ShortDouble diagonal,
                                  double& magnitudes, double& squares, double& products,
                                  double& largest) const {
    const double unscaled = where_free(diagonal, b - (less_product ? product : 0.0));
    const double r = scale * unscaled;
    const double z = where_free(diagonal, r * reciprocal(widen(diagonal)));
    kept = is_jacobi ? z : r;
    magnitudes += std::abs(unscaled);
    squares = mul_add(r, r, squares);
    products = mul_add(r, z, products);
    largest = detail::Larger{}(largest, std::abs(z));
  }
};

struct FirstDirection {
  LOCKSTEP_DEVICE void operator()(double z, double& p, double& x) const {
    p = z;
    x = 0;
  }
};

/// Iterations that were enqueued before the stop was known change nothing.
struct Step {
  const CgState* state;

  LOCKSTEP_DEVICE bool is_wanted() const { return state->active; }
};

struct StepJacobi : Step {
  LOCKSTEP_DEVICE void operator()(double alpha, double& z, ShortDouble diagonal, double product,
                                  double& rho, double& squares) const {
    const double r = where_free(diagonal, neg_mul_add(alpha, product, z * widen(diagonal)));
    z = where_free(diagonal, r * reciprocal(widen(diagonal)));
    rho = mul_add(r, z, rho);
    squares = mul_add(r, r, squares);
  }
};

struct StepResidual : Step {
  LOCKSTEP_DEVICE void operator()(double alpha, double& r, ShortDouble diagonal, double product,
                                  double& squares) const {
    r = where_free(diagonal, neg_mul_add(alpha, product, r));
    squares = mul_add(r, r, squares);
  }
};

struct StepDirection : Step {
  LOCKSTEP_DEVICE void operator()(double alpha, double beta, double z, double& p, double& x) const {
    x = mul_add(alpha, p, x);
    p = mul_add(beta, p, z);
  }
};

struct LastStep : Step {
  LOCKSTEP_DEVICE void operator()(double alpha, double p, double& x) const {
    x = mul_add(alpha, p, x);
  }
};

struct KnownDirection {
  double alpha;
  double beta;

  LOCKSTEP_DEVICE void operator()(double z, double& p, double& x) const {
    StepDirection{}(alpha, beta, z, p, x);
  }
};

struct TakeEnergy {
  CgState* state;

  LOCKSTEP_DEVICE void operator()(const double* totals) const { state->take_energy(totals[0]); }
};

struct KeepSquares {
  CgState* state;

  LOCKSTEP_DEVICE void operator()(const double* totals) const { state->squares = totals[0]; }
};

struct TakeResidual {
  CgState* state;

  LOCKSTEP_DEVICE void operator()(const double* totals) const {
    state->take_residual(totals[1], totals[0]);
  }
};

}  // namespace

ConjugateGradients::ConjugateGradients(LinearSystem system, std::optional<Preconditioning> general,
                                       int batch)
    : system_(std::move(system)), general_(std::move(general)) {
  const Execution& on = nodes_.execution();
  if (general_) return;
  if (on.backend != Backend::cuda || !norms_.data().finishes_in_kernel(on)) {
    run_batch_ = [this] { enqueue_jacobi_iteration(nodes_.execution().stream); };
    return;
  }
  if (batch == 0) batch = iterations_per_batch(std::int64_t{components_} * nodes_.ranges().nodes);
  run_batch_ = record(on, [this, batch](Stream stream) {
    for (int iteration = 0; iteration < batch; ++iteration) enqueue_jacobi_iteration(stream);
  });
}

void ConjugateGradients::set_residual(const Vector& b, bool less_product, double scale,
                                      const Reductions& sums) const {
  for_each_node(nodes_, FirstResidual{less_product, scale, is_jacobi()},
                write(general_ ? general_->r : z_), read(b), assembled(system_.product),
                read(system_.diagonal), sums.sum(magnitudes), sums.sum(squares), sums.sum(products),
                sums.maximum());
}

CgState ConjugateGradients::start(const CgGoal& goal, std::span<const double> totals) {
  const double rho = general_ ? general_->apply(std::sqrt(totals[squares])) : totals[products];
  state_ = CgState::before_start(goal);
  state_.take_residual(rho, totals[squares]);
  is_state_newer_ = true;
  return state_;
}

CgState ConjugateGradients::resume(double rho, std::optional<double> residual) {
  state_.goal.residual = residual.value_or(state_.goal.residual);
  state_.goal.rho = rho;
  state_.decide();
  is_state_newer_ = true;
  return state_;
}

CgState ConjugateGradients::advance() {
  if (general_) {
    if (state_.iterations == 0) clear(nodes_, x_);
    return advance_onto(x_);
  }
  if (state_.iterations == 0)
    for_each_node(nodes_, FirstDirection{}, read(z_), write(p_), write(x_));
  send_state();
  run_batch_();
  fetch(norms_.data().ranks, nodes_.execution(), &state_, on_backend_.data(), sizeof state_);
  return state_;
}

CgState ConjugateGradients::advance_onto(const Vector& x) {
  const Preconditioning& general = general_.value();
  CgState* const state = on_backend_.data();
  const Vector& direction = find_step_length();
  for_each_node(nodes_, StepResidual{{state}}, uniform(&state->alpha), update(general.r),
                read(system_.diagonal), assembled(system_.product), norms_.sum());
  finish(norms_, KeepSquares{state});
  fetch(norms_.data().ranks, nodes_.execution(), &state_, state, sizeof state_);
  if (!state_.active) return state_;

  is_state_newer_ = true;
  const double norm = std::sqrt(state_.squares);
  // A residual that ends the iteration by itself is not worth the preconditioner.
  if (!(norm > state_.goal.residual)) {
    enqueue_last_step(x, direction);
    state_.take_residual(state_.rho, state_.squares);
    return state_;
  }
  if (&direction != &p_) copy(nodes_, p_, direction);
  state_.take_residual(general.apply(norm), state_.squares);
  for_each_node(nodes_, KnownDirection{state_.alpha, state_.beta}, read(z_), update(p_), update(x));
  return state_;
}

void ConjugateGradients::conclude_onto(const Vector& x) {
  enqueue_last_step(x, find_step_length());
}

void ConjugateGradients::send_state() {
  if (std::exchange(is_state_newer_, false)) {
    set_value(nodes_.execution(), on_backend_.data(), state_);
  }
}

/// Leaves it on the backend, and returns the direction. Many solves end after their first.
const Vector& ConjugateGradients::find_step_length() {
  const Vector& direction = state_.iterations == 0 ? z_ : p_;
  send_state();
  system_.multiply(nodes_, direction, energy_);
  finish(energy_, TakeEnergy{on_backend_.data()});
  return direction;
}

void ConjugateGradients::enqueue_last_step(const Vector& x, const Vector& direction) const {
  CgState* const state = on_backend_.data();
  for_each_node(nodes_, LastStep{{state}}, uniform(&state->alpha), read(direction), update(x));
}

void ConjugateGradients::enqueue_jacobi_iteration(Stream stream) const {
  const NodeSpace on = nodes_.on(stream);
  CgState* const state = on_backend_.data();
  const auto alpha = uniform(&state->alpha);
  system_.multiply(on, p_, energy_);
  finish(energy_.on(stream), TakeEnergy{state});
  for_each_node(on, StepJacobi{{state}}, alpha, update(z_), read(system_.diagonal),
                assembled(system_.product), norms_.sum(1), norms_.sum(0));
  finish(norms_.on(stream), TakeResidual{state});
  for_each_node(on, StepDirection{{state}}, alpha, uniform(&state->beta), read(z_), update(p_),
                update(x_));
}

}  // namespace lockstep::internal
