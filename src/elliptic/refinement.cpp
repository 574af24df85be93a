#include "elliptic/refinement.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <lockstep/error.hpp>

#include "comm/failure.hpp"

namespace lockstep::internal {
namespace {

/// A later cycle aims below a target for |r|, lest rounding leave it just above again.
constexpr double margin = 0.25;

/// The constant nearest to zero among these values, cut so that each minus it is exact.
double exact_offset(const Extremes& values) {
  if (values.nearest_to_zero() == 0) return 0;
  const double last_place = values.magnitude() - std::nextafter(values.magnitude(), 0.0);
  const double step = values.range() == 0 ? last_place : 2 * last_place;
  return values.nearest_to_zero() - std::fmod(values.nearest_to_zero(), step);
}

double power_of_two_below(double size) {
  constexpr int lowest_exponent = -1000;  // Its reciprocal must be finite too.
  return std::ldexp(1.0,
                    size > 0 && size < HUGE_VAL ? std::max(std::ilogb(size), lowest_exponent) : 0);
}

/// A residual's unit is guessed before its size is known, which spares a pass and a wait. It lies
/// midway between the size of the terms and that of their rounding.
double unit_for_residual_of(double terms) { return power_of_two_below(terms * 0x1p-30); }

}  // namespace

Convergence Refinement::run(const Survey& survey) {
  start(survey);
  if (stopping_.criterion == Criterion::residual) {
    reduce_residual();
  } else {
    reduce_error();
  }
  move_offset(-offset_);
  result_.residual = residual_.norm;
  return result_;
}

/// Without a guess, the error criterion starts from the offset of the fixed values.
void Refinement::start(const Survey& survey) {
  const auto& [size, fixed, free] = survey;
  has_guess_ = free.magnitude() > 0;
  has_fixed_nodes_ = !fixed.empty;
  const bool has_fixed_values = fixed.magnitude() > 0;

  const Vector& b = lifted_rhs(has_fixed_values);
  const auto add_up_b = [&](double unit) { tools_.measures.add_up(b, masked_.diagonal, 1 / unit); };
  add_up_b(unit_for_residual_of(size));

  if (has_guess_) tools_.null_space.remove_means(u_);
  if (stopping_.criterion == Criterion::error && tools_.null_space.empty()) {
    move_offset(exact_offset(has_fixed_nodes_ ? fixed : free), !has_guess_);
  }
  if (has_guess_ && tools_.null_space.empty()) {
    const Extremes& other = has_fixed_nodes_ ? fixed : free;
    of_u_ = {std::min(other.low, free.low) - offset_, std::max(other.high, free.high) - offset_,
             false};
  }
  residual_.size = size;
  find_residual(!has_guess_ && !has_fixed_values);

  result_.initial_residual =
      measure(unit_for_residual_of(size), Measures::magnitudes, add_up_b).norm;
  result_.guess_residual = has_guess_ ? residual_.norm : result_.initial_residual;
  if (result_.initial_residual == 0) {
    // No guess could reach a target of 0, but the fixed values alone are exact.
    shift(u_, u_, std::exchange(offset_, 0), masked_.diagonal, true);
    residual_ = {};
  }
}

void Refinement::reduce_residual() {
  constexpr double least_gain = 0.9;
  const double target =
      std::max(stopping_.tolerance * result_.initial_residual, stopping_.absolute_tolerance);
  ErrorEstimate estimate(tools_.conditioning, stopping_.tolerance, has_guess_);
  for (bool more = residual_.norm > 0; more;) {
    const double before = residual_.norm;
    CgState state =
        tools_.cg.start(goal_for(result_.iterations == 0 ? target : margin * target), totals_);
    estimate.start_cycle(residual_.size, state);
    state = iterate(state, target);
    estimate.take(state, look_at(state));
    result_.estimated_error = error_of(estimate);
    end_cycle(state);
    more = residual_.norm > target && result_.iterations < stopping_.max_iterations;
    result_.stalled = more && residual_.norm > least_gain * before;
    more = more && !result_.stalled;
    report(target);
  }
  result_.converged = residual_.norm <= target;
}

void Refinement::reduce_error() {
  const double small_residual = stopping_.absolute_tolerance;
  ErrorEstimate estimate(tools_.conditioning, stopping_.tolerance, has_guess_);
  result_.converged = residual_.norm == 0;
  for (bool more = !result_.converged; more;) {
    CgGoal goal = goal_for(result_.iterations == 0 ? small_residual : margin * small_residual);
    goal.rho = HUGE_VAL;
    CgState state = tools_.cg.start(goal, totals_);
    estimate.start_cycle(residual_.size, state);
    for (estimate.take(state, look_at(state)); !state.is_finished() && !estimate.ends_cycle();
         estimate.take(state, look_at(state))) {
      const double fall = estimate.fall_to_next_look();
      const double expected = std::max(state.residual * residual_.unit * fall, small_residual);
      state = iterate(tools_.cg.resume(state.rho * fall * fall), expected);
    }
    result_.estimated_error = error_of(estimate);
    end_cycle(state);
    result_.converged = estimate.is_small_enough() || residual_.norm <= small_residual;
    more = !result_.converged && result_.iterations < stopping_.max_iterations;
    result_.stalled = more && (state.iterations == 0 || !estimate.has_gained());
    more = more && !result_.stalled;
    report(result_.converged ? residual_.norm : residual_.norm * estimate.fall_to_next_look());

    if (more && !has_fixed_nodes_ && tools_.null_space.empty()) {
      move_offset(exact_offset(tools_.measures.extremes(u_)));
      find_residual();
    }
  }
}

double Refinement::error_of(const ErrorEstimate& estimate) const {
  return std::max(estimate.error(), has_fixed_nodes_ ? 0.0 : estimate.of_first_rounding());
}

CgGoal Refinement::goal_for(double residual) const {
  const double deepest_fall = tools_.null_space.empty() ? 1e-30 : 1e-11;
  return {.residual = std::max(residual, residual_.norm * deepest_fall) / residual_.unit,
          .max_iterations = stopping_.max_iterations - result_.iterations};
}

CgState Refinement::iterate(CgState state, double target) const {
  while (!state.stopped) {
    state = tools_.cg.advance();
    if (state.stopped || !stopping_.on_progress) continue;
    stopping_.on_progress(
        {result_.iterations + state.iterations, state.residual * residual_.unit, target});
  }
  return state;
}

Sizes Refinement::look_at(const CgState& state) const {
  const ConjugateGradients& cg = tools_.cg;
  const bool has_moved = state.iterations > 0;
  const auto [z, x, w] = !has_moved && of_u_ && cg.is_jacobi()
                             ? Look{totals_.back(), 0, *of_u_}
                             : tools_.measures.look(cg.preconditioned_residual(), cg.solution(), u_,
                                                    has_moved ? residual_.unit : 0.0);
  finite(state.rho);
  return {.preconditioned_residual = finite(z * residual_.unit),
          .correction = x * residual_.unit,
          .range = finite(w.range()),
          .beside_offset = w.magnitude(),
          .magnitude = finite(Extremes{w.low + offset_, w.high + offset_}.magnitude())};
}

void Refinement::end_cycle(const CgState& state) {
  if (state.iterations == 0) return;
  result_.iterations += state.iterations;
  add_scaled(nodes_, u_, residual_.unit, tools_.cg.solution());
  tools_.null_space.remove_means(u_);
  of_u_.reset();
  find_residual();
}

void Refinement::report(double target) const {
  if (!stopping_.on_progress || result_.iterations == 0) return;
  stopping_.on_progress({result_.iterations, residual_.norm, target});
}

void Refinement::move_offset(double by, bool fixed_only) {
  offset_ += by;
  if (by != 0) shift(u_, u_, -by, masked_.diagonal, fixed_only);
}

/// The right-hand side with the fixed values moved into it. It lasts until the first iteration.
const Vector& Refinement::lifted_rhs(bool has_fixed_values) const {
  if (!has_fixed_values && tools_.null_space.empty()) return rhs_;
  const Vector& b = tools_.cg.solution();
  if (has_fixed_values) {
    shift(b, u_, 0, masked_.diagonal, true);
    masked_.helmholtz.apply(nodes_, masked_.scratch, b, Assembly::deferred);
    subtract_product(nodes_, b, rhs_, masked_.scratch, masked_.diagonal);
  } else {
    copy(nodes_, b, rhs_);
  }
  tools_.null_space.balance(b);
  return b;
}

/// Hands the true residual of u to the iteration.
void Refinement::find_residual(bool u_is_zero) {
  const Vector& product = masked_.scratch;
  if (!u_is_zero)
    masked_.helmholtz.apply(nodes_, product, u_, Assembly::deferred, nullptr, offset_);
  const bool balances = !tools_.null_space.empty();
  if (balances) {
    if (u_is_zero) {
      copy(nodes_, product, rhs_);
    } else {
      subtract_product(nodes_, product, rhs_, product, masked_.diagonal);
    }
    tools_.null_space.balance(product);
  }
  const auto enqueue = [&](double unit) {
    tools_.cg.set_residual(balances ? product : rhs_, !balances && !u_is_zero, 1 / unit,
                           tools_.measures.reductions());
  };
  const double unit = unit_for_residual_of(residual_.size);
  enqueue(unit);
  fetch_totals();
  residual_ = measure(unit, ConjugateGradients::magnitudes, enqueue);
}

void Refinement::fetch_totals() {
  std::ranges::copy(tools_.measures.reductions().totals().first(totals_.size()), totals_.begin());
}

/// From the totals of magnitudes and squares, which are taken again if `unit` was far off.
template <class Enqueue>
Refinement::Residual Refinement::measure(double unit, int first_sum, const Enqueue& enqueue_again) {
  constexpr double tolerated_ratio = 0x1p40;
  const double size = power_of_two_below(finite(totals_[first_sum]));
  if (totals_[first_sum] > 0 && std::max(size / unit, unit / size) > tolerated_ratio) {
    enqueue_again(unit = size);
    fetch_totals();
  }
  return {size, unit, finite(std::sqrt(totals_[first_sum + 1]) * unit)};
}

double Refinement::finite(double value) const {
  if (std::isfinite(value)) return value;
  together(nodes_.space().ranks(), [] {
    throw InputError("the solution or its residual overflows double precision: rescale the data");
  });
  return value;
}

}  // namespace lockstep::internal
