// The names by which a user can pick a mesh's faces.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lockstep/mesh/mesh.hpp>

#include "mesh/name_table.hpp"

namespace lockstep {

/// The faces of one name. Each list ascends, and has a face once.
struct FaceGroup {
  enum class Kind : std::uint8_t {
    label,  ///< One of the mesh's own, or `none`.
    side,   ///< A side of the bounding box.
    all,
  };

  Kind kind = Kind::label;
  std::string name;
  std::vector<std::string> aliases{};
  std::vector<ElementFace> outer{};
  std::vector<ElementFace> inner{};       ///< From both sides.
  std::vector<ElementFace> inner_once{};  ///< From the side of the lower element.
  std::vector<ElementFace> periodic{};
};

class FaceLabels {
 public:
  /// `boundary` has the outer faces that are not periodic, ascending. Keeps no reference.
  FaceLabels(const Mesh& mesh, std::span<const ElementFace> boundary);

  /// The groups that a comma list names, or none if it has an unknown name.
  std::vector<const FaceGroup*> find(std::string_view labels) const;
  /// The same, but an unknown name throws an InputError that lists the known ones.
  std::vector<const FaceGroup*> groups(std::string_view labels) const;

  // As `select_faces` and `count_labels`.
  std::vector<ElementFace> select(std::string_view labels) const;
  std::vector<std::pair<std::string, std::int64_t>> counts() const;

  /// Throws InputError if any of the group's faces are periodic.
  void refuse_periodic(const FaceGroup& group) const;

  /// The faces of `all`.
  const std::vector<ElementFace>& boundary() const { return find("all")[0]->outer; }
  /// Those of any name, ascending.
  std::vector<ElementFace> faces() const;

  /// From the numbers that a share has to those in the whole mesh.
  void renumber(const Mesh& mesh);

  /// Without the faces that are `gone`. Those that this bares become outer ones and join the label
  /// `interface`, but not `all`. Both lists ascend.
  FaceLabels without(const std::vector<ElementFace>& gone,
                     const std::vector<ElementFace>& bared) const;

 private:
  void add_names();
  void add_other_sides(const Mesh& mesh);

  std::string mesh_name_;
  std::vector<FaceGroup> groups_;
  NameTable names_;
};

void sort_unique(std::vector<ElementFace>& faces);

}  // namespace lockstep
