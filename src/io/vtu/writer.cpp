#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <vector>

#include <lockstep/agreement.hpp>
#include <lockstep/coop/float_mode.hpp>
#include <lockstep/error.hpp>
#include <lockstep/mesh/geometry.hpp>
#include <lockstep/vtu.hpp>

#include "io/element_file.hpp"
#include "io/vtu/arrays.hpp"
#include "io/vtu/cell.hpp"
#include "io/vtu/xml_text.hpp"

namespace lockstep {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are written as they are stored");

constexpr std::uint8_t vtk_lagrange_hexahedron = 72;
constexpr int max_components = 1024;

DataArray points_array(const Mesh& mesh, const LagrangeCell& cell) {
  const std::size_t count = cell.point_count();
  auto write = [&mesh, &cell, x = std::vector<double>(count), y = std::vector<double>(count),
                z = std::vector<double>(count), points = std::vector<Point>(count)](
                   std::int64_t element, AtomicFile& file) mutable {
    element_points(mesh, element, cell.even_nodes(), x, y, z);
    for (std::size_t p = 0; p < points.size(); ++p) points[p] = {x[p], y[p], z[p]};
    file.write(points);
  };
  return {"Points",        "Points", "Float64", 3, static_cast<std::int64_t>(count * sizeof(Point)),
          std::move(write)};
}

/// Every cell has its own points, so the file needs no global numbering.
template <class Index>
void add_cell_arrays(const LagrangeCell& cell, std::span<const std::int64_t> places,
                     std::vector<DataArray>& arrays) {
  const std::string type = fmt::format("Int{}", 8 * sizeof(Index));
  const std::int64_t count = cell.point_count();
  auto write_connectivity = [count, places, order = cell.vtk_order(),
                             ids = std::vector<Index>(count)](std::int64_t element,
                                                              AtomicFile& file) mutable {
    for (int p = 0; p < count; ++p) ids[p] = static_cast<Index>(places[element] * count + order[p]);
    file.write(ids);
  };
  const auto write_offset = [count, places](std::int64_t element, AtomicFile& file) {
    file.write(std::array{static_cast<Index>((places[element] + 1) * count)});
  };
  const auto write_type = [](std::int64_t, AtomicFile& file) {
    file.write(std::array{vtk_lagrange_hexahedron});
  };
  arrays.push_back(
      {"Cells", "connectivity", type, 1, count * std::int64_t{sizeof(Index)}, write_connectivity});
  arrays.push_back({"Cells", "offsets", type, 1, sizeof(Index), write_offset});
  arrays.push_back({"Cells", "types", "UInt8", 1, 1, write_type});
}

/// VTK wants the components of each point together.
void add_field_arrays(const OutputField& field, LagrangeCell& cell,
                      std::vector<DataArray>& arrays) {
  const int count = cell.point_count();
  const int components = field.components;
  if (components < 1 || components > max_components) {
    throw InputError(fmt::format("write_vtu: the field '{}' has {} components; give 1 to {}",
                                 field.name, components, max_components));
  }
  const std::vector<double> room(count * components);
  auto write_resampled = [&field, &cell, count, values = room, tuples = room,
                          one = std::vector<double>()](std::int64_t element,
                                                       AtomicFile& file) mutable {
    field.element_values(element, values);
    for (int k = 0; k < field.components; ++k) {
      one.assign(values.begin() + k * count, values.begin() + (k + 1) * count);
      cell.resample(one);
      for (int p = 0; p < count; ++p) tuples[p * field.components + k] = one[p];
    }
    file.write(tuples);
  };
  auto write_given = [&field, values = room](std::int64_t element, AtomicFile& file) mutable {
    field.element_values(element, values);
    file.write(values);
  };
  const std::int64_t bytes = room.size() * sizeof(double);
  arrays.push_back({"PointData", field.name, "Float64", components, bytes, write_resampled});
  arrays.push_back(
      {"CellData", field.name + "_gll", "Float64", count * components, bytes, write_given});
}

/// Viewers start with the first scalar and the first vector.
std::string shown_first(const std::vector<DataArray>& arrays) {
  std::string attributes;
  for (const auto& kind : {std::pair("Scalars", 1), std::pair("Vectors", 3)}) {
    const auto first = std::ranges::find_if(arrays, [&](const DataArray& array) {
      return array.section == "PointData" && array.components == kind.second;
    });
    if (first == arrays.end()) continue;
    attributes += fmt::format(R"( {}="{}")", kind.first, escape_xml(first->name));
  }
  return attributes;
}

/// The XML up to the first byte of the arrays, which follow in order, each behind its length.
std::string xml_header(const std::vector<DataArray>& arrays, std::int64_t cells,
                       std::int64_t points) {
  std::string xml = fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="UnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<UnstructuredGrid>
<Piece NumberOfPoints="{}" NumberOfCells="{}">
)",
                                points, cells);
  for (const std::string_view section : {"Points", "Cells", "PointData", "CellData"}) {
    std::string entries;
    std::uint64_t offset = 0;
    for (const DataArray& array : arrays) {
      if (array.section == section) {
        entries += fmt::format(
            R"(<DataArray type="{}" Name="{}" NumberOfComponents="{}" format="appended" offset="{}"/>)",
            array.type, escape_xml(array.name), array.components, offset);
        entries += '\n';
      }
      offset += sizeof(std::uint64_t) + cells * array.element_bytes;
    }
    xml += fmt::format("<{0}{1}>\n{2}</{0}>\n", section,
                       section == "PointData" ? shown_first(arrays) : "", entries);
  }
  return xml + "</Piece>\n</UnstructuredGrid>\n<AppendedData encoding=\"raw\">\n_";
}

