#include <chrono>

#include <fmt/format.h>

#include <lockstep/error.hpp>
#include <lockstep/formula.hpp>
#include <lockstep/mesh/partition.hpp>
#include <lockstep/version.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/outputs.hpp"
#include "app/cli/progress_line.hpp"
#include "app/cli/report.hpp"
#include "exchange/failure.hpp"

namespace lockstep::cli {
namespace {

Formula parse_formula(const char* option, const std::string& text) {
  try {
    return Formula(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", option, error.what()));
  }
}

BoundaryCondition parse_condition(const char* option, BoundaryCondition::Kind kind,
                                  const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals == 0) {
    throw InputError(
        fmt::format("{} takes LABELS=EXPR, such as 1,2=0 or all=x*y, not '{}'", option, text));
  }
  return {kind, text.substr(0, equals), parse_formula(option, text.substr(equals + 1))};
}

Problem parse_problem(const SolveRequest& request) {
  using enum BoundaryCondition::Kind;
  Problem problem{.source = parse_formula("--source", request.source),
                  .diffusivity = parse_formula("--diffusivity", request.diffusivity),
                  .reaction = parse_formula("--reaction", request.reaction)};
  for (int axis = 0; axis < 3; ++axis) {
    problem.flux[axis] = parse_formula("--flux", request.flux.at(axis));
  }
  for (const std::string& text : request.dirichlet) {
    problem.boundary.push_back(parse_condition("--dirichlet", dirichlet, text));
  }
  for (const std::string& text : request.neumann) {
    problem.boundary.push_back(parse_condition("--neumann", neumann, text));
  }
  return problem;
}

Solution solve_with_progress(const Space& space, const Problem& problem, SolveOptions options) {
  ProgressLine line;
  if (space.ranks().rank() == 0)
    options.on_progress = [&](const Progress& progress) { line.show(progress); };
  return solve(space, problem, options);
}

Report describe(const Solution& solution, std::optional<double> error) {
  Report report = cli::describe(solution.space);
  report["iterations"] = solution.iterations;
  report["converged"] = solution.converged;
  report["initial_residual"] = solution.initial_residual;
  report["residual"] = solution.residual;
  report["integral"] = solution.integral;
  report["min"] = solution.min;
  report["max"] = solution.max;
  if (error) report["error_max"] = *error;
  report["digest"] = solution.digest;
  report["arithmetic_version"] = arithmetic_version;
  report["backend"] = backend_name(solution.backend);
  report["ranks"] = solution.space.ranks().size();
  report["setup_seconds"] = solution.setup_seconds;
  report["solve_seconds"] = solution.solve_seconds;
  return report;
}

/// Empty leaves the choice to METIS.
std::vector<int> partition_of(const Mesh& mesh, const std::string& method, int ranks) {
  if (method == "blocks") return partition_in_blocks(mesh.element_count(), ranks);
  if (method == "random") return partition_at_random(mesh.element_count(), ranks, 1);
  return {};
}

Space load_space(const SolveRequest& request, const Communicator& ranks) {
  Mesh mesh;
  internal::together(ranks, [&] { mesh = load_mesh(request.mesh); });
  const std::vector<int> partition = partition_of(mesh, request.partition, ranks.size());
  return {std::move(mesh), request.order, ranks, partition, request.options.execution.threads};
}

void announce(const Solution& solution, std::optional<double> error, bool json) {
  for (const std::string& warning : solution.warnings) {
    fmt::print(stderr, "lockstep: warning: {}\n", warning);
  }
  print(describe(solution, error), json);
  if (solution.converged) return;
  fmt::print(stderr,
             "lockstep: not converged: after {} iterations the residual is {:.3g}, from {:.3g}; "
             "{}\n",
             solution.iterations, solution.residual, solution.initial_residual,
             solution.stalled ? "rounding keeps it from falling further, so raise --tol"
                              : "raise --max-iterations or --tol");
}

}  // namespace

ExitStatus run_solve(const SolveRequest& request, const Communicator& ranks) {
  const auto started = std::chrono::steady_clock::now();
  Problem problem;
  std::optional<Formula> exact;
  SolveOptions options = request.options;
  internal::together(ranks, [&] {
    problem = parse_problem(request);
    if (request.exact) exact = parse_formula("--exact", *request.exact);
    options.preconditioner = parse_preconditioner(request.preconditioner);
    options.smoother = parse_smoother(request.smoother);
    options.execution.backend = parse_backend(request.backend);
    resolve(options.execution);  // A missing GPU is worth knowing before a large mesh is read.
  });
  check_outputs(request.outputs, ranks);
  const int threads = options.execution.threads;

  const Space space = load_space(request, ranks);
  if (exact) check_exact(space, *exact, threads);
  const std::chrono::duration<double> loading = std::chrono::steady_clock::now() - started;
  Solution solution = solve_with_progress(space, problem, options);
  solution.setup_seconds += loading.count();

  const VtuField field{"u", [&](std::int64_t element, std::span<double> values) {
                         space.gather(solution.nodes(), element, values);
                       }};
  write_outputs(request.outputs, space, {&field, 1});
  std::optional<double> error;
  if (exact) error = max_error(solution, *exact, threads);
  if (ranks.rank() == 0) announce(solution, error, request.json);
  return solution.converged ? ExitStatus::done : ExitStatus::not_converged;
}

}  // namespace lockstep::cli
