// Mesh files that the tests write for themselves, with none of the library's code.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <string_view>
#include <vector>

#include <lockstep/mesh.hpp>

namespace lockstep::test {

/// The corners that the files' edges 1 to 12 run from and to, counted with r fastest.
// clang-format off
inline constexpr std::array<std::array<int, 2>, 12> edges_in_file_order{{
    {0, 1}, {1, 3}, {3, 2}, {2, 0}, {4, 5}, {5, 7}, {7, 6}, {6, 4}, {0, 4}, {1, 5}, {3, 7}, {2, 6}}};
// clang-format on

template <class Number>
std::string bytes_of(Number number, bool swapped) {
  auto bytes = std::bit_cast<std::array<char, sizeof(Number)>>(number);
  if (swapped) std::reverse(bytes.begin(), bytes.end());
  return {bytes.begin(), bytes.end()};
}

/// Two elements side by side along x.
Mesh unlabelled_pair();

// The writers take a mesh's midside points, periodic pairs and labels, which must be numbers.

struct Re2File {
  struct Record {
    int element;
    int index;
    std::array<double, 5> values;
    std::string code;
  };

  explicit Re2File(const Mesh& mesh);
  std::string bytes() const;

  int version = 2;
  bool swapped = false;
  std::vector<std::array<Point, 8>> corners;
  std::int64_t stated_elements;
  std::int64_t fluid_elements;
  int dimension = 3;
  std::vector<Record> curves;
  std::vector<std::vector<Record>> blocks{1};
};

struct NmshFile {
  static constexpr int leftover = -559038737;

  struct Zone {
    int type;
    int element;
    int face;
    int partner = leftover;
    int partner_face_or_label = leftover;
  };

  struct Curve {
    int element;
    int edge;
    int type;
    Point values;
  };

  explicit NmshFile(const Mesh& given);
  std::string bytes() const;

  bool swapped = false;
  Mesh mesh;
  int stated_elements;
  int dimension = 3;
  std::vector<int> element_ids;
  int vertex_id_step = 1;
  std::vector<Zone> zones;
  std::vector<Curve> curves;
};

/// Gmsh 2.2, with 20-node hexahedra if there are curves. Vertex v is node 1 + `tag_step` v.
std::string msh_text(const Mesh& mesh, std::int64_t tag_step = 1);

/// `format` is re2, nmsh or msh.
std::string file_bytes(const Mesh& mesh, std::string_view format);

}  // namespace lockstep::test