void write_cells(const std::filesystem::path& path, const Mesh& mesh, const ElementPlaces& elements,
                 std::span<const double> nodes, std::span<const OutputField> fields,
                 const std::vector<DataArray>& more = {}) {
  const StrictFloatMode mode;
  if (nodes.size() < 2 || std::ranges::adjacent_find(nodes, std::greater_equal{}) != nodes.end()) {
    throw InputError("write_vtu: at least two nodes are needed, in ascending order");
  }
  LagrangeCell cell(nodes);
  const std::int64_t cells = elements.total;
  const std::int64_t points = cells * cell.point_count();

  std::vector<DataArray> arrays{points_array(mesh, cell)};
  if (points <= std::numeric_limits<std::int32_t>::max()) {
    add_cell_arrays<std::int32_t>(cell, elements.places, arrays);
  } else {
    add_cell_arrays<std::int64_t>(cell, elements.places, arrays);
  }
  for (const OutputField& field : fields) add_field_arrays(field, cell, arrays);
  arrays.insert(arrays.end(), more.begin(), more.end());

  std::vector<FileSection> sections{{xml_header(arrays, cells, points)}};
  for (const DataArray& array : arrays) {
    const auto length = std::bit_cast<std::array<char, 8>>(cells * array.element_bytes);
    sections.push_back({{length.begin(), length.end()}, array.element_bytes, array.write_element});
  }
  sections.push_back({"\n</AppendedData>\n</VTKFile>\n"});
  write_element_file(path, elements, sections);
}

}  // namespace

void write_vtu(const std::filesystem::path& path, const Mesh& mesh, std::span<const double> nodes,
               std::span<const OutputField> fields) {
  write_cells(path, mesh, ElementPlaces::of(mesh), nodes, fields);
}

void write_vtu(const std::filesystem::path& path, const Space& space,
               std::span<const OutputField> fields) {
  std::string names;
  for (const OutputField& field : fields) {
    names += (names.empty() ? "" : ", ") + field.name;
    if (field.components != 1) names += fmt::format(" of {} components", field.components);
  }
  check_same(space.ranks(), {{"the list of fields", names}});
  write_cells(path, space.mesh(), ElementPlaces::of(space), space.reference_points(), fields);
}

void write_mesh_vtu(const std::filesystem::path& path, const Space& space) {
  write_cells(path, space.mesh(), ElementPlaces::of(space), space.reference_points(), {},
              mesh_arrays(space));
}

}  // namespace lockstep
