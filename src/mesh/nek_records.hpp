// What the .re2 and .nmsh readers have in common.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <lockstep/mesh/mesh.hpp>

#include "mesh/binary_reader.hpp"

namespace lockstep {

/// The files go round the bottom face and then round the top one; this gives our corner numbers.
inline constexpr std::array<std::uint8_t, 8> corner_from_file{0, 1, 3, 2, 4, 5, 7, 6};

/// Refuses what is not a 3-D mesh of a possible size.
void check_mesh_header(const BinaryReader& file, std::int64_t elements, std::int64_t dimension);

/// Returns the `value` just read, if it is a finite number.
double check_coordinate(const BinaryReader& file, double value, std::int64_t element);

/// Collects curve and boundary records, which come in any order.
class NekRecords {
 public:
  /// `mesh` has its corners already.
  NekRecords(Mesh& mesh, const BinaryReader& file) : mesh_(mesh), file_(file) {}

  /// `edge` is the files' number, 1 to 12.
  void add_midside(std::int32_t element, int edge, const Point& midpoint);
  void add_arc(std::int32_t element, int edge, double radius);

  void add_label(ElementFace face, const std::string& label) { labels_[label].push_back(face); }
  void add_periodic(ElementFace face, ElementFace partner);

  /// Puts the records in order and into the mesh.
  void finish();

 private:
  Mesh& mesh_;
  const BinaryReader& file_;
  std::map<std::string, std::vector<ElementFace>> labels_;
  std::vector<std::pair<ElementFace, ElementFace>> periodic_;
};

}  // namespace lockstep
