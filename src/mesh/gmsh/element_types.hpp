// Gmsh's numbered element types, and where their nodes lie.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace lockstep::gmsh {

enum class Family : std::uint8_t {
  point,
  line,
  triangle,
  quadrilateral,
  tetrahedron,
  prism,
  pyramid,
  hexahedron,
};

inline constexpr int family_count = 8;

constexpr int dimension_of(Family family) {
  constexpr std::array dimensions{0, 1, 2, 2, 3, 3, 3, 3};
  return dimensions[static_cast<int>(family)];
}

struct ElementType {
  Family family = Family::point;
  std::uint8_t order = 1;
  std::uint16_t node_count = 1;

  friend bool operator==(const ElementType&, const ElementType&) = default;
};

std::optional<ElementType> find_type(std::int64_t number);

/// Steps along r, s and t, each from 0 to the order.
using Place = std::array<int, 3>;

/// The places of a complete quadrilateral's or hexahedron's nodes, in the file's order. Those with
/// nodes on their edges only, such as the 20-node hexahedron, have the first few of these.
std::vector<Place> node_places(int dimension, int order);

}  // namespace lockstep::gmsh
