#include "mesh/nek/nek5000_mesh.hpp"

#include <cmath>
#include <limits>
#include <numeric>

#include "mesh/face_labels.hpp"
#include "mesh/refuse.hpp"

namespace lockstep {
namespace {

constexpr std::array<int, 6> face_from_file{2, 1, 3, 0, 4, 5};

/// From a million elements on, genbox overwrites the low half of a 64-bit word here and there.
/// Nek5000 truncates the number, and so never notices.
double without_stray_bits(double value) {
  const double whole = std::floor(value);
  return value - whole <= 0x1p-20 * whole ? whole : value;
}

bool is_inner(const SideRecord& boundary) { return boundary.code == "E" || boundary.code.empty(); }

std::vector<ElementFace> without(std::vector<ElementFace> faces, std::vector<ElementFace> others) {
  sort_unique(faces);
  sort_unique(others);
  std::erase_if(faces, [&](ElementFace face) { return std::ranges::binary_search(others, face); });
  return faces;
}

std::vector<ElementFace> faces_of(const std::vector<Label>& labels) {
  std::vector<ElementFace> faces;
  for (const Label& label : labels)
    faces.insert(faces.end(), label.faces.begin(), label.faces.end());
  return faces;
}

}  // namespace

int check_whole(const BinaryReader& file, double value, std::int64_t lowest, std::int64_t highest,
                const char* what) {
  if (!(value >= lowest && value <= highest && value == std::floor(value))) {
    file.fail(fmt::format("the {} is {}, not a whole number from {} to {}", what, value, lowest,
                          highest));
  }
  return static_cast<int>(value);
}

Nek5000Mesh::Nek5000Mesh(const BinaryReader& file, FileLinks links,
                         std::shared_ptr<const MeshShare> share)
    : file_(file), links_(links) {
  mesh_.share = std::move(share);
  mesh_.name = file.name();
}

void Nek5000Mesh::set_header(std::int64_t elements, std::int64_t dimension,
                             std::int64_t fluid_elements) {
  check_mesh_header(file_, elements, dimension);
  mesh_.dimension = static_cast<int>(dimension);
  element_count_ = elements;
  fluid_count_ = std::clamp<std::int64_t>(fluid_elements, 0, elements);
}

void Nek5000Mesh::end_elements() {
  if (dimension() == 2) make_layer(mesh_);
}

void Nek5000Mesh::add_curve(const SideRecord& record) {
  const std::int32_t element = to_element(record.element);
  const int edge = check_whole(file_, record.side, 1, dimension() == 2 ? 4 : 12, "edge");
  const Point point{record.values[0], record.values[1], record.values[2]};
  if (record.code == "m") {
    records_.add_midside(element, edge, point);
  } else if (record.code == "C") {
    records_.add_arc(element, edge, record.values[0]);
  } else if (record.code == "s" && dimension() == 3) {
    records_.add_sphere({element, to_face(edge), point, record.values[3]});
  } else if (!record.code.empty()) {
    file_.fail(fmt::format(
        "element {} has a curve of type '{}'; give it midside points ('m'), arcs ('C') or, in "
        "3-D, sphere faces ('s')",
        shown_number(mesh_, element), record.code));
  }
}

void Nek5000Mesh::add_boundary(BoundaryBlock block, const SideRecord& record) {
  const ElementFace face{to_element(record.element), to_face(record.side)};
  if (is_inner(record)) return;
  constexpr int highest_id = std::numeric_limits<int>::max();
  const std::string label =
      record.code == "EXO" || record.code == "MSH"
          ? std::to_string(check_whole(file_, record.values[4], 0, highest_id, "boundary id"))
          : record.code;

  if (block == BoundaryBlock::other) {
    other_labels_[label].push_back(face);
  } else if (label == "P") {
    add_periodic(face, record);
  } else if (label == "A" && dimension() == 2) {
    file_.fail(fmt::format(
        "the mesh is axisymmetric, as element {} has a face on the axis (code A), but 2-D meshes "
        "are solved as planar; revolve it into a 3-D mesh, or give those faces another code and "
        "multiply the diffusivity, reaction, source and fluxes by y",
        shown_number(mesh_, face.element)));
  } else {
    records_.add_label(face, label);
  }
}

void Nek5000Mesh::add_periodic(ElementFace face, const SideRecord& record) {
  periodic_faces_.push_back(face);
  if (links_ == FileLinks::dropped) return;
  if (record.values[0] == 0 || record.values[1] == 0) {
    file_.fail(fmt::format(
        "{} is periodic (code P) but names no partner; drop the file's links with --periodic none, "
        "and name the sides, as in --periodic xmin=xmax",
        describe(mesh_, face)));
  }
  const int partner = check_whole(file_, without_stray_bits(record.values[0]), 1, element_count_,
                                  "element number of the periodic partner");
  records_.add_periodic(face, {element_with_number(mesh_, partner - 1), to_face(record.values[1])});
}

void Nek5000Mesh::list_faces(const SideRecord& boundary,
                             std::vector<MeshScan::NamedFace>& faces) const {
  const MeshScan::NamedFace face{id_in(boundary), to_face(boundary.side)};
  if (is_inner(boundary)) return;
  faces.push_back(face);
  if (boundary.code != "P") return;
  try {
    faces.push_back({to_number(boundary.values[0]) + 1, to_face(boundary.values[1])});
  } catch (const InputError&) {
    return;  // Whether that matters shows when the face is read, which every rank does.
  }
}

void Nek5000Mesh::drop_other_block(std::string_view problem) {
  other_labels_.clear();
  mesh_.notes.push_back(
      fmt::format("took no labels from the {}'s boundary block: {}", other_field(), problem));
}

/// They come last, so that they have no say in how the elements are joined.
void Nek5000Mesh::add_other_labels() {
  auto unlinked = without(std::move(other_labels_["P"]), periodic_faces_);
  other_labels_.erase("P");
  if (!unlinked.empty()) {
    mesh_.notes.push_back(fmt::format(
        "{} periodic for the {} alone, and so not joined; the label is 'P', and --periodic A=B "
        "joins two sides",
        counted(std::ssize(unlinked), "face is", "faces are"), other_field()));
    other_labels_["P"] = std::move(unlinked);
  }
  if (other_labels_.empty()) return;

  FacesByLabel main_labels;
  for (const Label& label : mesh_.labels) sort_unique(main_labels[label.name] = label.faces);
  std::vector<Label> added;
  for (Label& label : in_label_order(std::move(other_labels_))) {
    for (ElementFace& face : label.faces) face = unmirrored(mesh_, face);
    sort_unique(label.faces);
    if (const auto namesake = main_labels.find(label.name); namesake != main_labels.end()) {
      if (namesake->second == label.faces) continue;
      label.name = fmt::format("{}:{}", other_field(), label.name);
    }
    added.push_back(std::move(label));
  }

  // `none` stands for the faces that the main block leaves out, whatever the other says of them.
  if (added.empty()) return;
  auto left_out = without(outer_faces(mesh_), faces_of(mesh_.labels));
  if (without(left_out, faces_of(added)).size() < left_out.size()) {
    added.push_back({"none", {}, std::move(left_out)});
  }
  mesh_.labels.insert(mesh_.labels.end(), added.begin(), added.end());
}

void Nek5000Mesh::add_regions() {
  const auto add = [&](const char* name, std::int64_t first, std::int64_t end) {
    if (first == end) return;
    Region& region = mesh_.regions.emplace_back(Region{name, {}, {}});
    region.elements.resize(element_with_number(mesh_, end) - element_with_number(mesh_, first));
    std::iota(region.elements.begin(), region.elements.end(), element_with_number(mesh_, first));
  };
  add("fluid", 0, fluid_count_);
  add("solid", fluid_count_, element_count_);
  if (mesh_.regions.size() < 2) return;
  mesh_.notes.push_back(fmt::format(
      "the file has {} in the region 'fluid' and {} in 'solid', which form one mesh unless --only "
      "names one",
      counted(fluid_count_, "element"), element_count_ - fluid_count_));
}

Mesh Nek5000Mesh::finish() {
  records_.finish(links_);
  add_other_labels();
  add_regions();
  return std::move(mesh_);
}

std::int32_t Nek5000Mesh::to_number(double value) const {
  return check_whole(file_, without_stray_bits(value), 1, element_count_, "element number") - 1;
}

int Nek5000Mesh::to_face(double value) const {
  const int face = check_whole(file_, without_stray_bits(value), 1, 2 * dimension(), "face");
  return face_from_file[face - 1];
}

}  // namespace lockstep
