#include "mesh/mesh_files.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <span>

namespace lockstep::test {
namespace {

/// The corner, counted with r fastest, at each place in a file's element record.
constexpr std::array corners_in_file_order{0, 1, 3, 2, 4, 5, 7, 6};

std::span<const int> file_corners(int dimension) {
  return std::span(corners_in_file_order).first(dimension == 2 ? 4 : 8);
}

int edge_number(const CurvedEdge& edge) {
  int index = 0;
  while (!std::ranges::is_permutation(edges_in_file_order[index], std::array{edge.from, edge.to})) {
    ++index;
  }
  return index + 1;
}

int re2_face(int face) { return std::array{4, 2, 1, 3, 5, 6}[face]; }

std::string line_count(const std::string& lines) {
  return fmt::format("{}\n", std::ranges::count(lines, '\n'));
}

}  // namespace

Mesh unlabelled_pair() {
  Mesh mesh = box_mesh(2, 1, 1);
  mesh.labels.clear();
  return mesh;
}

Re2File::Re2File(const Mesh& mesh)
    : corners(mesh.corners),
      stated_elements(mesh.element_count()),
      fluid_elements(stated_elements) {
  for (const CurvedEdge& edge : mesh.curved_edges) {
    const Point& at = edge.midpoint;
    curves.push_back({edge.element + 1, edge_number(edge), {at[0], at[1], at[2]}, "m"});
  }
  const auto add = [&](ElementFace face, const std::array<double, 5>& values, const char* code) {
    blocks[0].push_back({face.element + 1, re2_face(face.face), values, code});
  };
  for (const Label& label : mesh.labels) {
    for (const ElementFace& face : label.faces)
      add(face, {0, 0, 0, 0, std::stod(label.name)}, "MSH");
  }
  for (const PeriodicPair& pair : mesh.periodic_pairs) {
    add(pair.face, {pair.partner.element + 1.0, 1.0 * re2_face(pair.partner.face)}, "P");
    add(pair.partner, {pair.face.element + 1.0, 1.0 * re2_face(pair.face.face)}, "P");
  }
}

std::string Re2File::bytes() const {
  const std::string header = version == 4
                                 ? fmt::format("#v004{:16}{:3}{:16}{:4} hdr", stated_elements,
                                               dimension, fluid_elements, blocks.size())
                                 : fmt::format("#v00{}{:9}{:3}{:9} hdr", version, stated_elements,
                                               dimension, fluid_elements);
  std::string bytes = fmt::format("{:80}", header) + bytes_of(6.54321F, swapped);
  const auto real = [&](double value) {
    return version == 1 ? bytes_of(static_cast<float>(value), swapped) : bytes_of(value, swapped);
  };
  const auto integer = [&](int value) {
    return version == 1 ? bytes_of(value, swapped) : real(value);
  };
  const auto add_block = [&](const std::vector<Record>& records) {
    bytes += integer(static_cast<int>(records.size()));
    for (const Record& record : records) {
      bytes += integer(record.element) + integer(record.index);
      for (const double value : record.values) bytes += real(value);
      bytes += fmt::format("{:3}{}", record.code, version == 1 ? "#" : "#junk");
    }
  };

  for (const auto& element : corners) {
    bytes += integer(0);
    for (int axis = 0; axis < dimension; ++axis) {
      for (const int corner : file_corners(dimension)) bytes += real(element[corner][axis]);
    }
  }
  add_block(curves);
  for (const auto& records : blocks) add_block(records);
  return bytes;
}

NmshFile::NmshFile(const Mesh& given)
    : mesh(given), stated_elements(static_cast<int>(given.element_count())) {
  for (int id = 1; id <= stated_elements; ++id) element_ids.push_back(id);
  for (const CurvedEdge& edge : mesh.curved_edges) {
    curves.push_back({edge.element + 1, edge_number(edge), 4, edge.midpoint});
  }
  for (const Label& label : mesh.labels) {
    for (const ElementFace& face : label.faces) {
      zones.push_back({7, face.element + 1, face.face + 1, leftover, std::stoi(label.name)});
    }
  }
  for (const auto& [one, other, orientation] : mesh.periodic_pairs) {
    zones.push_back({5, one.element + 1, one.face + 1, other.element + 1, other.face + 1});
    zones.push_back({5, other.element + 1, other.face + 1, one.element + 1, one.face + 1});
  }
}

std::string NmshFile::bytes() const {
  std::string bytes;
  const auto put = [&](auto... numbers) { ((bytes += bytes_of(numbers, swapped)), ...); };
  put(stated_elements, dimension);
  for (int element = 0; element < mesh.element_count(); ++element) {
    put(element_ids[element]);
    for (const int corner : file_corners(dimension)) {
      const Point& point = mesh.corners[element][corner];
      put(1 + vertex_id_step * mesh.vertices[element][corner], point[0], point[1], point[2]);
    }
  }
  put(static_cast<int>(zones.size()));
  for (const Zone& zone : zones) {
    put(zone.element, zone.face, zone.partner, zone.partner_face_or_label);
    put(leftover, leftover, leftover, leftover, zone.type);
  }
  put(static_cast<int>(curves.size()));
  for (const Curve& curve : curves) {
    put(curve.element);
    for (int edge = 1; edge <= 12; ++edge) {
      const Point values = edge == curve.edge ? curve.values : Point{NAN, NAN, NAN};
      put(values[0], values[1], values[2], 0.0, 0.0);
    }
    for (int edge = 1; edge <= 12; ++edge) put(edge == curve.edge ? curve.type : 0);
  }
  return bytes;
}

std::string msh_text(const Mesh& mesh, std::int64_t tag_step) {
  std::map<std::int64_t, Point> nodes;
  const auto node = [&](int element, int corner) {
    const std::int64_t tag = 1 + tag_step * mesh.vertices[element][corner];
    nodes.emplace(tag, mesh.corners[element][corner]);
    return tag;
  };
  const auto face_node = [&](ElementFace face, int k) {
    return node(face.element, part_corners(face_part(face.face)).corners[k]);
  };

  std::string cells;
  int cell_tag = 0;
  for (int element = 0; element < mesh.element_count(); ++element) {
    cells += fmt::format("{} {} 2 99 1", ++cell_tag, mesh.curved_edges.empty() ? 5 : 17);
    for (const int corner : corners_in_file_order)
      cells += fmt::format(" {}", node(element, corner));
    std::array<std::array<double, 27>, 3> xyz{};
    element_points(mesh, element, std::array{-1.0, 0.0, 1.0}, xyz[0], xyz[1], xyz[2]);
    for (const int part : {1, 3, 9, 5, 11, 7, 17, 15, 19, 21, 23, 25}) {
      if (mesh.curved_edges.empty()) break;
      const std::int64_t tag = 1 + tag_step * (8 * mesh.element_count() + 27 * element + part);
      nodes[tag] = {xyz[0][part], xyz[1][part], xyz[2][part]};
      cells += fmt::format(" {}", tag);
    }
    cells += '\n';
  }
  for (const Label& label : mesh.labels) {
    for (const ElementFace& face : label.faces) {
      cells += fmt::format("{} 3 2 {} {} {} {} {} {}\n", ++cell_tag, label.name, label.name,
                           face_node(face, 0), face_node(face, 1), face_node(face, 3),
                           face_node(face, 2));
    }
  }
  std::string links;
  for (const PeriodicPair& pair : mesh.periodic_pairs) {
    links += "2 101 102 4";
    for (int k = 0; k < 4; ++k) {
      links += fmt::format(" {} {}", face_node(pair.face, k),
                           face_node(pair.partner, orient_corner(pair.orientation, k)));
    }
    links += '\n';
  }

  std::string points;
  for (const auto& [tag, at] : nodes)
    points += fmt::format("{} {} {} {}\n", tag, at[0], at[1], at[2]);
  return "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n" + line_count(points) + points +
         "$EndNodes\n$Periodic\n" + line_count(links) + links + "$EndPeriodic\n$Elements\n" +
         line_count(cells) + cells + "$EndElements\n";
}

std::string file_bytes(const Mesh& mesh, std::string_view format) {
  if (format == "re2") return Re2File(mesh).bytes();
  return format == "nmsh" ? NmshFile(mesh).bytes() : msh_text(mesh);
}

}  // namespace lockstep::test
