#include "elliptic/node_solver.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/format.h>

#include <lockstep/error.hpp>

#include "comm/failure.hpp"
#include "elliptic/memory_need.hpp"
#include "elliptic/refinement.hpp"
#include "elliptic/same_problem.hpp"
#include "krylov/system.hpp"

namespace lockstep::internal {
namespace {

std::shared_ptr<const Cycle> make_cycle(const HostOperator& host, const DiagonalAndMeans& sizes,
                                        const MaskedOperator& masked, const CycleNeeds& needs,
                                        const Cycle* before) {
  return std::make_shared<Cycle>(host, sizes, masked, needs,
                                 for_long_solves(needs, host.space.total_element_count()), before);
}

std::unique_ptr<ConjugateGradients> make_cg(const MaskedOperator& masked,
                                            const std::shared_ptr<const Cycle>& cycle) {
  if (!cycle) return std::make_unique<ConjugateGradients>(system_of(masked));
  return std::make_unique<ConjugateGradients>(system_of(masked), preconditioning_by(cycle));
}

}  // namespace

Execution resolve_for(const Space& space, const Execution& wanted) {
  constexpr std::int64_t points_worth_a_thread = 20'000;
  Execution execution = space.data().resolve(wanted);
  if (wanted.threads == 0 && execution.backend != Backend::emulate) {
    const std::int64_t points = space.element_count() * space.points_per_element();
    execution.threads =
        std::clamp<std::int64_t>(points / points_worth_a_thread, 1, execution.threads);
  }
  return execution;
}

void check_stopping(const Stopping& stopping) {
  const auto check = [](const char* name, double value) {
    if (value >= 0 && std::isfinite(value)) return;
    throw InputError(fmt::format("{} must be finite and not negative, not {}", name, value));
  };
  check("the tolerance", stopping.tolerance);
  check("the absolute tolerance", stopping.absolute_tolerance);
  check("the limit on iterations", stopping.max_iterations);
}

Execution prepare_to_solve(const Space& space, const SolveOptions& options,
                           int coefficient_arrays) {
  Execution execution;
  together(space.ranks(), [&] {
    check_stopping(options.stopping());
    if (space.total_element_count() == 0) throw InputError("the mesh has no elements");
    execution = resolve_for(space, options.execution);
    check_memory(space, execution,
                 bytes_to_solve(space, options.preconditioner, coefficient_arrays));
  });
  check_same_options(space.ranks(), options);
  return execution;
}

NodeSolver::NodeSolver(const HostOperator& host, const SolveOptions& options,
                       const NodeSpace& nodes, bool reusable)
    : NodeSolver(host, measure_operator(host, nodes.execution().threads), options, nodes,
                 reusable) {}

NodeSolver::NodeSolver(const HostOperator& host, const DiagonalAndMeans& sizes,
                       const SolveOptions& options, const NodeSpace& nodes, bool reusable)
    : preconditioner_(options.preconditioner),
      smoother_(options.smoother),
      reusable_(reusable),
      masked_(host, sizes, Vector(nodes)),
      null_space_(host, nodes),
      measures_(nodes),
      model_(host, sizes, preconditioner_, smoother_, nodes.execution().threads),
      conditioning_(model_.of_own_operator()) {
  if (preconditioner_ == Preconditioner::multigrid) {
    cycle_ = make_cycle(host, sizes, masked_, model_.cycle_needs(), nullptr);
  }
  terms_ = prepare_for_reactions(masked_, sizes);
  cg_ = make_cg(masked_, cycle_);
}

/// After the cycle has taken its copy of the operator, which must not change.
NodeSolver::DiagonalTerms NodeSolver::prepare_for_reactions(MaskedOperator& masked,
                                                            const DiagonalAndMeans& sizes) const {
  if (!reusable_ || !sizes.constant_reaction) return {};
  masked.helmholtz.keep_reaction_on_backend();
  if (cycle_) return {};
  return {{on_nodes(masked.nodes(), sizes.stiffness), on_nodes(masked.nodes(), sizes.masses)}};
}

void NodeSolver::set_coefficients(const HostOperator& host, bool refresh_preconditioner) {
  MaskedOperator masked = masked_;
  std::shared_ptr<const Cycle> cycle = cycle_;
  std::optional<ConditioningModel> model;
  DiagonalTerms terms;
  masked.helmholtz = {masked.nodes(), host.diffusivity, host.reaction, host.geometry_use(),
                      masked.helmholtz.robin()};
  if (refresh_preconditioner) {
    const int threads = masked.nodes().execution().threads;
    const DiagonalAndMeans sizes = measure_operator(host, threads);
    masked.diagonal = on_nodes(masked.nodes(), sizes.diagonal);
    model.emplace(host, sizes, preconditioner_, smoother_, threads);
    if (cycle) cycle = make_cycle(host, sizes, masked, model->cycle_needs(), cycle.get());
    terms = prepare_for_reactions(masked, sizes);
  }
  const Conditioning conditioning = model ? model->of_own_operator() : model_.of(host);
  NullSpace null_space = null_space_;
  null_space.find(host);
  cg_ = make_cg(masked, cycle);

  null_space_ = std::move(null_space);
  cycle_ = std::move(cycle);
  masked_ = std::move(masked);
  terms_ = std::move(terms);
  if (model) model_ = std::move(*model);
  conditioning_ = conditioning;
}

bool NodeSolver::set_reaction(double reaction, bool refresh_preconditioner) {
  double* const on_backend = masked_.helmholtz.reaction_on_backend();
  // Beyond these, the diagonal must be checked.
  const bool is_ordinary = reaction > 1e-100 && reaction * masked_.nodes().space().volume() < 1e100;
  if (on_backend == nullptr || !is_ordinary || (refresh_preconditioner && !terms_)) return false;
  set_constant(masked_.nodes().execution(), on_backend, reaction);
  if (refresh_preconditioner) {
    refit_diagonal(masked_.diagonal, terms_->first, reaction, terms_->second);
    model_.refit(reaction);
  }
  conditioning_ = model_.of_reaction(reaction);
  return true;
}

Convergence NodeSolver::solve(const Vector& rhs, const Vector& u, const Stopping& stopping,
                              const Survey& survey) {
  null_space_.balance(rhs);
  return Refinement({masked_, null_space_, *cg_, measures_, conditioning_}, stopping, rhs, u)
      .run(survey);
}

const Vector& NodeSolver::precondition(const Vector& r) {
  cg_->set_residual(r, false, 1, measures_.reductions());
  if (cycle_) cycle_->run_in_double();
  return cg_->preconditioned_residual();
}

}  // namespace lockstep::internal
