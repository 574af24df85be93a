// A mesh as its file describes it. Elements count from 0 here, and from 1 in messages.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <lockstep/mesh/hexahedron.hpp>

namespace lockstep {

using Point = std::array<double, 3>;

/// In one process. Every part of every element can then be numbered in 32 bits.
inline constexpr std::int64_t max_element_count = std::int64_t{1} << 26;
/// On all ranks together, with `load_space`. Nek's files number elements in 32 bits.
inline constexpr std::int64_t max_total_element_count = (std::int64_t{1} << 31) - 1;

struct MeshShare;

struct ElementFace {
  std::int32_t element = 0;
  int face = 0;

  friend auto operator<=>(const ElementFace&, const ElementFace&) = default;
};

struct CurvedEdge {
  enum class Kind : std::uint8_t {
    midside,  ///< The parabola through `midpoint`.
    arc,      ///< The shorter arc of `radius` in the xy-plane; z stays linear.
  };

  std::int32_t element = 0;
  std::uint8_t from = 0;  ///< The corner at which the edge starts.
  std::uint8_t to = 0;    ///< The corner at which it ends.
  Kind kind = Kind::midside;
  Point midpoint{};
  double radius = 0;  ///< Positive if the arc bulges to the right, seen from above.
};

/// A face that lies on a sphere, as its corners must. Its edges are great circles.
struct SphereFace {
  std::int32_t element = 0;
  int face = 0;
  Point centre{};
  double radius = 0;
};

/// Elements that are each the polynomial through a tensor product of points. Their `Mesh::corners`
/// must equal the corner points; `add_nodal_geometry` sees to that.
struct NodalGeometry {
  std::vector<double> nodes;  ///< 2 to 16 reference points, from -1 to 1 and symmetric about 0.
  std::vector<std::int32_t> elements;  ///< Ascending.
  std::vector<Point> points;           ///< `nodes.size()` cubed for each element, r fastest.
  bool single_precision = false;       ///< Whether the points were rounded to `float`.
};

/// Two outer faces that count as one.
struct PeriodicPair {
  ElementFace face;
  ElementFace partner;
  Orientation orientation = 0;  ///< From `face` to `partner`.
};

/// A named set of faces. Sets may overlap.
struct Label {
  std::string name;
  std::vector<std::string> aliases;
  std::vector<ElementFace> faces;
};

/// A named set of elements, such as one material. Sets may overlap.
struct Region {
  std::string name;
  std::vector<std::string> aliases;
  std::vector<std::int32_t> elements;  ///< Ascending.
};

struct Mesh {
  std::string name;  ///< The file or built-in mesh, for messages.
  std::vector<std::array<Point, 8>> corners;
  /// Corners with the same id are one vertex; periodic images have different ids. Ids lie in
  /// [0, 8 element_count()). `match_vertices` finds them from the positions.
  std::vector<std::array<std::int32_t, 8>> vertices;
  std::vector<CurvedEdge> curved_edges;  ///< In ascending order of element.
  std::vector<PeriodicPair> periodic_pairs;
  std::vector<Label> labels;               ///< In the order in which they are reported.
  std::vector<SphereFace> sphere_faces{};  ///< In ascending order of element.
  /// An element is in at most one of these, and then has no curved edges or sphere faces.
  std::vector<NodalGeometry> nodal{};

  /// 2 if the file has quadrilaterals. They are then one periodic layer, with t along z.
  int dimension = 3;
  /// The file's own number for each element, where it has such; otherwise empty.
  std::vector<std::int64_t> element_tags{};
  /// The elements whose r runs against the file's, because they were left-handed there. Ascending.
  std::vector<std::int32_t> mirrored_elements{};
  /// What a user should know about how the file was taken, such as repairs. One sentence each.
  std::vector<std::string> notes{};
  /// Whether field files name elements by `element_tags`: true of Neko's ids, not of Gmsh's tags.
  bool tags_are_ids = false;
  std::vector<Region> regions{};  ///< In the order in which they are reported.
  /// Whether labels such as W name a flow's conditions, as in Nek5000's and Neko's files.
  bool labels_are_codes = false;
  /// Null but inside the library, which sets it while ranks read a mesh together.
  std::shared_ptr<const MeshShare> share{};

  std::int64_t element_count() const { return static_cast<std::int64_t>(corners.size()); }
};

}  // namespace lockstep
