#include "io/vtu/arrays.hpp"

#include <array>

#include "mesh/points.hpp"
#include "space/faces.hpp"

namespace lockstep {
namespace {

void add_label_arrays(const Space& space, const std::string& label,
                      std::vector<DataArray>& arrays) {
  const auto faces_of = [faces = space.data().domain->select_faces(label)](std::int64_t element) {
    return records_of(faces, element);
  };
  const auto write_marks = [faces_of, n = space.order() + 1](std::int64_t element,
                                                             AtomicFile& file) {
    std::vector<std::uint8_t> marks(n * n * n);
    for (const BoundaryFace& face : faces_of(element)) {
      for (int point = 0; point < std::ssize(marks); ++point) {
        if (internal::is_point_on_face(n, face.face, point)) marks[point] = 1;
      }
    }
    file.write(marks);
  };
  const auto write_count = [faces_of](std::int64_t element, AtomicFile& file) {
    file.write(std::array{static_cast<std::uint8_t>(faces_of(element).size())});
  };
  const std::string name = "label " + label;
  arrays.push_back({"PointData", name, "UInt8", 1, space.points_per_element(), write_marks});
  arrays.push_back({"CellData", name, "UInt8", 1, 1, write_count});
}

/// Regions may overlap, so each has an array of its own, beside the one to colour by.
void add_region_arrays(const Mesh& mesh, std::vector<DataArray>& arrays) {
  if (mesh.regions.empty()) return;
  const auto holds = [](const Region& region, std::int64_t element) {
    return std::ranges::binary_search(region.elements, element);
  };
  const auto write_last = [&mesh, holds](std::int64_t element, AtomicFile& file) {
    auto number = static_cast<std::int32_t>(mesh.regions.size());
    while (number > 0 && !holds(mesh.regions[number - 1], element)) --number;
    file.write(std::array{number});
  };
  arrays.push_back({"CellData", "region", "Int32", 1, 4, write_last});
  for (const Region& region : mesh.regions) {
    const auto write_mark = [&region, holds](std::int64_t element, AtomicFile& file) {
      file.write(std::array{static_cast<std::uint8_t>(holds(region, element))});
    };
    arrays.push_back({"CellData", "region " + region.name, "UInt8", 1, 1, write_mark});
  }
}

}  // namespace

std::vector<DataArray> mesh_arrays(const Space& space) {
  const auto write_number = [&space](std::int64_t element, AtomicFile& file) {
    file.write(std::array{space.data().domain->shown(space.element_number(element))});
  };
  const auto write_shape = [&space](std::int64_t element, AtomicFile& file) {
    file.write(std::array{space.data().shapes[element]});
  };
  std::vector<DataArray> arrays{{"CellData", "element", "Int64", 1, 8, write_number},
                                {"CellData", "shape", "UInt8", 1, 1, write_shape}};
  for (const auto& label : space.label_counts()) add_label_arrays(space, label.first, arrays);
  add_region_arrays(space.mesh(), arrays);
  return arrays;
}

}  // namespace lockstep
