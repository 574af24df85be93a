#include "request/problem_formulas.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <lockstep/error.hpp>

#include "request/case_lines.hpp"
#include "request/mesh_changes.hpp"

namespace lockstep::cli {
namespace {

using Names = std::vector<std::string>;

const Names normal{"nx", "ny", "nz"};
const Names of_solution{"solution", "dsolution_dx", "dsolution_dy", "dsolution_dz"};

/// A line of the case that has ended up under [parameters] would otherwise do nothing.
const Names keys_of_solve{
    "mesh",     "order",   "geometry",    "only",      "periodic",       "output",
    "field",    "source",  "diffusivity", "reaction",  "dirichlet",      "neumann",
    "exact",    "tol",     "criterion",   "abs-tol",   "max-iterations", "preconditioner",
    "smoother", "backend", "threads",     "transport", "partition",      "timeout"};

Names operator+(Names left, const Names& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

Names variables_in(const std::optional<FieldFile>& file) {
  if (!file) return {};
  return Snapshot::variables_of(file->has("u") ? file->fields() + Names{"w"} : file->fields());
}

}  // namespace

ProblemFormulas::ProblemFormulas(const SolveRequest& request, std::optional<FieldFile> field)
    : field_(std::move(field)), field_option_(request.option("field")), parameters_(request.tree) {
  parameters_.check(field_names() + normal + of_solution + Names{"flux"});
  const MeshChanges checked(request, parameters_);
  data_ = data_of(request);
  for (const DatumText& datum : data_) parse(datum.formula);
  for (int axis = 0; axis < 3; ++axis) {
    parse(flux_.emplace_back(GivenText{request.flux.at(axis), request.origin("flux"), false,
                                       fmt::format("flux {}", axis)}));
  }
  if (request.exact)
    parse(exact_.emplace(GivenText{*request.exact, request.origin("exact"), false, "exact"}));
  conditions_ = conditions_of(request);
  for (const ConditionText& condition : conditions_) {
    if (condition.transfer) parse(*condition.transfer, normal);
    parse(condition.value, normal);
  }

  const bool data_mention_z = mention_z_;
  monitors_ = read_monitor_tables(request.tree, parameters_);
  const Names available = variables_in(field_);
  for (const MonitorTable& table : monitors_) {
    const Names names =
        table.monitor.on.empty() ? of_solution : of_solution + normal + Names{"flux"};
    const Formula formula = parse({table.monitor.formula, table.formula_origin}, names);
    for (const std::string& name : formula.variables()) {
      if (std::ranges::count(available, name) > 0) monitored_fields_.push_back(name);
    }
  }
  mention_z_ = data_mention_z;
  parameters_.refuse_strays(keys_of_solve);
}

/// The usual fields parse in any case, so that the message can say what is missing.
Names ProblemFormulas::field_names() const {
  Names usual = Snapshot::variables_of({"u", "v", "w", "p", "t"});
  std::erase_if(usual, [&](const std::string& name) { return parameters_.all().contains(name); });
  return usual + variables_in(field_);
}

Formula ProblemFormulas::parse(const GivenText& given, const Names& more_names) {
  const Names names = field_names();
  const Names available = variables_in(field_);
  Formula formula = parameters_.parse(given.origin, given.text, names + more_names);
  for (const std::string& name : formula.variables()) {
    mention_z_ = mention_z_ || name == "z";
    if (std::ranges::count(names, name) == 0 || std::ranges::count(available, name) > 0) continue;
    if (!more_names.empty() && more_names[0] == "solution" && name == "u") {
      throw InputError(given.origin +
                       ": in a monitor, write solution for u; u comes from a field file");
    }
    throw InputError(field_ ? fmt::format("{}: {} is not in {}, which holds {}", given.origin, name,
                                          field_->name(), fmt::join(field_->fields(), ", "))
                            : fmt::format("{}: {} comes from a field file; name one with {}",
                                          given.origin, name, field_option_));
  }
  parsed_.emplace(given.text, formula);
  return formula;
}

void ProblemFormulas::check_names(const Space& space) const {
  for (const DatumText& datum : data_) {
    if (datum.regions.text.empty()) continue;
    check_at(datum.regions.origin, [&] { select_regions(space.mesh(), datum.regions.text); });
  }
  if (!space.has_labels()) return;
  for (const ConditionText& condition : conditions_) {
    check_at(condition.labels.origin, [&] { space.labelled_faces(condition.labels.text); });
  }
}

/// Once a region has its own, nobody means the default of 1 for the others.
void ProblemFormulas::refuse_regions_without(const std::string& datum, const Space& space) const {
  const Mesh& mesh = space.mesh();
  std::vector<char> has_data(mesh.element_count());
  std::string origin;
  for (const DatumText& given : data_) {
    if (given.name != datum) continue;
    if (given.regions.text.empty()) return;
    origin = given.formula.origin;
    for (const std::int32_t element : select_regions(mesh, given.regions.text))
      has_data[element] = 1;
  }
  const auto element = std::ranges::find(has_data, 0) - has_data.begin();
  if (origin.empty() || element == mesh.element_count()) return;
  const auto region = std::ranges::find_if(mesh.regions, [&](const Region& candidate) {
    return std::ranges::binary_search(candidate.elements, element);
  });
  const std::string lacking =
      region != mesh.regions.end()
          ? fmt::format("the region '{}'", region->name)
          : fmt::format("element {}, which is in no region,", space.element_number(element) + 1);
  throw InputError(
      fmt::format("{0}: some regions have a {1}, but {2} has none; give it one, or add a {1} for "
                  "the rest of the mesh{3}",
                  origin, datum, lacking, datum == "source" ? ", such as 0" : ""));
}

PosedProblem ProblemFormulas::on(const Space& space, const Replacements& replacements) const {
  space.ranks().together([&] {
    check_names(space);
    for (const char* datum : {"diffusivity", "source"}) refuse_regions_without(datum, space);
  });
  std::optional<Snapshot> snapshot;
  if (field_) snapshot.emplace(*field_, space);
  const auto function = [&](const GivenText& given) -> SpatialFunction {
    if (replacements.contains(given.id)) return replacements.at(given.id);
    const Formula& formula = parsed_.at(given.text);
    return snapshot ? snapshot->function(formula) : on_space(space, formula);
  };

  PosedProblem posed{.problem = {}, .may_vary_with_z = mention_z_};
  Problem& problem = posed.problem;
  for (const auto& [name, regions, formula] : data_) {
    if (regions.text.empty()) {
      (name == "source"     ? problem.source
       : name == "reaction" ? problem.reaction
                            : problem.diffusivity) = function(formula);
      continue;
    }
    RegionData& region = problem.regions.emplace_back(RegionData{regions.text});
    (name == "source"     ? region.source
     : name == "reaction" ? region.reaction
                          : region.diffusivity) = function(formula);
  }
  for (int axis = 0; axis < 3; ++axis) problem.flux[axis] = function(flux_[axis]);
  for (const auto& [kind, labels, value, transfer, priority] : conditions_) {
    problem.boundary.push_back(
        {kind, labels.text, function(value), priority, transfer ? function(*transfer) : 0.0});
  }
  if (exact_) posed.exact = function(*exact_);

  space.ranks().together([&] { posed.monitors = monitors_of(monitors_, space.mesh().dimension); });
  posed.monitor_names.parameters = parameters_.all();
  for (const std::string& name : monitored_fields_)
    posed.monitor_names.data.emplace(name, snapshot.value().function(name));
  return posed;
}

}  // namespace lockstep::cli
