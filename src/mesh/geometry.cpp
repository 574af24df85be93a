#include <sleef.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include <lockstep/coop/float_mode.hpp>
#include <lockstep/error.hpp>
#include <lockstep/mesh/geometry.hpp>

namespace lockstep {
namespace {

using Corners = std::array<Point, 8>;

/// From `low` at q = -1 to `high` at q = 1. Starting at the nearer end makes it exact at both, and
/// everywhere if they are equal, so points of a flat wall stay on it.
double interpolate(double low, double high, double q) {
  return q <= 0 ? low + 0.5 * (1 + q) * (high - low) : high - 0.5 * (1 - q) * (high - low);
}

/// A length that rounding the element's coordinates a few times can account for.
double rounding_noise(const Corners& corners) {
  double largest = 0;
  for (const Point& corner : corners) {
    for (const double coordinate : corner) largest = std::max(largest, std::abs(coordinate));
  }
  return 4 * std::numeric_limits<double>::epsilon() * largest;
}

std::span<const CurvedEdge> curved_edges_of(const Mesh& mesh, std::int64_t element) {
  const auto before = [](const CurvedEdge& edge, std::int64_t e) { return edge.element < e; };
  const auto end = mesh.curved_edges.end();
  const auto first = std::lower_bound(mesh.curved_edges.begin(), end, element, before);
  auto last = first;
  while (last != end && last->element == element) ++last;
  return {first, last};
}

Point arc_offset(const Point& from, const Point& to, double radius, double q) {
  const double dx = to[0] - from[0];
  const double dy = to[1] - from[1];
  const double chord = std::sqrt(dx * dx + dy * dy);
  const double half_angle = Sleef_cinz_asind1_u10purec(chord / (2 * radius));
  const double along = radius * Sleef_cinz_sind1_u10purec(q * half_angle) - q * chord / 2;
  // cos(q a) - cos(a) as a product, which does not cancel when the arc is nearly straight.
  const double across = 2 * radius * Sleef_cinz_sind1_u10purec((1 + q) * half_angle / 2) *
                        Sleef_cinz_sind1_u10purec((1 - q) * half_angle / 2);
  return {(along * dx + across * dy) / chord, (along * dy - across * dx) / chord, 0};
}

/// From the chord to the curve, at `q` from -1 (`edge.from`) to 1 (`edge.to`).
Point edge_offset(const Corners& corners, const CurvedEdge& edge, double q) {
  const Point& from = corners[edge.from];
  const Point& to = corners[edge.to];
  if (edge.kind == CurvedEdge::Kind::arc) return arc_offset(from, to, edge.radius, q);
  Point offset{};
  for (int axis = 0; axis < 3; ++axis) {
    const double middle = edge.midpoint[axis];
    offset[axis] = (1 - q) * (1 + q) * 0.5 * ((middle - from[axis]) + (middle - to[axis]));
  }
  return offset;
}

bool is_bent(const Corners& corners, const CurvedEdge& edge, double noise) {
  const Point bulge = edge_offset(corners, edge, 0);
  return std::max({std::abs(bulge[0]), std::abs(bulge[1]), std::abs(bulge[2])}) > noise;
}

void fill_trilinear(const Corners& corners, int coordinate, std::span<const double> nodes,
                    double* out) {
  for (const double t : nodes) {
    std::array<double, 4> layer{};
    for (int k = 0; k < 4; ++k) {
      layer[k] = interpolate(corners[k][coordinate], corners[k + 4][coordinate], t);
    }
    for (const double s : nodes) {
      const double low = interpolate(layer[0], layer[2], s);
      const double high = interpolate(layer[1], layer[3], s);
      for (const double r : nodes) *out++ = interpolate(low, high, r);
    }
  }
}

/// Adds the offsets of the four edges along `axis`, each fading linearly towards the other three.
void add_edge_offsets(const Corners& corners, std::span<const CurvedEdge> edges, int axis,
                      std::span<const double> nodes, const std::array<double*, 3>& out) {
  const int u_axis = axis == 0 ? 1 : 0;
  const int v_axis = axis == 2 ? 1 : 2;
  const double noise = rounding_noise(corners);
  std::array<const CurvedEdge*, 4> bent{};
  for (const CurvedEdge& edge : edges) {
    if ((edge.from ^ edge.to) != 1 << axis || !is_bent(corners, edge, noise)) continue;
    bent[(edge.from >> u_axis & 1) + 2 * (edge.from >> v_axis & 1)] = &edge;
  }
  if (bent == decltype(bent){}) return;

  const std::size_t n = nodes.size();
  const std::array<std::size_t, 3> stride{1, n, n * n};
  for (std::size_t i = 0; i < n; ++i) {
    if (std::abs(nodes[i]) == 1) continue;
    std::array<Point, 4> offsets{};
    for (int k = 0; k < 4; ++k) {
      if (bent[k] == nullptr) continue;
      offsets[k] =
          edge_offset(corners, *bent[k], bent[k]->from < bent[k]->to ? nodes[i] : -nodes[i]);
    }
    for (int coordinate = 0; coordinate < 3; ++coordinate) {
      for (std::size_t v = 0; v < n; ++v) {
        const double low = interpolate(offsets[0][coordinate], offsets[2][coordinate], nodes[v]);
        const double high = interpolate(offsets[1][coordinate], offsets[3][coordinate], nodes[v]);
        double* line = out[coordinate] + i * stride[axis] + v * stride[v_axis];
        for (std::size_t u = 0; u < n; ++u) {
          line[u * stride[u_axis]] += interpolate(low, high, nodes[u]);
        }
      }
    }
  }
}

}  // namespace

Shape classify(const Mesh& mesh, std::int64_t element) {
  const StrictFloatMode mode;
  const Corners& corners = mesh.corners[element];
  const double noise = rounding_noise(corners);
  for (const CurvedEdge& edge : curved_edges_of(mesh, element)) {
    if (is_bent(corners, edge, noise)) return Shape::curved;
  }
  for (const auto& coefficients : trilinear_map(mesh, element)) {
    for (const int mixed_term : {3, 5, 6, 7}) {
      if (std::abs(coefficients[mixed_term]) > noise) return Shape::trilinear;
    }
  }
  return Shape::affine;
}

TrilinearMap trilinear_map(const Mesh& mesh, std::int64_t element) {
  const StrictFloatMode mode;
  const Corners& corners = mesh.corners[element];
  TrilinearMap map{};
  for (int coordinate = 0; coordinate < 3; ++coordinate) {
    // Offsets from one corner are exact far from the origin, where sums of positions are not.
    const double origin = corners[0][coordinate];
    auto& terms = map[coordinate];
    for (int corner = 0; corner < 8; ++corner) terms[corner] = corners[corner][coordinate] - origin;
    for (const int bit : {1, 2, 4}) {
      for (int low = 0; low < 8; ++low) {
        if ((low & bit) != 0) continue;
        const double slope = 0.5 * (terms[low | bit] - terms[low]);
        terms[low] = 0.5 * (terms[low | bit] + terms[low]);
        terms[low | bit] = slope;
      }
    }
    terms[0] += origin;
  }
  return map;
}

void element_points(const Mesh& mesh, std::int64_t element, std::span<const double> nodes,
                    std::span<double> x, std::span<double> y, std::span<double> z) {
  const StrictFloatMode mode;
  if (std::min({x.size(), y.size(), z.size()}) < nodes.size() * nodes.size() * nodes.size()) {
    throw InputError("element_points: x, y and z need room for the cube of the node count");
  }
  const Corners& corners = mesh.corners[element];
  const std::array out{x.data(), y.data(), z.data()};
  for (int coordinate = 0; coordinate < 3; ++coordinate) {
    fill_trilinear(corners, coordinate, nodes, out[coordinate]);
  }
  const auto edges = curved_edges_of(mesh, element);
  if (edges.empty()) return;
  for (int axis = 0; axis < 3; ++axis) add_edge_offsets(corners, edges, axis, nodes, out);
}

}  // namespace lockstep
