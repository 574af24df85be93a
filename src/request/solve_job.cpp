#include "request/solve_job.hpp"

#include <cmath>

#include <fmt/format.h>

#include "elliptic/not_converged.hpp"
#include "request/case_lines.hpp"
#include "request/same_request.hpp"

namespace lockstep::cli {
namespace {

void try_to_write(const Output& output, Outcome& outcome, const std::function<void()>& write) try {
  write();
  if (!outcome.solution.converged) outcome.attempts.push_back(output.path.string());
} catch (const PeerError&) {
  throw;
} catch (const Error& error) {
  outcome.write_failures.emplace_back(error.what());
}

}  // namespace

std::string Outcome::why_not_converged(std::string_view tol,
                                       std::string_view max_iterations) const {
  std::string why = internal::why_not_converged(solution.convergence(), tol, max_iterations);
  if (attempts.empty()) return why;
  return fmt::format("{}; the attempt is in {}", why, fmt::join(attempts, " and "));
}

SolveJob::SolveJob(const SolveRequest& request, const Communicator& ranks, const Inputs& earlier)
    : options_(request.options) {
  ranks.together([&] {
    inputs_ = open_inputs(request, earlier);
    if (inputs_.field && !request.outputs.empty() && ranks.rank() == 0) {
      // An earlier step that holds the field's coordinates is read too.
      if (const std::optional<FieldFile> located = inputs_.field->file_with_coordinates()) {
        std::ranges::copy(located->parts(), std::back_inserter(inputs_.paths));
      }
    }
    formulas_ = std::make_unique<ProblemFormulas>(request, inputs_.field);
    check_key(request, "criterion",
              [&] { options_.criterion = parse_criterion(request.criterion); });
    check_key(request, "preconditioner",
              [&] { options_.preconditioner = parse_preconditioner(request.preconditioner); });
    check_key(request, "smoother", [&] { options_.smoother = parse_smoother(request.smoother); });
    check_key(request, "output", [&] { check_output_names(request.outputs, inputs_.paths); });
    options_.execution = execution_of(request, request.backend, options_.execution);
  });
  check_same_solve_request(ranks, request);
  outputs_ = plan_outputs(request.outputs, false, inputs_.paths, ranks);
  std::set<std::filesystem::path> files;
  for (const MonitorTable& table : formulas_->monitors()) {
    if (!table.file) continue;
    ranks.together([&] {
      if (files.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(*table.file)))
              .second)
        return;
      throw InputError(table.origin + ": another monitor writes " + *table.file + " too");
    });
    tables_.emplace(table.monitor.name, plan_table(*table.file, inputs_.paths, ranks));
  }
}

Outcome SolveJob::run(const Space& space, const PosedProblem& posed,
                      std::function<void(const Progress&)> on_progress) const {
  SolveOptions options = options_;
  options.on_progress = std::move(on_progress);
  const int threads = options.execution.threads;
  if (posed.exact) check_exact(space, *posed.exact, threads);
  check_monitors(space, posed.monitors, threads);
  FieldFileOptions field_options = inputs_.output_options();
  if (posed.may_vary_with_z) field_options.whole_layer = true;
  check_room(outputs_, space, field_options);
  const double loading = since_start_.seconds();

  Outcome outcome{solve(space, posed.problem, options)};
  outcome.solution.setup_seconds += loading;
  outcome.field_options = field_options;
  write_outputs(outcome);
  if (!posed.monitors.empty()) read_monitors(posed, outcome);
  if (posed.exact) outcome.error = max_error(outcome.solution, *posed.exact, threads);
  return outcome;
}

void SolveJob::write_outputs(Outcome& outcome) const {
  Solution& solution = outcome.solution;
  std::vector<Output> outputs = outputs_;
  for (Output& output : outputs) output = output_for(solution, output, inputs_.paths);
  for (const Output& output : outputs) {
    try_to_write(output, outcome, [&] {
      std::ranges::move(write_solution(output, solution, outcome.field_options),
                        std::back_inserter(solution.warnings));
    });
  }
}

void SolveJob::read_monitors(const PosedProblem& posed, Outcome& outcome) const {
  Solution& solution = outcome.solution;
  const Readings readings = lockstep::read_monitors(solution, posed.problem, posed.monitors,
                                                    posed.monitor_names, options_.execution);
  for (std::size_t index = 0; index < posed.monitors.size(); ++index) {
    const Monitor& monitor = posed.monitors[index];
    const std::vector<double>& values = readings.at(monitor.name);
    outcome.monitors[monitor.name] =
        formulas_->monitors()[index].is_list ? Report(values) : Report(values[0]);
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
      solution.warnings.push_back("the monitor '" + monitor.name + "' is not finite");
    }
    if (!tables_.contains(monitor.name)) continue;
    const Output output = output_for(solution, tables_.at(monitor.name), inputs_.paths);
    try_to_write(output, outcome,
                 [&] { write_probes(output.path, monitor, values, solution.space.ranks()); });
  }
}

}  // namespace lockstep::cli
