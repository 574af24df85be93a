#include <lockstep/solve.hpp>

#include <algorithm>
#include <chrono>
#include <iterator>
#include <optional>

#include <lockstep/coop/float_mode.hpp>

#include "comm/failure.hpp"
#include "elliptic/discrete_problem.hpp"
#include "elliptic/node_solver.hpp"
#include "elliptic/plane.hpp"
#include "elliptic/summary.hpp"
#include "runtime/gpu_choice.hpp"
#include "runtime/names.hpp"

namespace lockstep {

using namespace internal;

namespace {

/// Fills in all but the summary.
void find_solution(const Problem& problem, const SolveOptions& options, const Execution& execution,
                   Solution& solution) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point started = Clock::now();
  DiscreteProblem discrete = discretize(solution.space, problem, execution.threads);
  const NodeSpace nodes(solution.space, execution);
  const Vector rhs = on_nodes(nodes, discrete.rhs);
  const Vector u = on_nodes(nodes, discrete.u);
  std::optional<Plane> plane;
  if (is_planar(discrete.host)) plane.emplace(discrete.host, nodes);
  discrete.host.planar = plane && plane->holds(rhs, u);
  NodeSolver solver(discrete.host, options, nodes, false);
  solution.warnings = discrete.warnings;
  std::ranges::move(solver.null_space().check_balance(discrete.supplies, options.balance),
                    std::back_inserter(solution.warnings));
  solution.imbalance = solver.null_space().measure_imbalance(rhs).net;
  const Clock::time_point prepared = Clock::now();

  const Convergence convergence = solver.solve(rhs, u, options.stopping(), solver.survey(rhs, u));
  if (discrete.host.planar) plane->extrude(u);
  if (u.data() != discrete.u.data())
    copy_bytes(execution, discrete.u.data(), u.data(), u.values().size_bytes());
  solution.storage = discrete.u.shared();
  solution.iterations = convergence.iterations;
  solution.converged = convergence.converged;
  solution.stalled = convergence.stalled;
  solution.initial_residual = convergence.initial_residual;
  solution.residual = convergence.residual;
  solution.guess_residual = convergence.guess_residual;
  solution.estimated_error = convergence.estimated_error;
  solution.setup_seconds = std::chrono::duration<double>(prepared - started).count();
  solution.solve_seconds = std::chrono::duration<double>(Clock::now() - prepared).count();
}

}  // namespace

Criterion parse_criterion(std::string_view name) {
  using enum Criterion;
  return Names<Criterion, 2>{"criterion", {{{error, "error"}, {residual, "residual"}}}}.parse(name);
}

Preconditioner parse_preconditioner(std::string_view name) {
  using enum Preconditioner;
  return Names<Preconditioner, 2>{"preconditioner",
                                  {{{multigrid, "multigrid"}, {jacobi, "jacobi"}}}}
      .parse(name);
}

Smoother parse_smoother(std::string_view name) {
  using enum Smoother;
  return Names<Smoother, 2>{"smoother", {{{schwarz, "schwarz"}, {jacobi, "jacobi"}}}}.parse(name);
}

Solution solve(const Space& space, const Problem& problem, const SolveOptions& options) {
  const StrictFloatMode mode;
  Solution solution{space};
  collectively(space.ranks(), [&] {
    const auto varies = [&](const SpatialFunction& everywhere, const auto& in_region) {
      return !everywhere.constant() ||
             std::ranges::any_of(problem.regions, [&](const RegionData& region) {
               return (region.*in_region).has_value();
             });
    };
    const int arrays = (varies(problem.diffusivity, &RegionData::diffusivity) ? 1 : 0) +
                       (varies(problem.reaction, &RegionData::reaction) ? 1 : 0);
    const Execution execution = prepare_to_solve(space, options, arrays);
    const detail::CurrentGpu gpu(execution.gpu);
    solution.backend = execution.backend;
    find_solution(problem, options, execution, solution);
    if (std::string note = note_on_unused_gpu(options.execution); !note.empty())
      solution.warnings.push_back(std::move(note));
    summarize(solution, execution.threads);
  });
  return solution;
}

}  // namespace lockstep
