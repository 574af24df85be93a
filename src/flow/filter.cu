#include "flow/filter.hpp"

#include "basis/polynomials.hpp"
#include "flow/filter_kernel.hpp"
#include "operators/apply.hpp"

namespace lockstep::internal {
namespace {

struct Damp {
  double strength;

  LOCKSTEP_DEVICE void operator()(double& out, double u, double weak, double mass) const {
    out = strength * (weak / mass - u);
  }
};

/// 52 bytes a node and component, and 8 a node for the mass.
struct AddRelaxation {
  Damp relax;
  double weight;

  LOCKSTEP_DEVICE void operator()(double& terms, double& known, double u, double weak,
                                  double mass) const {
    double value = 0;
    relax(value, u, weak, mass);
    terms += value;
    known = mul_add(weight, value, known);
  }
};

/// What is taken off a mode rises with the square of its place among them.
std::vector<double> mode_table(const Basis& basis, int count) {
  std::vector<double> table;
  for (int place = 1; place <= count; ++place) {
    std::vector<double> mode;
    double norm = 0;
    for (int i = 0; i < basis.n; ++i) {
      mode.push_back(legendre(basis.n - 1 - count + place, basis.points[i]).value);
      norm += basis.weights[i] * mode[i] * mode[i];
    }
    for (int i = 0; i < basis.n; ++i) table.push_back(basis.weights[i] * mode[i] / norm);
    for (const double value : mode) table.push_back(value * (place * place) / (count * count));
  }
  return table;
}

}  // namespace

Filter::Filter(const FlowSpace& space, const FlowFilter& given)
    : space_(space),
      given_(given),
      modes_(Buffer<double>::copy_of(space.execution(),
                                     mode_table(space.space().data().basis, given.modes))),
      masses_(Buffer<double>::copy_of(space.execution(), space.space().mass())) {}

/// The integrals of the filtered u against the basis, with their assembly deferred.
Vector Filter::weak_filtered(const Vector& u) const {
  const NodeSpace& nodes = space_.nodes();
  Vector weak = space_.node_scratch(u.components());
  FilterJob job{nodes.ranges().side,
                nodes.ranges().elements,
                u.components(),
                parts_of(nodes),
                given_.modes,
                modes_.data(),
                masses_.data(),
                arrays_of(u),
                arrays_of<double, double>(weak),
                {}};
  for (int index = 0; index < u.components(); ++index) job.copies[index] = copies_of(weak, index);
  if (job.elements > 0)
    dispatch(nodes.execution(), [&](const auto& on) { filter_elements(on, job); });
  exchange(nodes, weak);
  return weak;
}

Vector Filter::damping(const Vector& u) const {
  Vector result = space_.node_scratch(3).component(1);
  for_each_node(space_.nodes(), Damp{given_.strength}, write(result), read(u),
                assembled(weak_filtered(u)), read(space_.mass()));
  return result;
}

void Filter::add_damping(const Vector& terms, double weight, const Vector& known,
                         const Vector& u) const {
  for_each_node(space_.nodes(), AddRelaxation{{given_.strength}, weight}, update(terms),
                update(known), read(u), assembled(weak_filtered(u)), read(space_.mass()));
}

}  // namespace lockstep::internal
