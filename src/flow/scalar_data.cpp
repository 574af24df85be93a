#include "flow/scalar_data.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "comm/failure.hpp"
#include "comm/streams.hpp"
#include "elliptic/precedence.hpp"
#include "field/node_space_data.hpp"
#include "flow/boundary_passes.hpp"
#include "flow/face_nodes.hpp"
#include "formula/sampling.hpp"

namespace lockstep::internal {
namespace {

using Kind = BoundaryCondition::Kind;

/// Each node's integral of a coefficient, and of that times some element-local values if given.
Buffer<double> integrals(const PointSet& points, const CoefficientField& coefficient, int threads,
                         const std::vector<double>& values = {}) {
  std::vector<double> terms = points.weights(threads);
  for (std::int64_t index = 0; index < points.size(); ++index) {
    const std::int64_t point =
        std::int64_t{points.patches[index / points.per_patch].element} * points.per_patch +
        index % points.per_patch;
    terms[index] *= coefficient.at(point) * (values.empty() ? 1.0 : values[point]);
  }
  return sum_at_nodes(points, terms, threads);
}

Buffer<double> quotients(const Buffer<double>& above, const Buffer<double>& below) {
  for (std::int64_t node = 0; node < above.size(); ++node) {
    if (below[node] > 0) above[node] /= below[node];
  }
  return above;
}

}  // namespace

ScalarData::ScalarData(const FlowDomain& domain, const Vocabulary& vocabulary,
                       const FlowScalar& given, const std::vector<ConditionOnFaces>& conditions)
    : domain_(domain),
      vocabulary_(vocabulary),
      given_(given),
      host_(space_.helmholtz(0, 0, {host_side(on_), space_.space().node_count()})) {
  host_.diffusivity = coefficient("diffusivity", given.diffusivity, &ScalarRegion::diffusivity);
  host_.reaction = coefficient("capacity", given.capacity, &ScalarRegion::capacity);
  weigh_capacity();
  for (const auto& [formula, points] :
       by_regions("source", given.source, &ScalarRegion::source, FlowFormula::force)) {
    add_load(formula, points);
  }
  find_untold_inlets(faces_of(domain.fluid().space(), conditions, FlowCondition::Kind::velocity),
                     add_conditions());
}

NamedFormula ScalarData::parse(const std::string& what, const std::string& text,
                               FlowFormula place) const {
  std::optional<NamedFormula> parsed;
  together(space_.ranks(), [&] {
    parsed = vocabulary_.parse(fmt::format("for {}, {}", given_.name, what), text, place);
  });
  return parsed.value();
}

/// The first is the formula for all that no region has, and may be for no element.
std::vector<std::pair<NamedFormula, PointSet>> ScalarData::by_regions(const std::string& what,
                                                                      const std::string& everywhere,
                                                                      Member member,
                                                                      FlowFormula place) const {
  const PointSet none = PointSet::of_elements(space_.space());
  std::vector<std::pair<NamedFormula, PointSet>> parts{
      {parse("the " + what, everywhere, place), none}};
  std::vector<std::size_t> winners(space_.space().element_count());
  for (const ScalarRegion& region : given_.regions) {
    const PointSet points = PointSet::in_regions(space_.space(), region.regions);
    if (!(region.*member)) continue;
    for (const ElementFace& patch : points.patches) winners[patch.element] = parts.size();
    parts.emplace_back(
        parse(name_in("the " + what, region.regions), (region.*member).value(), place), none);
  }
  for (std::int32_t element = 0; element < std::ssize(winners); ++element) {
    parts[winners[element]].second.patches.push_back({element});
  }
  return parts;
}

/// As an element-local array in host memory. If there are `values`, they stand for `everywhere`.
std::vector<double> ScalarData::sample(const std::string& what, const std::string& everywhere,
                                       Member member, FlowFormula place,
                                       std::vector<double> values) const {
  const std::int64_t cube = space_.space().points_per_element();
  const Allowed allowed = place == FlowFormula::coefficient ? Allowed::positive : Allowed::finite;
  bool is_given = !values.empty();
  values.resize(space_.space().element_count() * cube);
  for (const auto& [formula, points] : by_regions(what, everywhere, member, place)) {
    const std::vector<double> own = sample_at_start(formula, points, allowed, on_.threads);
    if (std::exchange(is_given, false)) continue;
    for (std::size_t patch = 0; patch < points.patches.size(); ++patch) {
      std::copy_n(&own[patch * cube], cube, &values[points.patches[patch].element * cube]);
    }
  }
  return values;
}

CoefficientField ScalarData::coefficient(const std::string& what, const std::string& everywhere,
                                         Member member) const {
  const std::vector<double> values = sample(what, everywhere, member, FlowFormula::coefficient);
  const Extremes all = extremes_of(space_.ranks(), values);
  if (all.range() == 0) return {all.high, {}};
  return {0, Buffer<double>::copy_of(host_side(on_), values)};
}

void ScalarData::weigh_capacity() {
  const NodeSpace& nodes = space_.nodes();
  const PointSet all = PointSet::in_regions(space_.space(), "all");
  mass_ = on_nodes(nodes, integrals(all, host_.reaction, on_.threads));
  const PointSet fluid = domain_.in_whole(PointSet::in_regions(domain_.fluid().space(), "all"));
  const Buffer<double> means = quotients(integrals(fluid, host_.reaction, on_.threads),
                                         integrals(fluid, {1, {}}, on_.threads));
  const Vector in_whole = on_nodes(nodes, means);
  std::optional<Vector> room;
  capacity_of_fluid_ = domain_.in_fluid(in_whole, room);
  finish_stream(space_.ranks(), on_);
}

/// Where it jumps, the mean keeps the heat.
Vector ScalarData::initial(const std::vector<double>& from_file) const {
  const std::vector<double> values =
      sample("initial value", given_.initial.value_or("0"), &ScalarRegion::initial,
             FlowFormula::initial, from_file);
  const PointSet all = PointSet::in_regions(space_.space(), "all");
  return on_nodes(space_.nodes(), quotients(integrals(all, host_.reaction, on_.threads, values),
                                            integrals(all, host_.reaction, on_.threads)));
}

void ScalarData::add_load(const NamedFormula& formula, const PointSet& points) {
  if (formula.formula.constant() == 0.0) return;
  NodeFormula load(space_, vocabulary_, formula, points, Weighing::integral);
  if (!load.uses_fields()) load.at(0);
  (load.uses_fields() ? reacting_ : loads_).push_back(std::move(load));
}

/// Returns this rank's faces that have one, ascending.
std::vector<ElementFace> ScalarData::add_conditions() {
  std::vector<BoundaryCondition> listed;
  std::vector<NamedFormula> values;
  for (const ScalarCondition& one : given_.boundary) {
    values.push_back(parse(name_of(one.kind, one.labels), one.value, FlowFormula::boundary));
    listed.push_back({one.kind, one.labels, values.back().formula.constant().value_or(1)});
  }
  FaceClaims settled;
  together(space_.ranks(), [&] {
    try {
      settled = settle_claims(*space_.space().data().domain, listed);
    } catch (const InputError& error) {
      throw InputError(fmt::format("for {}, {}", given_.name, error.what()));
    }
  });
  for (const std::string& text : settled.warnings) {
    warnings_.push_back(fmt::format("for {}, {}", given_.name, text));
  }

  std::vector<ElementFace> told;
  std::map<ElementFace, std::vector<double>> transfers;
  for (auto claim = settled.claims.rbegin(); claim != settled.claims.rend(); ++claim) {
    const ScalarCondition& condition = given_.boundary[claim->condition];
    const NamedFormula& value = values[claim->condition];
    const PointSet faces = PointSet::of_faces(space_.space(), claim->faces);
    told.insert(told.end(), faces.patches.begin(), faces.patches.end());
    if (condition.kind == Kind::neumann) add_load(value, faces);
    if (condition.kind == Kind::robin) add_robin(condition, value.name, faces, transfers);
    if (condition.kind != Kind::dirichlet) continue;
    const std::vector<std::int32_t> nodes = take_nodes(faces, host_.fixed, on_.threads);
    fixed_.push_back({Buffer<std::int32_t>::copy_of(on_, nodes),
                      {space_, vocabulary_, value, faces, Weighing::mean, &nodes}});
  }
  for (const auto& [face, transfer] : transfers) host_.robin.add(face, transfer);
  std::sort(told.begin(), told.end());
  return told;
}

void ScalarData::add_robin(const ScalarCondition& condition, const std::string& name,
                           const PointSet& faces,
                           std::map<ElementFace, std::vector<double>>& transfers) {
  const std::string what = name_of(condition.kind, condition.labels);
  const NamedFormula transfer =
      parse("the H of " + what, condition.transfer, FlowFormula::boundary);
  together(space_.ranks(), [&] {
    if (transfer.mentions("t")) throw InputError(name + " has an H that varies in time");
  });
  const std::vector<double> values =
      sample_at_start(transfer, faces, Allowed::non_negative, on_.threads);
  for (std::size_t patch = 0; patch < faces.patches.size(); ++patch) {
    const double* first = &values[patch * faces.per_patch];
    transfers[faces.patches[patch]].assign(first, first + faces.per_patch);
  }
  add_load(parse(what, fmt::format("({})*({})", condition.transfer, condition.value),
                 FlowFormula::boundary),
           faces);
}

void ScalarData::find_untold_inlets(PointSet inlets, const std::vector<ElementFace>& told) {
  const std::vector<ElementFace> in_whole = domain_.in_whole(inlets).patches;
  PointSet others = inlets;
  const std::vector<ElementFace> all = std::exchange(inlets.patches, {});
  others.patches.clear();
  for (std::size_t index = 0; index < all.size(); ++index) {
    const bool is_told = std::binary_search(told.begin(), told.end(), in_whole[index]);
    (is_told ? others : inlets).patches.push_back(all[index]);
  }
  auto count = std::ssize(inlets.patches);
  all_reduce(space_.ranks(), {&count, 1}, Reduction::sum);
  has_untold_inlets_ = count > 0;
  if (!has_untold_inlets_) return;
  // The edge of another inlet has its velocity.
  const Buffer<bool> taken(host_side(on_), inlets.space.node_count());
  take_nodes(others, taken, on_.threads);
  const std::vector<std::int32_t> nodes = take_nodes(inlets, taken, on_.threads);
  untold_nodes_ = Buffer<std::int32_t>::copy_of(on_, nodes);
  untold_normals_ = NodeAreas(inlets, on_.threads).normals_at(on_, nodes);
}

void ScalarData::check_inlets(const Vector& u, double time) const {
  constexpr double noise_of_normals = 1e-3;  // A moving wall's.
  if (!has_untold_inlets_) return;
  const FlowSpace& fluid = domain_.fluid();
  const Vector inwards = fluid.node_scratch();
  clear(fluid.nodes(), inwards);
  add_flux_at(inwards, -1, u, untold_nodes_.span(), untold_normals_.data());
  if (!(fluid.extremes(inwards).high > noise_of_normals * fluid.largest(u))) return;
  together(space_.ranks(), [&] {
    throw InputError(fmt::format(
        "at t = {0:.6g} fluid enters through a face that has a velocity, but no condition for {1}; "
        "give one there, as in {1} = {{dirichlet = 0}}",
        time, given_.name));
  });
}

void ScalarData::impose(const Vector& q, double time) {
  for (Fixed& patch : fixed_) set_at(q, patch.nodes.span(), patch.values.at(time).data());
}

void ScalarData::add_given(const Vector& rhs, double time) {
  for (NodeFormula& load : loads_) add_scaled(space_.nodes(), rhs, 1, load.vector_at(time));
}

void ScalarData::add_reacting(const Vector& terms, double time, const Fields& fields) {
  for (NodeFormula& load : reacting_) {
    add_scaled(space_.nodes(), terms, 1, load.vector_at(time, fields));
  }
}

void ScalarData::check_values() const {
  for (const Fixed& patch : fixed_) patch.values.check();
  std::ranges::for_each(loads_, &NodeFormula::check);
}

}  // namespace lockstep::internal
