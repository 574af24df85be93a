// What the records of a Nek5000 mesh mean, whether a .re2 or a .rea file holds them.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "mesh/nek/records.hpp"
#include "mesh/scan.hpp"

namespace lockstep {

/// A curve or a boundary condition, with its numbers as the file has them.
struct SideRecord {
  double element = 0;
  double side = 0;  ///< An edge or a face.
  std::array<double, 5> values{};
  std::string code{};
};

/// The main boundary block covers every element, and gives the periodic links: it is the
/// temperature's if there are solids, and else the first. The other one only adds labels.
enum class BoundaryBlock : std::uint8_t { main, other };

/// `value`, if it is a whole number in the range. `what` names it in the refusal.
int check_whole(const BinaryReader& file, double value, std::int64_t lowest, std::int64_t highest,
                const char* what);

/// Takes a file's contents in their order. Refusals name the place that `file` has reached.
class Nek5000Mesh {
 public:
  Nek5000Mesh(const BinaryReader& file, FileLinks links,
              std::shared_ptr<const MeshShare> share = {});

  void set_header(std::int64_t elements, std::int64_t dimension, std::int64_t fluid_elements);
  int dimension() const { return mesh_.dimension; }
  std::int64_t element_count() const { return element_count_; }
  std::int64_t fluid_count() const { return fluid_count_; }
  bool has_solids() const { return fluid_count_ < element_count_; }

  /// For the reader to fill, before any record.
  std::vector<Corners>& corners() { return mesh_.corners; }
  void end_elements();

  void add_curve(const SideRecord& record);
  void add_boundary(BoundaryBlock block, const SideRecord& record);
  /// Forgets the other block, and tells the user why.
  void drop_other_block(std::string_view problem);

  Mesh finish();

  // For a scan, in place of those. They throw for an element or face that cannot exist.

  std::int64_t id_in(const SideRecord& record) const { return to_number(record.element) + 1; }
  void list_faces(const SideRecord& boundary, std::vector<MeshScan::NamedFace>& faces) const;
  const Mesh& unfinished() const { return mesh_; }

 private:
  void add_periodic(ElementFace face, const SideRecord& record);
  void add_other_labels();
  void add_regions();
  std::int32_t to_number(double value) const;
  std::int32_t to_element(double value) const {
    return element_with_number(mesh_, to_number(value));
  }
  int to_face(double value) const;
  const char* other_field() const { return has_solids() ? "fluid" : "temperature"; }

  const BinaryReader& file_;
  FileLinks links_;
  Mesh mesh_;
  NekRecords records_{mesh_, file_};
  std::int64_t element_count_ = 0;
  std::int64_t fluid_count_ = 0;
  std::vector<ElementFace> periodic_faces_;  ///< Those of the main block.
  FacesByLabel other_labels_;                ///< With its periodic faces as P.
};

}  // namespace lockstep
