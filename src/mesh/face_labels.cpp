#include "mesh/face_labels.hpp"

#include <algorithm>

#include <lockstep/mesh/labels.hpp>

#include "mesh/faces.hpp"
#include "mesh/refuse.hpp"
#include "mesh/sides.hpp"

namespace lockstep {
namespace {

/// Without those that close the layer of a 2-D mesh, which its file does not have.
std::vector<ElementFace> periodic_faces(const Mesh& mesh) {
  std::vector<ElementFace> faces;
  for (const PeriodicPair& pair : mesh.periodic_pairs) {
    if (!closes_layer(mesh, pair)) faces.insert(faces.end(), {pair.face, pair.partner});
  }
  sort_unique(faces);
  return faces;
}

}  // namespace

void sort_unique(std::vector<ElementFace>& faces) {
  std::sort(faces.begin(), faces.end());
  faces.erase(std::unique(faces.begin(), faces.end()), faces.end());
}

FaceLabels::FaceLabels(const Mesh& mesh, std::span<const ElementFace> boundary)
    : mesh_name_(mesh.name.empty() ? "mesh" : mesh.name) {
  std::vector<ElementFace> surface = periodic_faces(mesh);
  const std::vector<ElementFace> periodic = surface;
  surface.insert(surface.end(), boundary.begin(), boundary.end());

  const auto add = [&](FaceGroup::Kind kind, Label label) {
    if (label.faces.empty()) return;
    sort_unique(label.faces);
    FaceGroup& group = groups_.emplace_back(FaceGroup{kind, label.name, label.aliases});
    for (const ElementFace& face : label.faces) {
      (std::ranges::binary_search(boundary, face)   ? group.outer
       : std::ranges::binary_search(periodic, face) ? group.periodic
                                                    : group.inner)
          .push_back(face);
    }
  };
  std::vector<ElementFace> labelled;
  for (const Label& label : mesh.labels) {
    add(FaceGroup::Kind::label, label);
    labelled.insert(labelled.end(), label.faces.begin(), label.faces.end());
  }
  sort_unique(labelled);
  Label none{"none", {}, {}};
  std::ranges::set_difference(boundary, labelled, std::back_inserter(none.faces));
  add(FaceGroup::Kind::label, std::move(none));
  for (Label& side : box_sides(mesh, surface)) add(FaceGroup::Kind::side, std::move(side));
  groups_.push_back({FaceGroup::Kind::all, "all", {}, {boundary.begin(), boundary.end()}});
  add_other_sides(mesh);
  add_names();
}

/// A file may list an inner face from one side only.
void FaceLabels::add_other_sides(const Mesh& mesh) {
  const auto has_inner = [](const FaceGroup& group) { return !group.inner.empty(); };
  if (std::ranges::none_of(groups_, has_inner)) return;
  const FacesAcross across(mesh);
  for (FaceGroup& group : groups_) {
    for (const ElementFace& face : std::vector(group.inner)) {
      const ElementFace other = across(face).value_or(face);
      group.inner.push_back(other);
      group.inner_once.push_back(std::min(face, other));
    }
    sort_unique(group.inner);
    sort_unique(group.inner_once);
  }
}

/// `all` hides a label's name, which hides another's alias, which hides a side.
void FaceLabels::add_names() {
  const auto add_round = [&](FaceGroup::Kind kind, bool aliases) {
    for (std::size_t index = 0; index < groups_.size(); ++index) {
      const FaceGroup& group = groups_[index];
      if (group.kind != kind) continue;
      for (const std::string& name : aliases ? group.aliases : std::vector{group.name}) {
        names_.add(name, index);
      }
    }
    names_.end_round();
  };
  add_round(FaceGroup::Kind::all, false);
  add_round(FaceGroup::Kind::label, false);
  add_round(FaceGroup::Kind::label, true);
  add_round(FaceGroup::Kind::side, false);
}

std::vector<const FaceGroup*> FaceLabels::find(std::string_view labels) const {
  std::vector<const FaceGroup*> found;
  for (const std::size_t index : names_.find(labels).indices) found.push_back(&groups_[index]);
  return found;
}

std::vector<const FaceGroup*> FaceLabels::groups(std::string_view labels) const {
  if (auto found = find(labels); !found.empty()) return found;
  std::string list;
  for (std::size_t index = 0; index < groups_.size(); ++index) {
    const FaceGroup& group = groups_[index];
    const bool is_empty = group.outer.empty() && group.inner.empty();
    const bool is_hidden = !names_.stands_for(group.name, index);
    if (is_empty || is_hidden || group.kind == FaceGroup::Kind::all) continue;
    list += with_aliases(group.name, group.aliases) + ", ";
  }
  throw InputError(fmt::format("{}: unknown label '{}'; {}", mesh_name_,
                               names_.find(labels).unknown,
                               list.empty() ? "the mesh has no boundary faces"
                                            : "the boundary's labels are " + list + "or all"));
}

std::vector<ElementFace> FaceLabels::select(std::string_view labels) const {
  std::vector<ElementFace> faces;
  for (const FaceGroup* group : groups(labels)) {
    if (group->outer.empty() && group->inner.empty()) refuse_periodic(*group);
    faces.insert(faces.end(), group->outer.begin(), group->outer.end());
    faces.insert(faces.end(), group->inner.begin(), group->inner.end());
  }
  sort_unique(faces);
  return faces;
}

std::vector<std::pair<std::string, std::int64_t>> FaceLabels::counts() const {
  std::vector<std::pair<std::string, std::int64_t>> counts;
  for (const FaceGroup& group : groups_) {
    if (group.kind != FaceGroup::Kind::label || group.outer.empty()) continue;
    counts.emplace_back(group.name, std::ssize(group.outer));
  }
  return counts;
}

void FaceLabels::refuse_periodic(const FaceGroup& group) const {
  if (group.periodic.empty()) return;
  const std::size_t others = group.outer.size() + group.inner.size() / 2;
  const std::string how_many = others == 0 ? "the"
                                           : fmt::format("{} of the {}", group.periodic.size(),
                                                         group.periodic.size() + others);
  throw InputError(fmt::format(
      "{}: {} faces of '{}'{} are periodic, and so are no boundary; name other faces, or drop the "
      "file's periodic links with --periodic none",
      mesh_name_, how_many, group.name,
      group.aliases.empty() ? "" : " (" + group.aliases[0] + ")"));
}

std::vector<ElementFace> FaceLabels::faces() const {
  std::vector<ElementFace> all;
  for (const FaceGroup& group : groups_) {
    for (const auto* faces : {&group.outer, &group.inner, &group.periodic}) {
      all.insert(all.end(), faces->begin(), faces->end());
    }
  }
  sort_unique(all);
  return all;
}

void FaceLabels::renumber(const Mesh& mesh) {
  for (FaceGroup& group : groups_) {
    for (auto* faces : {&group.outer, &group.inner, &group.inner_once, &group.periodic}) {
      for (ElementFace& face : *faces) {
        face.element = static_cast<std::int32_t>(number_in_whole(mesh, face.element));
      }
    }
  }
}

FaceLabels FaceLabels::without(const std::vector<ElementFace>& gone,
                               const std::vector<ElementFace>& bared) const {
  FaceLabels part = *this;
  const std::string name = "interface";
  if (std::ranges::count(groups_, name, &FaceGroup::name) == 0) {
    part.groups_.push_back({FaceGroup::Kind::label, name});
  }
  const auto is_gone = [&](const ElementFace& face) {
    return std::ranges::binary_search(gone, face);
  };
  const auto is_bared = [&](const ElementFace& face) {
    return std::ranges::binary_search(bared, face);
  };
  for (FaceGroup& group : part.groups_) {
    std::erase_if(group.outer, is_gone);
    for (std::vector<ElementFace>* faces : {&group.inner, &group.periodic}) {
      std::erase_if(*faces, is_gone);
      std::ranges::copy_if(*faces, std::back_inserter(group.outer), is_bared);
      std::erase_if(*faces, is_bared);
    }
    std::erase_if(group.inner_once,
                  [&](const ElementFace& face) { return is_gone(face) || is_bared(face); });
    if (group.name == name) group.outer.insert(group.outer.end(), bared.begin(), bared.end());
    sort_unique(group.outer);
  }
  part.names_ = {};
  part.add_names();
  return part;
}

std::vector<std::pair<std::string, std::int64_t>> count_labels(const Mesh& mesh,
                                                               const Topology& topology) {
  return FaceLabels(mesh, topology.boundary()).counts();
}

std::vector<BoundaryFace> select_faces(const Mesh& mesh, const Topology& topology,
                                       std::string_view labels) {
  return FaceLabels(mesh, topology.boundary()).select(labels);
}

}  // namespace lockstep
