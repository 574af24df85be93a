// What the .re2, .rea and .nmsh formats have in common.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "mesh/binary_reader.hpp"
#include "mesh/faces.hpp"
#include "mesh/reading.hpp"

namespace lockstep {

/// Refuses what is not a 2-D or 3-D mesh of a possible size.
void check_mesh_header(const BinaryReader& file, std::int64_t elements, std::int64_t dimension);

[[noreturn]] void refuse_coordinate(const BinaryReader& file, double value, std::int64_t element);

/// Returns the `value` just read, if it is usable. The element is one of the whole mesh.
inline double check_coordinate(const BinaryReader& file, double value, std::int64_t element) {
  if (!is_usable_coordinate(value)) refuse_coordinate(file, value, element);
  return value;
}

/// The straight edge with the files' number `edge`. Edges 1 to 4 go round the bottom face, 5 to 8
/// round the top one, and 9 to 12 upwards.
CurvedEdge numbered_edge(std::int32_t element, int edge);

using FacesByLabel = std::map<std::string, std::vector<ElementFace>>;

/// Numbers come first, and 2 before 10.
std::vector<Label> in_label_order(FacesByLabel faces);

/// Collects curve and boundary records, which come in any order.
class NekRecords {
 public:
  /// `mesh` has its corners by the time of the first record.
  NekRecords(Mesh& mesh, const BinaryReader& file) : mesh_(mesh), file_(file) {}

  /// `edge` is the files' number. In a 2-D mesh, the edge above it is curved too.
  void add_midside(std::int32_t element, int edge, Point midpoint);
  void add_arc(std::int32_t element, int edge, double radius);
  void add_sphere(const SphereFace& sphere);

  void add_label(ElementFace face, const std::string& label) { labels_[label].push_back(face); }
  /// `merged_ids` are those of the face's corners, where the format has them.
  void add_periodic(ElementFace face, ElementFace partner, const QuadIds& merged_ids = {});

  /// Puts the records in order and into the mesh, finds vertex ids if the file has none, and
  /// repairs left-handed elements.
  void finish(FileLinks links);

 private:
  struct PeriodicRecord {
    ElementFace face;
    ElementFace partner;
    QuadIds merged_ids;
  };

  void pair_periodic_faces();

  Mesh& mesh_;
  const BinaryReader& file_;
  FacesByLabel labels_;
  std::vector<PeriodicRecord> periodic_;
  std::vector<std::int32_t> upright_arcs_;  ///< Their elements.
};

}  // namespace lockstep
