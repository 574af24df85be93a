#include "flow/pressure_solver.hpp"

#include "flow/passes.hpp"
#include "krylov/system.hpp"

namespace lockstep::internal {

PressureSolver::PressureSolver(const FlowSpace& space, const Buffer<bool>& fixed, bool has_inlets)
    : PressureSolver(space, space.helmholtz(1, 0, fixed), has_inlets) {}

PressureSolver::PressureSolver(const FlowSpace& space, const HostOperator& host, bool has_inlets)
    : PressureSolver(space, host, measure_operator(host, space.execution().threads), has_inlets) {}

PressureSolver::PressureSolver(const FlowSpace& space, const HostOperator& host,
                               const DiagonalAndMeans& sizes, bool has_inlets)
    : PressureSolver(
          space, host, sizes,
          {host, sizes, Preconditioner::multigrid, Smoother::schwarz, space.execution().threads},
          has_inlets) {}

PressureSolver::PressureSolver(const FlowSpace& space, const HostOperator& host,
                               const DiagonalAndMeans& sizes, const ConditioningModel& model,
                               bool has_inlets)
    : space_(space),
      masked_(host, sizes, Vector(nodes_)),
      null_space_(host, nodes_),
      has_inlets_(has_inlets),
      lowest_eigenvalue_(model.of_own_operator().lowest_eigenvalue),
      cg_(system_of(masked_),
          preconditioning_by(std::make_shared<Cycle>(host, sizes, masked_, model.cycle_needs(),
                                                     for_short_solves(model.cycle_needs())))) {}

SolveResult PressureSolver::solve(const Vector& p, const Vector& rhs, double rate,
                                  const Accuracy& accuracy) {
  masked_.helmholtz.apply(nodes_, masked_.scratch, p, Assembly::deferred);
  subtract_product(nodes_, rhs, rhs, masked_.scratch, masked_.diagonal);
  null_space_.balance(rhs, has_inlets_ ? 2 : 1);

  // The iteration starts from the true residual of the guess, so a poor one costs only time.
  projection_.guess(change_, rhs);
  masked_.helmholtz.apply(nodes_, masked_.scratch, change_, Assembly::deferred);
  cg_.set_residual(rhs, true, 1, sums_);
  const SolveResult result = iterate(rate, accuracy);

  null_space_.remove_means(change_);
  space_.flatten(change_);
  add_where_free(p, change_, masked_.diagonal);
  projection_.remember(change_);
  return result;
}

void PressureSolver::remember(Vector& change) {
  add_where_free(masked_.scratch, change, masked_.diagonal);
  projection_.remember(change);
}

/// The preconditioned residual is about the error, but each costs a cycle. So none is left unused,
/// and an iteration is also judged by how far the plain residual has fallen in it.
SolveResult PressureSolver::iterate(double rate, const Accuracy& accuracy) {
  constexpr int max_iterations = 2000;
  constexpr double deepest_trusted_fall = 1e-3;
  constexpr double most_trusted_rate = 0.4;
  constexpr double margin = 0.5;
  CgState state = cg_.start({.max_iterations = max_iterations}, sums_.totals());
  const auto correction = [&] { return space_.steepest(cg_.preconditioned_residual()) / rate; };
  double seen = correction();
  const double target = accuracy.target(seen) * std::sqrt(lowest_eigenvalue_);
  double before = seen;
  while (!state.is_finished()) {
    // The next iteration is taken to gain as much as the last did.
    if (!(seen * std::clamp(seen / before, most_trusted_rate, 1.0) > target)) {
      cg_.conclude_onto(change_);
      return {state.iterations + 1, true};
    }
    const double fall = margin * target / seen;
    cg_.resume(0, fall >= deepest_trusted_fall ? fall * state.residual : 0.0);
    state = cg_.advance_onto(change_);
    before = seen;
    if (!state.is_finished()) seen = correction();
  }
  return {state.iterations, state.iterations < max_iterations};
}

}  // namespace lockstep::internal
