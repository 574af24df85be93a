// Properties of a mesh that tests can compare with known values.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <lockstep/mesh.hpp>

namespace lockstep::test {

using LabelCounts = std::vector<std::pair<std::string, std::int64_t>>;

inline LabelCounts label_counts(const Mesh& mesh) { return count_labels(mesh, Topology(mesh)); }

inline std::vector<Point> points_at(const Mesh& mesh, std::int64_t element,
                                    const std::vector<double>& nodes) {
  const std::size_t count = nodes.size() * nodes.size() * nodes.size();
  std::vector<double> x(count);
  std::vector<double> y(count);
  std::vector<double> z(count);
  element_points(mesh, element, nodes, x, y, z);
  std::vector<Point> points(count);
  for (std::size_t p = 0; p < count; ++p) points[p] = {x[p], y[p], z[p]};
  return points;
}

inline double distance(const Point& a, const Point& b) {
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

/// The distinct nodes at a polynomial order.
inline std::int64_t count_nodes(const Mesh& mesh, int order) {
  const Topology topology(mesh);
  std::int64_t count = 0;
  for (std::int64_t element = 0; element < mesh.element_count(); ++element) {
    for (int part = 0; part < parts_per_element; ++part) {
      const PartLink first = topology.link(element, part);
      if (first.element != element || first.part != part) continue;
      const auto along = [&](int place) { return place % 3 == 1 ? order - 1 : 1; };
      count += along(part) * along(part / 3) * along(part / 9);
    }
  }
  return count;
}

/// By three-point Gauss quadrature of a Jacobian from central differences. Both are exact for
/// straight and parabolic edges.
inline double volume(const Mesh& mesh) {
  constexpr double step = 1e-3;
  constexpr std::array weights{5.0 / 9, 8.0 / 9, 5.0 / 9};
  std::vector<double> nodes;
  for (const double centre : {-std::sqrt(0.6), 0.0, std::sqrt(0.6)}) {
    nodes.insert(nodes.end(), {centre - step, centre, centre + step});
  }
  double total = 0;
  for (std::int64_t element = 0; element < mesh.element_count(); ++element) {
    const auto points = points_at(mesh, element, nodes);
    for (int q = 0; q < 27; ++q) {
      const int centre = (1 + 9 + 81) + 3 * (q % 3 + 9 * (q / 3 % 3) + 81 * (q / 9));
      const auto slope = [&](int stride, int axis) {
        return (points[centre + stride][axis % 3] - points[centre - stride][axis % 3]) / (2 * step);
      };
      for (int a = 0; a < 3; ++a) {
        const double minor =
            slope(9, a + 1) * slope(81, a + 2) - slope(9, a + 2) * slope(81, a + 1);
        total += weights[q % 3] * weights[q / 3 % 3] * weights[q / 9] * slope(1, a) * minor;
      }
    }
  }
  return total;
}

}  // namespace lockstep::test
