#include "space/element_fit.hpp"

#include <algorithm>
#include <bit>

#include "mesh/geometry/curved_edges.hpp"
#include "mesh/geometry/nodal_element.hpp"

namespace lockstep::internal {
namespace {

int axis_of(const CurvedEdge& edge) {
  return std::countr_zero(static_cast<unsigned>(edge.from ^ edge.to));
}

/// Keeps x and y of the face t = -1, and lets z depend on t alone.
void flatten(LegendreMap& map) {
  const std::size_t plane = map.sides[0] * map.sides[1];
  for (std::size_t p = plane; p < map.terms.size(); ++p) {
    Point& base = map.terms[p % plane];
    base = plus(base, scaled(p / plane % 2 == 0 ? 1 : -1, map.terms[p]));
  }
  map.sides[2] = 2;
  map.terms.resize(plane);
  for (Point& term : map.terms) term[2] = 0;
  map.terms.resize(2 * plane);
  const MapTangents tangents = map.linear_part();
  map.terms[plane][2] = std::max(length(tangents[0]), length(tangents[1]));
}

}  // namespace

ElementFit::ElementFit(const Space::Data& space) : space_(space), nodes_(space.basis.n + 1) {
  for (int side = 2; side <= space.basis.n; ++side) nodes_[side] = lobatto_nodes(side - 1);
}

Point ElementFit::fit(std::int64_t element, LegendreMap& map) {
  const Mesh& mesh = space_.mesh;
  const int n = space_.basis.n;
  if (space_.shapes[element] != Shape::curved) {
    from_corners(element, {}, map);
  } else if (const NodalElement nodal = find_nodal(mesh, element)) {
    // The space's points reproduce a polynomial of lower order, so fewer of them will do.
    const int side = std::min<int>(n, nodal.nodes.size());
    const bool is_stored = std::ranges::equal(nodal.nodes, nodes_[side]);
    from_points(is_stored ? nodal.points : sample(element, side), side, map);
  } else if (records_of(mesh.sphere_faces, element).empty()) {
    from_corners(element, records_of(mesh.curved_edges, element), map);
  } else {
    from_points(sample(element, n), n, map);
  }
  Point origin = mesh.corners[element][0];
  if (mesh.dimension == 2) {
    flatten(map);
    origin[2] = 0;
  }
  return origin;
}

int ElementFit::side_of(const CurvedEdge& edge) const {
  return edge.kind == CurvedEdge::Kind::arc ? space_.basis.n : std::min(3, space_.basis.n);
}

void ElementFit::from_corners(std::int64_t element, std::span<const CurvedEdge> edges,
                              LegendreMap& map) {
  map.sides = {2, 2, 2};
  for (const CurvedEdge& edge : edges) {
    map.sides[axis_of(edge)] = std::max(map.sides[axis_of(edge)], side_of(edge));
  }
  map.terms.assign(map.sides[0] * map.sides[1] * map.sides[2], Point{});

  const TrilinearMap trilinear = trilinear_map(space_.mesh, element);
  for (unsigned axes = 7; axes > 0; --axes) {
    const Point term{trilinear[0][axes], trilinear[1][axes], trilinear[2][axes]};
    const int degree = std::popcount(axes);
    // The constant is what puts the first corner at 0.
    map.terms[0] = plus(map.terms[0], scaled(degree == 2 ? -1 : 1, term));
    if (degree > 1 && space_.shapes[element] == Shape::affine) continue;
    map.term({(axes & 1) != 0, (axes & 2) != 0, (axes & 4) != 0}) = term;
  }

  const Corners& corners = space_.mesh.corners[element];
  const double noise = edges.empty() ? 0 : rounding_noise(corners);
  for (const CurvedEdge& edge : edges) {
    if (is_bent(corners, edge, noise)) add_edge(corners, edge, map);
  }
}

/// The edge's offset from its chord fades linearly towards the three edges parallel to it.
void ElementFit::add_edge(const Corners& corners, const CurvedEdge& edge, LegendreMap& map) const {
  const int axis = axis_of(edge);
  const auto [u, v] = other_axes(axis);
  const int side = side_of(edge);
  std::array<Point, max_order> offsets;
  for (int i = 1; i < side - 1; ++i) {
    const double q = nodes_[side][i];
    offsets[i] = edge_offset(corners, edge, edge.from < edge.to ? q : -q);
  }
  const std::span<const double> transform = legendre_transform(side);
  const std::array<double, 2> fade_u{0.5, (edge.from >> u & 1) - 0.5};
  const std::array<double, 2> fade_v{0.5, (edge.from >> v & 1) - 0.5};
  for (int l = 0; l < side; ++l) {
    Point sum{};
    for (int i = 1; i < side - 1; ++i) sum = plus(sum, scaled(transform[l * side + i], offsets[i]));
    std::array<int, 3> degree{l, l, l};
    for (degree[v] = 0; degree[v] < 2; ++degree[v]) {
      for (degree[u] = 0; degree[u] < 2; ++degree[u]) {
        Point& term = map.term(degree);
        term = plus(term, scaled(fade_u[degree[u]] * fade_v[degree[v]], sum));
      }
    }
  }
}

void ElementFit::from_points(std::span<const Point> points, int side, LegendreMap& map) {
  map.sides = {side, side, side};
  map.terms.resize(points.size());
  const Point origin = points[0];
  std::ranges::transform(points, map.terms.begin(),
                         [&](const Point& point) { return minus(point, origin); });
  transform_to_legendre(map, scratch_);
}

std::span<const Point> ElementFit::sample(std::int64_t element, int side) {
  const std::size_t cube = side * side * side;
  coordinates_.resize(3 * cube);
  const auto along = [&](int axis) { return std::span(coordinates_).subspan(axis * cube, cube); };
  element_points(space_.mesh, element, nodes_[side], along(0), along(1), along(2));
  scratch_.resize(cube);
  for (std::size_t p = 0; p < cube; ++p) scratch_[p] = {along(0)[p], along(1)[p], along(2)[p]};
  return scratch_;
}

}  // namespace lockstep::internal
