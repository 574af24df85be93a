// lockstep.solve: the command's own steps, with Python's turn between them. One call holds them
// all, so that Ctrl-C stops every rank at the same step.
#include "bindings/python/bindings.hpp"
#include "bindings/python/data.hpp"
#include "bindings/python/host_arrays.hpp"
#include "bindings/python/monitors.hpp"
#include "bindings/python/request.hpp"
#include "bindings/python/watcher.hpp"
#include "elliptic/solution_file.hpp"
#include "request/solve_job.hpp"

namespace lockstep::python {
namespace {

/// The request has a formula in the place of each of `data`, whose keys are those of Replacements.
cli::PosedProblem pose(const cli::SolveJob& job, const Space& space, const nb::dict& data) {
  cli::Replacements replacements;
  bool has_arrays = false;
  for (const auto [key, values] : data) {
    const auto array = nb::cast<HostArray<double>>(values, false);
    replacements.emplace(text_of(key), function_of(space, array));
    has_arrays = has_arrays || array.ndim() > 0;
  }
  cli::PosedProblem posed = without_gil([&] { return job.pose(space, replacements); });
  posed.may_vary_with_z = posed.may_vary_with_z || has_arrays;
  return posed;
}

/// `steps` is a lockstep._solve._Steps.
Space space_for(const cli::SolveRequest& request, const cli::Inputs& inputs,
                const Communicator& ranks, nb::handle steps) {
  if (const nb::object given = steps.attr("space"); !given.is_none()) return nb::cast<Space>(given);
  if (const auto shared = space_in_shares(request, ranks)) return *shared;
  nb::object made;
  together(ranks, [&] { made = steps.attr("make_mesh")(); });
  const Mesh& mesh = nb::cast<const Mesh&>(made);
  const ReleasedGil released;
  return cli::make_space(mesh, request, inputs, ranks, request.options.execution.threads);
}

cli::Outcome run_steps(const cli::SolveRequest& request, const cli::Inputs& earlier,
                       const Communicator& ranks, nb::handle steps, nb::handle progress) {
  const cli::SolveJob job = without_gil([&] { return cli::SolveJob(request, ranks, earlier); });
  const Space space = space_for(request, job.inputs(), ranks, steps);
  together(ranks,
           [&] { steps.attr("take_space")(Space(space), with_absolute_paths(job.inputs())); });
  const auto data = nb::cast<nb::dict>(steps.attr("sample_data")());
  cli::PosedProblem posed = pose(job, space, data);
  add_points(posed.monitors, request.tree, steps.attr("request"));
  Watcher watcher(ranks, progress);
  return watcher.guard([&] {
    ReleasedGil gil;
    return job.run(space, posed, [&](const Progress& state) { watcher.attend(gil, state); });
  });
}

cli::Outcome run_solve(nb::handle given, const cli::Inputs* earlier, const Communicator& ranks,
                       nb::handle steps, nb::handle progress) {
  check_mpi_is_running(ranks);
  const cli::SolveRequest request = request_of(given);
  const cli::Inputs inputs = earlier != nullptr ? *earlier : cli::Inputs{};
  return with_case_lines(request,
                         [&] { return run_steps(request, inputs, ranks, steps, progress); });
}

/// A node vector as an element-local array.
std::vector<double> element_values(const Space& space, std::span<const double> nodes) {
  const std::int64_t points = space.points_per_element();
  std::vector<double> values(space.element_count() * points);
  for (std::int64_t element = 0; element < space.element_count(); ++element) {
    space.gather(nodes, element, std::span(values).subspan(element * points, points));
  }
  return values;
}

/// Returns why the solution went under another name, if it did, and then notes.
nb::tuple write(const cli::Outcome& outcome, const nb::str& given, const cli::Inputs& inputs) {
  const std::string path = text_of(given);
  const Solution& solution = outcome.solution;
  std::vector<std::string> renamed;
  const std::vector<std::string> notes = without_gil([&] {
    const auto wanted = cli::plan_outputs({path}, false, inputs.paths, solution.space.ranks());
    const cli::Output output = cli::output_for(solution, wanted.front(), inputs.paths);
    if (output.path != path) renamed.push_back(internal::why_renamed(path, output.path));
    return cli::write_solution(output, solution, outcome.field_options);
  });
  return nb::make_tuple(to_python(renamed), to_python(notes));
}

}  // namespace

void bind_solve(nb::module_& module) {
  bind_data(module);
  using cli::Outcome;
  nb::class_<Outcome>(module, "Outcome")
      .def("describe",
           [](const Outcome& outcome) {
             return report_to_python(
                 cli::describe(outcome.solution, outcome.error, outcome.monitors));
           })
      .def_prop_ro("stalled", [](const Outcome& outcome) { return outcome.solution.stalled; })
      .def_prop_ro("warnings",
                   [](const Outcome& outcome) { return to_python(outcome.solution.warnings); })
      .def_prop_ro("write_failures",
                   [](const Outcome& outcome) { return to_python(outcome.write_failures); })
      .def("why_not_converged",
           [](const Outcome& outcome) {
             return to_python(outcome.why_not_converged("tol", "max_iterations"));
           })
      .def("values",
           [](const Outcome& outcome) {
             const Solution& solution = outcome.solution;
             return to_numpy(
                 without_gil([&] { return element_values(solution.space, solution.nodes()); }));
           })
      .def("write", write, "path"_a, "inputs"_a);
  module.def("solve", run_solve, "request"_a, "earlier"_a.none(), "ranks"_a, "steps"_a,
             "progress"_a.none());
}

}  // namespace lockstep::python
