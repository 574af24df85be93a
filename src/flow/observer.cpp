#include "flow/observer.hpp"

#include <algorithm>
#include <set>

#include <lockstep/dot_products.hpp>

#include "comm/failure.hpp"
#include "comm/streams.hpp"
#include "formula/variables.hpp"
#include "mesh/face_labels.hpp"

namespace lockstep::internal {
namespace {

/// Three element-local arrays in the backend's memory.
class LocalVector {
 public:
  explicit LocalVector(const FlowSpace& space)
      : points_(space.space().element_count() * space.space().points_per_element()),
        values_(space.execution(), 3 * points_) {}

  VectorField arrays() const { return {along(0), along(1), along(2)}; }
  Field along(int axis) const { return values_.span().subspan(axis * points_, points_); }

 private:
  std::int64_t points_;
  Buffer<double> values_;
};

std::vector<double> on_host(const FlowSpace& space, ConstField array) {
  std::vector<double> values(array.size());
  fetch(space.ranks(), space.execution(), values.data(), array.data(), array.size_bytes());
  return values;
}

}  // namespace

Observer::Observer(const FlowDomain& domain, const Vocabulary& vocabulary,
                   const FlowProblem& problem)
    : domain_(domain), vocabulary_(vocabulary) {
  std::vector<Monitor> of_fluid;
  std::vector<Monitor> of_whole;
  std::set<std::string> names;
  together(domain.whole().ranks(), [&] {
    for (const Monitor& monitor : problem.monitors) {
      (is_of_fluid(monitor) ? of_fluid : of_whole).push_back(monitor);
      if (names.insert(monitor.name).second) continue;
      throw InputError("the monitor '" + monitor.name + "': another has the same name");
    }
  });
  if (!of_fluid.empty()) of_fluid_.emplace(domain.fluid().nodes(), of_fluid, vocabulary.names());
  if (!of_whole.empty()) {
    of_whole_.emplace(domain.whole().nodes(), of_whole, vocabulary.names());
    no_flow_.emplace(domain.whole().nodes());
  }
  for (const Monitor& monitor : of_whole) {
    if (!uses_flow(monitor)) continue;
    const FlowSpace& fluid = domain.fluid();
    const NamedFormula named = vocabulary.parse("a probe", monitor.formula, FlowFormula::output);
    const PointSet points = PointSet::inside(fluid.space(), monitor.at, fluid.execution().threads);
    fluid_probes_.push_back(
        {monitor.name, {fluid.nodes(), points, named.name, named.formula, vocabulary.names()}});
  }
  add_exact(problem);
}

bool Observer::uses_flow(const Monitor& monitor) const {
  const std::string name = "the monitor '" + monitor.name + "'";
  return vocabulary_.uses_flow(
      vocabulary_.parse(name, monitor.formula, FlowFormula::monitor_on_faces).formula);
}

/// Whether it names faces between fluid and solid.
bool Observer::is_on_solids(const Monitor& monitor) const {
  const Domain& whole = *domain_.whole().space().data().domain;
  const std::vector<ElementFace>& boundary = whole.labels->boundary();
  std::size_t bared = 0;
  std::size_t outside = 0;
  for (const FaceGroup* group : domain_.fluid().space().data().domain->labels->find(monitor.on)) {
    for (const ElementFace& face : group->outer) {
      ++(std::ranges::binary_search(boundary, face) ? outside : bared);
    }
  }
  for (const FaceGroup* group : whole.labels->find(monitor.on)) outside -= group->outer.size();
  if (bared == 0 || outside == 0 || whole.labels->find(monitor.on).empty()) return bared > 0;
  throw InputError("the monitor '" + monitor.name +
                   "': it names faces inside and outside the solid; pick a side with `in`");
}

/// The mean of u is that of the fluid, and the faces of a solid are seen from the fluid's side.
bool Observer::is_of_fluid(const Monitor& monitor) const {
  if (!domain_.has_solid()) return true;
  if (monitor.kind == Monitor::Kind::value) return false;
  if (uses_flow(monitor)) return true;
  if (monitor.on.empty()) return false;
  const bool is_of_mesh = !domain_.whole().space().data().domain->labels->find(monitor.on).empty();
  return (!is_of_mesh || monitor.in == "all") && is_on_solids(monitor);
}

void Observer::add_exact(const FlowProblem& problem) {
  std::vector<std::pair<int, NamedFormula>> formulas;
  together(domain_.whole().ranks(), [&] {
    if (problem.exact) {
      for (const NamedFormula& one :
           vocabulary_.parse("the exact velocity", *problem.exact, FlowFormula::exact)) {
        formulas.emplace_back(formulas.size(), one);
      }
    }
    for (int index = 0; index < std::ssize(problem.scalars); ++index) {
      const FlowScalar& scalar = problem.scalars[index];
      if (!scalar.exact) continue;
      formulas.emplace_back(
          first_scalar + index,
          vocabulary_.parse("the exact " + scalar.name, *scalar.exact, FlowFormula::exact));
    }
  });
  for (const auto& [field, formula] : formulas) {
    const FlowSpace& space = field < first_scalar ? domain_.fluid() : domain_.whole();
    exact_.push_back(
        {field, {space, vocabulary_, formula, PointSet::in_regions(space.space(), "all")}});
  }
}

Readings Observer::read_monitors(Stepper& stepper, double time) {
  Readings readings;
  if (of_fluid_) readings = of_fluid_->read(stepper.fields_in_fluid(), time);
  if (!of_whole_ || !no_flow_) return readings;
  Fields fields(first_scalar, *no_flow_);
  for (const CarriedScalar& scalar : stepper.scalars()) fields.push_back(scalar.values());
  readings.merge(of_whole_->read(fields, time));
  for (auto& [name, formula] : fluid_probes_) {
    std::vector<double>& values = readings.at(name);
    formula.at(time, stepper.fields_in_fluid());
    std::ranges::transform(formula.from_all_ranks(values.size()), values, values.begin(),
                           [](double own, double other) { return std::isnan(own) ? other : own; });
  }
  return readings;
}

FlowMeasures Observer::measure(Stepper& stepper, double time) {
  const FlowSpace& space = domain_.fluid();
  const Vector& velocity = stepper.velocity();
  const auto mass = Buffer<double>::copy_of(space.execution(), space.space().mass());
  const auto mean_of = [&](ConstField a, ConstField b) {
    const DotProduct<double> product{a, b, mass.span()};
    return dot_products(space.ranks(), std::vector{product}, space.execution())[0] /
           space.space().volume();
  };
  FlowMeasures measures;
  const LocalVector local(space);
  space.operators().curl(local.arrays(), velocity);
  for (int axis = space.dimension() == 2 ? 2 : 0; axis < 3; ++axis) {
    measures.enstrophy += mean_of(local.along(axis), local.along(axis)) / 2;
  }
  const Buffer<double> divergence(space.execution(), mass.size());
  for (int axis = 0; axis < space.dimension(); ++axis) {
    space.operators().gradient(local.arrays(), velocity.component(axis));
    add_arrays(space.execution(), divergence.span(), local.along(axis).data());
  }
  measures.divergence = std::sqrt(mean_of(divergence.span(), divergence.span()));
  if (!exact_.empty()) measures.error_max = largest_error(stepper, time);
  return measures;
}

double Observer::largest_error(Stepper& stepper, double time) {
  double largest = 0;
  for (auto& [field, formula] : exact_) {
    const bool is_scalar = field >= first_scalar;
    const FlowSpace& space = is_scalar ? domain_.whole() : domain_.fluid();
    const Vector error(space.nodes());
    copy(space.nodes(), error, formula.vector_at(time));
    add_scaled(space.nodes(), error, -1,
               (is_scalar ? stepper.fields_everywhere() : stepper.fields_in_fluid())[field]);
    const double own = space.largest(error);
    if (!std::isnan(largest)) largest = std::max(own, largest);
  }
  return largest;
}

std::vector<double> at_points(const FlowSpace& space, const Vector& vector) {
  space.nodes().expand(space.local_scratch(), vector);
  return on_host(space, space.local_scratch());
}

std::vector<double> Observer::evaluate(const std::string& text, const Fields& fields,
                                       double time) const {
  const FlowSpace& space = domain_.whole();
  std::optional<Formula> formula;
  together(space.ranks(),
           [&] { formula = vocabulary_.parse("an output", text, FlowFormula::output).formula; });
  const std::vector<std::string>& names = vocabulary_.names().fields;
  if (const auto field = std::ranges::find(names, text); field != names.end()) {
    return at_points(space, fields[field - names.begin()]);
  }
  const std::vector<std::string> variables = with_derivatives(names);
  const Execution host{Backend::cpu, space.execution().threads};
  const PointSet points = PointSet::in_regions(space.space(), "all");
  FormulaInTime values(host, formula.value(), points.size(), variables, [&](const Formula& part) {
    return sample_part(points, text, part, host.threads);
  });

  const LocalVector local(space);
  std::vector<std::vector<double>> arrays;
  std::vector<const double*> inputs;
  for (const std::string& name : values.fields()) {
    const auto place = static_cast<int>(std::ranges::find(variables, name) - variables.begin());
    const int axis = place % 4 - 1;
    if (axis == space.dimension()) {
      arrays.emplace_back(points.size());
    } else if (axis < 0) {
      arrays.push_back(at_points(space, fields[place / 4]));
    } else {
      space.operators().gradient(local.arrays(), fields[place / 4]);
      arrays.push_back(on_host(space, local.along(axis)));
    }
    inputs.push_back(arrays.back().data());
  }
  std::vector<double> result(points.size());
  values.evaluate(time, inputs, result.data());
  return result;
}

}  // namespace lockstep::internal
