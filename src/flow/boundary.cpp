#include "flow/boundary.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "comm/extremes.hpp"
#include "comm/failure.hpp"
#include "comm/streams.hpp"
#include "flow/boundary_passes.hpp"
#include "flow/face_nodes.hpp"

namespace lockstep::internal {

using enum FlowCondition::Kind;

FlowBoundary::FlowBoundary(const FlowSpace& space, const Vocabulary& vocabulary, double density,
                           const std::vector<ConditionOnFaces>& conditions)
    : space_(space), density_(density) {
  for (auto strongest = conditions.rbegin(); strongest != conditions.rend(); ++strongest) {
    if (strongest->condition.kind != slip) add_patch(*strongest, vocabulary);
  }
  constraints_.emplace(space, conditions, fixed_velocity_);
  if (!velocities_.empty()) measure_inlets(faces_of(space.space(), conditions, velocity));
  pick_reference_pressure();
}

void FlowBoundary::add_patch(const ConditionOnFaces& given, const Vocabulary& vocabulary) {
  const FlowCondition& condition = given.condition;
  const bool is_outflow = condition.kind >= normal_outflow;
  const std::vector<std::int32_t> nodes =
      take_nodes(given.faces, is_outflow ? fixed_pressure_ : fixed_velocity_, on_.threads);
  std::vector<NamedFormula> formulas;
  together(space_.ranks(), [&] {
    const std::string name = name_of(condition);
    if (is_outflow) {
      formulas = {
          vocabulary.parse("the pressure of " + name, condition.pressure, FlowFormula::boundary)};
    } else if (condition.kind == velocity) {
      formulas = vocabulary.parse(name, condition.velocity, FlowFormula::boundary);
    }
  });
  Patch patch{condition.kind, Buffer<std::int32_t>::copy_of(on_, nodes)};
  for (const NamedFormula& formula : formulas) {
    patch.formulas.emplace_back(space_, vocabulary, formula, given.faces, Weighing::mean, &nodes)
        .at(0);
  }
  if (is_outflow) patch.normals = NodeAreas(given.faces, on_.threads).normals_at(on_, nodes);
  (is_outflow ? outflows_ : velocities_).push_back(std::move(patch));
}

void FlowBoundary::measure_inlets(const PointSet& faces) {
  const NodeAreas areas(faces, on_.threads);
  const std::vector<std::int32_t> nodes =
      take_nodes(faces, {host_side(on_), space_.space().node_count()}, on_.threads);
  inlet_nodes_ = Buffer<std::int32_t>::copy_of(on_, nodes);
  inlet_areas_ = areas.areas_at(on_, nodes);
  inlet_area_ = exact_total(space_.ranks(), faces.weights(on_.threads));
}

void FlowBoundary::pick_reference_pressure() {
  std::vector<double> bounds;
  for (Patch& patch : outflows_) {
    for (const double sign : {-1.0, 1.0}) {
      const double bound =
          extreme_on_backend(space_.ranks(), on_, patch.formulas[0].at(0).span(), sign);
      if (std::isfinite(bound)) bounds.push_back(bound);
    }
  }
  reference_pressure_ = extremes_of({}, bounds).nearest_to_zero();
}

void FlowBoundary::impose_velocity(const Vector& u, double time) {
  for (Patch& patch : velocities_) {
    for (int axis = 0; axis < space_.dimension(); ++axis) {
      const Vector component = u.component(axis);
      if (patch.kind == wall) {
        set_at(component, patch.nodes.span(), nullptr);
      } else if (inflow_) {
        copy_at(component, patch.nodes.span(), inflow_->component(axis));
      } else {
        set_at(component, patch.nodes.span(), patch.formulas[axis].at(time).data());
      }
    }
  }
  constraints_.value().apply(space_.nodes(), space_.active(u));
}

void FlowBoundary::hold_still(const Vector& u) const {
  for (const Patch& patch : velocities_) {
    for (int axis = 0; axis < space_.dimension(); ++axis) {
      set_at(u.component(axis), patch.nodes.span(), nullptr);
    }
  }
  constraints_.value().apply(space_.nodes(), space_.active(u));
}

void FlowBoundary::impose_pressure(const Vector& p, const Vector& u, double time, double speed) {
  for (Patch& patch : outflows_) {
    set_outflow_at(p, u, patch.nodes.span(),
                   {patch.formulas[0].at(time).data(), reference_pressure_, density_,
                    patch.normals.data(), speed});
  }
}

void FlowBoundary::add_flux(const Vector& out, double factor, const Vector& u) const {
  add_flux_at(out, factor, u, inlet_nodes_.span(), inlet_areas_.data());
}

void FlowBoundary::check_inflow(const Vector& u, double time, NullSpace& closed,
                                const Vector& scratch) const {
  constexpr double noise_of_normals = 1e-4;  // A moving wall's, in a mesh of single precision.
  if (closed.empty() || inlet_area_ == 0) return;
  clear(space_.nodes(), scratch);
  add_flux(scratch, -1, u);
  const auto [net, is_suspect] = closed.measure_imbalance(scratch);
  if (!is_suspect || std::abs(net) <= noise_of_normals * space_.largest(u) * inlet_area_) return;
  together(space_.ranks(), [&, inflow = net] {
    throw InputError(fmt::format(
        "at t = {:.6g} the given velocities bring a net {} of {:.6g} to fluid that has no outflow "
        "face; make a face an outflow, or balance the velocities",
        time, inflow > 0 ? "inflow" : "outflow", std::abs(inflow)));
  });
}

bool FlowBoundary::velocity_varies() const {
  return inflow_ || std::ranges::any_of(velocities_, [](const Patch& patch) {
           return std::ranges::any_of(patch.formulas, &NodeFormula::varies_in_time);
         });
}

void FlowBoundary::check_values() const {
  for (const std::vector<Patch>* patches : {&velocities_, &outflows_}) {
    for (const Patch& patch : *patches) std::ranges::for_each(patch.formulas, &NodeFormula::check);
  }
}

}  // namespace lockstep::internal
