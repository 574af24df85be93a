#include <chrono>

#include <fmt/format.h>

#include <lockstep/error.hpp>
#include <lockstep/formula.hpp>
#include <lockstep/version.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/outputs.hpp"
#include "app/cli/progress_line.hpp"
#include "app/cli/report.hpp"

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
  report["ranks"] = 1;
  report["setup_seconds"] = solution.setup_seconds;
  report["solve_seconds"] = solution.solve_seconds;
  return report;
}

}  // namespace

ExitStatus run_solve(const SolveRequest& request) {
  const auto started = std::chrono::steady_clock::now();
  const Problem problem = parse_problem(request);
  std::optional<Formula> exact;
  if (request.exact) exact = parse_formula("--exact", *request.exact);
  check_outputs(request.outputs);
  SolveOptions options = request.options;
  options.execution.backend = parse_backend(request.backend);
  resolve(options.execution);  // A missing GPU is worth knowing before a large mesh is read.
  const int threads = options.execution.threads;

  const Space space(load_mesh(request.mesh), request.order, threads);
  if (exact) check_exact(space, *exact, threads);
  const std::chrono::duration<double> loading = std::chrono::steady_clock::now() - started;
  Solution solution = solve_with_progress(space, problem, options);
  solution.setup_seconds += loading.count();
  for (const std::string& warning : solution.warnings) {
    fmt::print(stderr, "lockstep: warning: {}\n", warning);
  }

  const VtuField field{"u", [&](std::int64_t element, std::span<double> values) {
                         space.gather(solution.nodes(), element, values);
                       }};
  write_outputs(request.outputs, space, {&field, 1});
  print(describe(solution,
                 exact ? std::optional(max_error(solution, *exact, threads)) : std::nullopt),
        request.json);
  if (solution.converged) return ExitStatus::done;
  fmt::print(stderr,
             "lockstep: not converged: after {} iterations the residual is {:.3g}, from {:.3g}; "
             "raise --max-iterations or --tol\n",
             solution.iterations, solution.residual, solution.initial_residual);
  return ExitStatus::not_converged;
}

}  // namespace lockstep::cli
