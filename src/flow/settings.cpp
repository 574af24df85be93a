#include "flow/settings.hpp"

#include <fmt/format.h>

#include <lockstep/agreement.hpp>

#include "comm/checksum.hpp"
#include "comm/failure.hpp"
#include "elliptic/memory_need.hpp"
#include "elliptic/node_solver.hpp"
#include "flow/time_scheme.hpp"
#include "mesh/points.hpp"

namespace lockstep::internal {
namespace {

void check_positive(const char* name, double value) {
  if (value > 0 && std::isfinite(value)) return;
  throw InputError(fmt::format("the {} must be finite and above 0, not {}", name, value));
}

void check_filter(const FlowFilter& filter, int order, double step) {
  if (filter.modes < 1 || filter.modes > order) {
    throw InputError(fmt::format("the filter must have 1 to {} modes at this order, not {}", order,
                                 filter.modes));
  }
  if (filter.strength != 0) check_positive("filter's strength", filter.strength);
  if (filter.strength * step <= most_damping) return;
  throw InputError(
      fmt::format("the filter's strength times the step is {:.3g}, and would be unstable above {}",
                  filter.strength * step, most_damping));
}

void check_bulk_velocity(const Point& velocity, int dimension) {
  check_positive("size of the bulk velocity", length(velocity));
  if (dimension == 2 && velocity[2] != 0) {
    throw InputError("the bulk velocity along z must be 0 on a 2-D mesh");
  }
}

void check_numbers(const Space& space, const FlowProblem& problem, const FlowOptions& options) {
  check_positive("viscosity", problem.viscosity);
  check_positive("density", problem.density);
  if ((options.step == 0) == (options.cfl == 0)) {
    throw InputError("give either a time step or a CFL number");
  }
  check_positive(options.cfl == 0 ? "time step" : "CFL number", options.step + options.cfl);
  if (options.max_step != HUGE_VAL) check_positive("longest step", options.max_step);
  if (options.step > options.max_step) throw InputError("the time step is above the longest step");
  if (options.time_order < 1 || options.time_order > max_time_order) {
    throw InputError(
        fmt::format("the order in time must be 1, 2 or 3, not {}", options.time_order));
  }
  if (options.substeps.value_or(0) < 0)
    throw InputError("the number of substeps cannot be negative");
  if (problem.filter) check_filter(*problem.filter, space.order(), options.step);
  if (problem.bulk_velocity) check_bulk_velocity(*problem.bulk_velocity, space.mesh().dimension);
  if (std::isnan(problem.start_of_averages)) throw InputError("the averages' start is no number");
  check_stopping({.tolerance = options.tolerance});
  if (space.total_element_count() == 0) throw InputError("the mesh has no elements");
}

void add_scalar(Checksum& sum, const FlowScalar& scalar) {
  const auto add = [&](const auto&... texts) { sum.add(texts.value_or("")...); };
  sum.add(scalar.name, scalar.diffusivity, scalar.capacity, scalar.source);
  add(scalar.initial, scalar.exact);
  for (const ScalarCondition& one : scalar.boundary) {
    sum.add(one.kind, one.labels, one.value, one.transfer);
  }
  for (const ScalarRegion& one : scalar.regions) {
    sum.add(one.regions);
    add(one.diffusivity, one.capacity, one.source, one.initial);
  }
}

std::string checksum_of_formulas(const FlowProblem& problem) {
  Checksum sum;
  const auto add = [&](const VectorFormula& vector) { sum.add(vector[0], vector[1], vector[2]); };
  add(problem.initial);
  add(problem.force);
  if (problem.exact) add(*problem.exact);
  for (const FlowCondition& condition : problem.boundary) {
    sum.add(condition.kind, condition.labels, condition.pressure);
    add(condition.velocity);
  }
  for (const auto& [name, parameter] : problem.parameters) sum.add(name, parameter.formula);
  for (const FlowScalar& scalar : problem.scalars) add_scalar(sum, scalar);
  for (const TimeAverage& average : problem.averages) sum.add(average.name, average.formula);
  for (const Monitor& monitor : problem.monitors)
    sum.add(monitor.name, monitor.formula, monitor.on);
  const FlowFilter filter = problem.filter.value_or(FlowFilter{});
  sum.add(problem.solid, problem.bulk_velocity.value_or(Point{}), filter.modes, filter.strength,
          problem.start_of_averages);
  return sum.add(problem.initial_file.has_value()).text();
}

double bytes_of_flow(const Space& space, const FlowProblem& problem) {
  const auto vectors =
      static_cast<double>(48 + 14 * problem.scalars.size() + problem.averages.size());
  return bytes_to_solve(space, Preconditioner::multigrid, 1) +
         vectors * sizeof(double) * static_cast<double>(space.node_count());
}

}  // namespace

std::map<std::string, std::uint64_t> checksums_of(const FlowProblem& problem,
                                                  const Vocabulary& vocabulary) {
  std::map<std::string, Checksum> sums;
  const auto add = [&](const std::string& name, const auto&... texts) {
    for (const std::string& text : {std::string(texts)...}) {
      const Formula formula = vocabulary.parse(name, text, FlowFormula::monitor_on_faces).formula;
      sums[name].add(text);
      for (const std::string& used : formula.parameters()) {
        sums[name].add(vocabulary.names().parameters.at(used).formula);
      }
    }
  };
  add("the force", problem.force[0], problem.force[1], problem.force[2]);
  sums["the boundary conditions"].add(problem.bulk_velocity.has_value());
  for (const FlowCondition& one : problem.boundary) {
    sums["the boundary conditions"].add(one.kind, one.labels);
    if (one.kind == FlowCondition::Kind::velocity) {
      add("the boundary conditions", one.velocity[0], one.velocity[1], one.velocity[2]);
    } else if (one.kind >= FlowCondition::Kind::normal_outflow) {
      add("the boundary conditions", one.pressure);
    }
  }
  for (const FlowScalar& scalar : problem.scalars) {
    const std::string name = "the data of " + scalar.name;
    add(name, scalar.diffusivity, scalar.capacity, scalar.source);
    for (const ScalarCondition& one : scalar.boundary) {
      sums[name].add(one.kind, one.labels);
      add(name, one.value, one.kind == BoundaryCondition::Kind::robin ? one.transfer : "0");
    }
    for (const ScalarRegion& one : scalar.regions) {
      sums[name].add(one.regions);
      add(name, one.diffusivity.value_or("0"), one.capacity.value_or("0"),
          one.source.value_or("0"));
    }
  }
  std::map<std::string, std::uint64_t> words;
  for (const auto& [name, sum] : sums) words[name] = std::stoull(sum.text(), nullptr, 16);
  return words;
}

Execution prepare_flow(const Space& space, const FlowProblem& problem, const FlowOptions& options) {
  Execution execution;
  together(space.ranks(), [&] {
    check_numbers(space, problem, options);
    execution = resolve_for(space, options.execution);
    check_memory(space, execution, bytes_of_flow(space, problem));
  });
  check_same(space.ranks(),
             {{"the viscosity", problem.viscosity},
              {"the density", problem.density},
              {"the time step", options.step},
              {"the CFL number", options.cfl},
              {"the longest step", options.max_step},
              {"the order in time", options.time_order},
              {"the number of substeps", options.substeps.value_or(-1)},
              {"the tolerance", options.tolerance},
              {"the checksum of the flow's formulas", checksum_of_formulas(problem)}});
  return execution;
}

}  // namespace lockstep::internal
