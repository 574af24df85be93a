#include "elliptic/plane.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "comm/collectives.hpp"
#include "space/planar.hpp"

namespace lockstep::internal {
namespace {

/// In an element-local array, the point at the foot of this one's column.
std::int64_t base_of(std::int64_t point, std::int64_t n) {
  return point - point % (n * n * n) + point % (n * n);
}

bool has_straight_columns(const NodalGeometry& nodal) {
  const auto n = std::ssize(nodal.nodes);
  for (std::int64_t point = 0; point < std::ssize(nodal.points); ++point) {
    const Point& here = nodal.points[point];
    const Point& base = nodal.points[base_of(point, n)];
    const double size = std::abs(base[0]) + std::abs(base[1]);
    if (std::abs(here[0] - base[0]) + std::abs(here[1] - base[1]) > planar_noise * size)
      return false;
  }
  return true;
}

bool is_constant_along_t(const CoefficientField& field, int n) {
  for (std::int64_t point = 0; point < field.values.size(); ++point) {
    const double base = field.values[base_of(point, n)];
    if (std::abs(field.values[point] - base) > planar_noise * base) return false;
  }
  return true;
}

bool is_constant_along_t(const RobinFaces& robin, std::size_t n) {
  for (std::size_t point = 0; point < robin.transfer.size(); ++point) {
    const double base = robin.transfer[point - point % (n * n) + point % n];
    if (std::abs(robin.transfer[point] - base) > planar_noise * base) return false;
  }
  return true;
}

/// Calls `visit(node, base, k)` for each point of each element.
template <class Visit>
void for_each_column_point(const Space& space, const Visit& visit) {
  const int plane = (space.order() + 1) * (space.order() + 1);
  std::vector<std::int32_t> nodes(space.points_per_element());
  for (std::int64_t element = 0; element < space.element_count(); ++element) {
    space.data().numbering.nodes_of(element, nodes);
    for (int point = 0; point < std::ssize(nodes); ++point) {
      visit(nodes[point], nodes[point % plane], point / plane);
    }
  }
}

}  // namespace

bool is_planar(const HostOperator& host) {
  if (host.space.mesh().dimension != 2) return false;
  const int n = host.space.order() + 1;
  bool planar = is_constant_along_t(host.diffusivity, n) && is_constant_along_t(host.reaction, n) &&
                is_constant_along_t(host.robin, n) &&
                std::ranges::all_of(host.space.mesh().nodal, has_straight_columns);
  for_each_column_point(host.space, [&](std::int32_t node, std::int32_t base, int /*k*/) {
    if (host.fixed[node] != host.fixed[base]) planar = false;
  });
  return !holds_anywhere(host.space.ranks(), !planar);
}

Plane::Plane(const HostOperator& host, const NodeSpace& nodes)
    : execution_(nodes.execution()), scratch_(nodes), measures_(nodes) {
  const auto count = static_cast<std::int32_t>(host.space.node_count());
  const std::span<const double> weights = host.space.reference_weights();
  std::vector<std::int32_t> bases(count);
  std::vector<double> masses(count);
  for_each_column_point(host.space, [&](std::int32_t node, std::int32_t base, int k) {
    bases[node] = base;
    masses[node] = node == base ? 1 : weights[k] / (2 * weights[0]);  // The two ends are one node.
  });
  const auto pick_base = [&](std::int32_t node, RowSum& sum) { sum.add(bases[node], 1); };
  from_base_ = {SparseMatrix::from_rows(count, count, 1, pick_base), execution_};
  masses_ = Buffer<double>::copy_of(execution_, masses);
  fixed_ = Buffer<double>::copy_of(
      execution_, std::vector<double>(host.fixed.span().begin(), host.fixed.span().end()));
}

bool Plane::holds(const Vector& rhs, const Vector& u) const {
  const auto is_noise_beside = [&](const Vector& values) {
    return measures_.extremes(scratch_).magnitude() <=
           planar_noise * measures_.extremes(values).magnitude();
  };
  double* const difference = scratch_.data();
  from_base_.run(execution_, {difference, rhs.data(), -1, masses_.data(), rhs.data()});
  if (!is_noise_beside(rhs)) return false;
  from_base_.run(execution_, {difference, nullptr, 1, fixed_.data(), u.data(), u.data()});
  return is_noise_beside(u);
}

void Plane::extrude(const Vector& u) const {
  from_base_.run(execution_, {.out = scratch_.data(), .x = u.data()});
  copy(u.space(), u, scratch_);
}

}  // namespace lockstep::internal
