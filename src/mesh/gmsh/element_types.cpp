#include "mesh/gmsh/element_types.hpp"

#include <initializer_list>
#include <span>

#include "mesh/reading.hpp"

namespace lockstep::gmsh {
namespace {

constexpr int highest_type = 137;
using TypeTable = std::array<std::optional<ElementType>, highest_type + 1>;

/// `complete` has the type numbers from order 1 up, and `edges_only` those from order 2 up.
void add_family(TypeTable& table, Family family, int edge_count, int (*node_count)(int side),
                std::initializer_list<int> complete, std::initializer_list<int> edges_only) {
  const auto add = [&](int number, int order, int nodes) {
    table[number] = {family, static_cast<std::uint8_t>(order), static_cast<std::uint16_t>(nodes)};
  };
  for (int order = 2; const int number : edges_only) {
    add(number, order, node_count(2) + edge_count * (order - 1));
    ++order;
  }
  for (int order = 1; const int number : complete) {
    add(number, order, node_count(order + 1));
    ++order;
  }
}

TypeTable make_table() {
  using enum Family;
  TypeTable table;
  add_family(table, point, 0, [](int) { return 1; }, {15}, {});
  add_family(table, line, 1, [](int n) { return n; }, {1, 8, 26, 27, 28, 62, 63, 64, 65, 66}, {});
  add_family(table, triangle, 3, [](int n) { return n * (n + 1) / 2; },
             {2, 9, 21, 23, 25, 42, 43, 44, 45, 46}, {9, 20, 22, 24, 52, 53, 54, 55, 56});
  add_family(table, quadrilateral, 4, [](int n) { return n * n; },
             {3, 10, 36, 37, 38, 47, 48, 49, 50, 51}, {16, 39, 40, 41, 57, 58, 59, 60, 61});
  add_family(table, tetrahedron, 6, [](int n) { return n * (n + 1) * (n + 2) / 6; },
             {4, 11, 29, 30, 31, 71, 72, 73, 74, 75}, {11, 137, 32, 33, 79, 80, 81, 82, 83});
  add_family(table, prism, 9, [](int n) { return n * n * (n + 1) / 2; },
             {6, 13, 90, 91, 106, 107, 108, 109, 110}, {18, 111, 112, 113, 114, 115, 116, 117});
  add_family(table, pyramid, 8, [](int n) { return n * (n + 1) * (2 * n + 1) / 6; },
             {7, 14, 118, 119, 120, 121, 122, 123, 124}, {19, 125, 126, 127, 128, 129, 130, 131});
  add_family(table, hexahedron, 12, [](int n) { return n * n * n; },
             {5, 12, 92, 93, 94, 95, 96, 97, 98}, {17, 99, 100, 101, 102, 103, 104, 105});
  return table;
}

// Corners by Gmsh's numbers.
using Edge = std::array<int, 2>;
constexpr std::array<Edge, 4> quad_edges{{{0, 1}, {1, 2}, {2, 3}, {3, 0}}};
constexpr std::array<Edge, 12> hex_edges{{{0, 1},
                                          {0, 3},
                                          {0, 4},
                                          {1, 2},
                                          {1, 5},
                                          {2, 3},
                                          {2, 6},
                                          {3, 7},
                                          {4, 5},
                                          {4, 7},
                                          {5, 6},
                                          {6, 7}}};
/// Each face's first corner, and those at the ends of its first and second direction.
constexpr std::array<std::array<int, 3>, 6> hex_faces{
    {{0, 3, 1}, {0, 1, 4}, {0, 4, 3}, {1, 2, 5}, {2, 3, 6}, {4, 5, 7}}};

/// Goes `steps` from `place` in the direction from one corner to another.
Place walk(Place place, int from, int to, int steps) {
  for (int axis = 0; axis < 3; ++axis) {
    place[axis] +=
        steps * ((corner_from_file[to] >> axis & 1) - (corner_from_file[from] >> axis & 1));
  }
  return place;
}

}  // namespace

std::optional<ElementType> find_type(std::int64_t number) {
  static const TypeTable table = make_table();
  return number >= 0 && number <= highest_type ? table[number] : std::nullopt;
}

/// Corners come first, then edges, faces and the interior. The last two are numbered as elements of
/// their own, of an order that is lower by two.
std::vector<Place> node_places(int dimension, int order) {
  if (order <= 0) return std::vector<Place>(order == 0 ? 1 : 0);
  std::vector<Place> places(1 << dimension);
  const auto corner_at = [&](int corner) { return walk({}, 0, corner, order); };
  for (int corner = 0; corner < 1 << dimension; ++corner) places[corner] = corner_at(corner);
  for (const Edge& edge : dimension == 2 ? std::span<const Edge>(quad_edges) : hex_edges) {
    for (int step = 1; step < order; ++step) {
      places.push_back(walk(corner_at(edge[0]), edge[0], edge[1], step));
    }
  }
  for (const auto& face : std::span(hex_faces).first(dimension == 3 ? 6 : 0)) {
    for (const Place& inner : node_places(2, order - 2)) {
      const Place row = walk(corner_at(face[0]), face[0], face[1], inner[0] + 1);
      places.push_back(walk(row, face[0], face[2], inner[1] + 1));
    }
  }
  for (Place inner : node_places(dimension, order - 2)) {
    for (int axis = 0; axis < dimension; ++axis) ++inner[axis];
    places.push_back(inner);
  }
  return places;
}

}  // namespace lockstep::gmsh
