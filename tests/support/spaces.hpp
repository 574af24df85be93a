// Fields on a space, and a mesh whose nodes have unusually many copies.
#pragma once

#include <cmath>
#include <numbers>
#include <vector>

#include <lockstep/problem.hpp>

#include "space/space_data.hpp"

namespace lockstep::test {

/// `blades` elements around one edge, in each of two layers.
inline Mesh fan_mesh(int blades) {
  const auto at = [&](int half_blade, double radius, double z) {
    const double angle = std::numbers::pi * (half_blade % (2 * blades)) / blades;
    return Point{radius * std::cos(angle), radius * std::sin(angle), z};
  };
  Mesh mesh;
  mesh.name = "fan";
  for (int element = 0; element < 2 * blades; ++element) {
    const int first = element / 2 * 2;
    auto& corners = mesh.corners.emplace_back();
    for (int top = 0; top < 2; ++top) {
      const double z = element % 2 + top;
      corners[4 * top] = {0, 0, z};
      corners[4 * top + 1] = at(first, 1, z);
      corners[4 * top + 2] = at(first + 2, 1, z);
      corners[4 * top + 3] = at(first + 1, 1.5, z);
    }
  }
  match_vertices(mesh);
  return mesh;
}

/// A function at the points of every element.
inline std::vector<double> local_values(const Space& space, const SpatialFunction& function) {
  const std::int64_t cube = space.points_per_element();
  std::vector<double> values(space.element_count() * cube);
  internal::ElementGeometry geometry(space.mesh(), space.data().basis);
  for (std::int64_t element = 0; element < space.element_count(); ++element) {
    geometry.locate(element);
    const auto& [x, y, z] = geometry.position;
    function.evaluate(x, y, z, std::span(values).subspan(element * cube, cube));
  }
  return values;
}

/// The node of every element's points.
inline std::vector<std::int32_t> local_nodes(const Space& space) {
  const std::int64_t cube = space.points_per_element();
  std::vector<std::int32_t> nodes(space.element_count() * cube);
  for (std::int64_t element = 0; element < space.element_count(); ++element) {
    space.data().numbering.nodes_of(element, std::span(nodes).subspan(element * cube, cube));
  }
  return nodes;
}

inline std::vector<double> node_values(const Space& space, const SpatialFunction& function) {
  const std::vector<double> local = local_values(space, function);
  const std::vector<std::int32_t> nodes = local_nodes(space);
  std::vector<double> values(space.node_count());
  for (std::size_t point = 0; point < local.size(); ++point) values[nodes[point]] = local[point];
  return values;
}

inline double inner_product(std::span<const double> left, std::span<const double> right) {
  long double sum = 0;
  for (std::size_t index = 0; index < left.size(); ++index) sum += left[index] * right[index];
  return static_cast<double>(sum);
}

}  // namespace lockstep::test
