// Neko's .nmsh format; docs/mesh-formats.md has the layout.
#include <fmt/core.h>

#include "mesh/id_table.hpp"
#include "mesh/matching/touching_faces.hpp"
#include "mesh/nek/nmsh_layout.hpp"
#include "mesh/nek/records.hpp"
#include "mesh/refuse.hpp"

namespace lockstep {
namespace {

using namespace nmsh;

/// Older files mark a face by its condition, not by a number. Null for other types.
const char* old_zone_name(int type) {
  switch (type) {
    case 1:
      return "wall";
    case 2:
      return "inlet";
    case 3:
      return "outlet";
    case 4:
      return "symmetry";
    case 6:
      return "normal_outflow";
    default:
      return nullptr;
  }
}

struct Header {
  std::uint32_t elements;
  std::uint32_t dimension;
};

/// There is no byte-order mark, but the dimension serves as one.
Header read_header(BinaryReader& file) {
  file.begin_section("header", 1, 8);
  const Header header{file.read<std::uint32_t>(), file.read<std::uint32_t>()};
  if (__builtin_bswap32(header.dimension) > 3) return header;
  file.set_swapped(true);
  return {__builtin_bswap32(header.elements), __builtin_bswap32(header.dimension)};
}

class NmshReader {
 public:
  NmshReader(const std::filesystem::path& path, const MeshPart& part) : file_(path) {
    mesh_.name = path.string();
    mesh_.share = part.share;
    if (part.share) file_.keep_to(part.records);
  }

  /// Bytes after the curves are what is left of an older, longer file.
  Mesh read(FileLinks links) {
    const std::int64_t count = begin_elements();
    if (!mesh_.share) check_fits_one_process(mesh_, count);
    element_ids_ = IdTable(file_.records_to_visit());
    file_.for_each_record([&](std::int64_t number) {
      const int id = read_integer();
      if (element_ids_.insert(id) != mesh_.element_count()) {
        file_.fail(fmt::format("two elements have the id {}", id));
      }
      read_element(id, number);
    });
    end_elements();
    begin_records("zones", zone_bytes);
    file_.for_each_record([&](std::int64_t /*index*/) { read_zone(); });
    begin_records("curves", curve_bytes);
    file_.for_each_record([&](std::int64_t /*index*/) { read_curve(); });
    records_.finish(links);
    note_thin_walls(mesh_, find_touching_faces(mesh_, outer_faces(mesh_)));
    return std::move(mesh_);
  }

  void scan(MeshScan& found) {
    const auto note_record = [&] {
      found.add(file_.record(), {});
      return *(found.records.back().id = read_integer());
    };
    const auto note_face = [&](std::int64_t id, int face) {
      if (face >= 1 && face <= 6) found.faces.push_back({id, face - 1});
    };
    file_.keep_to_run(found.run, found.runs);
    found.total = begin_elements();
    found.has_ids = true;
    file_.for_each_record([&](std::int64_t number) { read_element(note_record(), number); });
    begin_records("zones", zone_bytes);
    file_.for_each_record([&](std::int64_t /*index*/) {
      const std::int64_t id = note_record();
      note_face(id, read_integer());
      const int partner = read_integer();
      const int partner_face = read_integer();
      file_.skip(sizeof(QuadIds));
      if (read_integer() == periodic_zone) note_face(partner, partner_face);
    });
    begin_records("curves", curve_bytes);
    file_.for_each_record([&](std::int64_t /*index*/) { note_record(); });

    const auto file_ids = std::exchange(mesh_.vertices, {});
    if (mesh_.dimension == 2) make_layer(mesh_);
    mesh_.vertices = file_ids;
    found.elements = std::move(mesh_);
  }

 private:
  std::int64_t begin_elements() {
    const Header header = read_header(file_);
    check_mesh_header(file_, header.elements, header.dimension);
    mesh_.dimension = static_cast<int>(header.dimension);
    file_.begin_section("elements", header.elements, element_bytes(mesh_.dimension));
    mesh_.corners.reserve(std::min(file_.records_to_visit(), max_element_count));
    mesh_.vertices.reserve(mesh_.corners.capacity());
    return header.elements;
  }

  void read_element(std::int64_t id, std::int64_t number) {
    mesh_.element_tags.push_back(id);
    Corners& corners = mesh_.corners.emplace_back();
    std::array<std::int32_t, 8>& vertices = mesh_.vertices.emplace_back();
    for (const int corner : std::span(corner_from_file).first(1 << mesh_.dimension)) {
      vertices[corner] = read_integer();
      for (double& coordinate : corners[corner]) {
        coordinate = check_coordinate(file_, file_.read<double>(), number);
      }
    }
  }

  void end_elements() {
    std::vector<std::int32_t> displaced;
    for (std::int32_t element = 0; element < mesh_.element_count(); ++element) {
      if (mesh_.element_tags[element] != number_in_whole(mesh_, element) + 1)
        displaced.push_back(element);
    }
    mesh_.tags_are_ids = tally(mesh_, displaced).count > 0;
    if (!mesh_.tags_are_ids) mesh_.element_tags = std::vector<std::int64_t>();
    // A loop of its own lets the table's scattered reads overlap.
    IdTable vertex_ids(8 * mesh_.element_count());
    for (auto& ids : mesh_.vertices) {
      for (std::int32_t& id : std::span(ids).first(1 << mesh_.dimension))
        id = vertex_ids.insert(id);
    }
    if (mesh_.dimension == 2) make_layer(mesh_);
  }

  /// A quadrilateral's side has two ids, which serve for the layer's top as well.
  QuadIds read_merged_ids(int face) {
    const QuadIds listed{read_integer(), read_integer(), read_integer(), read_integer()};
    if (mesh_.dimension == 2) return {listed[0], listed[1], ~listed[0], ~listed[1]};
    QuadIds ids{};
    for (int k = 0; k < 4; ++k) ids[merged_id_places(face)[k]] = listed[k];
    return ids;
  }

  /// Fields that a type does not use hold leftover memory, so they must not be checked.
  void read_zone() {
    const std::int32_t element = to_element(read_integer());
    const ElementFace face{element, to_face(read_integer())};
    const int partner = read_integer();
    const int partner_face_or_label = read_integer();
    const QuadIds merged_ids = read_merged_ids(face.face);
    const int type = read_integer();

    if (type == periodic_zone) {
      records_.add_periodic(face, {to_element(partner), to_face(partner_face_or_label)},
                            merged_ids);
    } else if (type == labelled_zone) {
      records_.add_label(face, std::to_string(partner_face_or_label));
    } else if (const char* name = old_zone_name(type)) {
      records_.add_label(face, name);
    } else {
      file_.fail(fmt::format("element {} has a zone of the unknown type {}",
                             shown_number(mesh_, element), type));
    }
  }

  void read_curve() {
    const std::int32_t element = to_element(read_integer());
    std::array<Point, 12> values{};
    for (Point& edge_values : values) {
      for (double& value : edge_values) value = file_.read<double>();
      file_.skip(16);
    }
    for (int edge = 1; edge <= 12; ++edge) {
      const int type = read_integer();
      if (mesh_.dimension == 2 && edge > 4) continue;
      if (type == midside_edge) {
        records_.add_midside(element, edge, values[edge - 1]);
      } else if (type == arc_edge) {
        records_.add_arc(element, edge, values[edge - 1][0]);
      } else if (type != straight_edge) {
        file_.fail(fmt::format(
            "element {} has a curve of type {}, and only arcs (3) and midside points (4) are "
            "supported",
            shown_number(mesh_, element), type));
      }
    }
  }

  void begin_records(const std::string& section, int record_bytes) {
    file_.begin_section("size of the " + section, 1, 4);
    const int count = read_integer();
    if (count < 0) file_.fail(fmt::format("the count is {}", count));
    file_.begin_section(section, count, record_bytes);
  }

  std::int32_t read_integer() { return file_.read<std::int32_t>(); }

  std::int32_t to_element(std::int32_t id) {
    const std::int32_t element = element_ids_.find(id);
    if (element == IdTable::absent) file_.fail(fmt::format("no element has the id {}", id));
    return element;
  }

  int to_face(int number) const {
    const int last = 2 * mesh_.dimension;
    if (number < 1 || number > last) {
      file_.fail(fmt::format("the face is {}, not 1 to {}", number, last));
    }
    return number - 1;
  }

  BinaryReader file_;
  Mesh mesh_;
  NekRecords records_{mesh_, file_};
  IdTable element_ids_;
};

}  // namespace

bool nmsh::is_plausible(BinaryReader& file) {
  if (file.remaining() < 8) return false;
  const Header header = read_header(file);
  if ((header.dimension != 2 && header.dimension != 3) || header.elements == 0) return false;
  const std::int64_t bytes =
      std::int64_t{header.elements} * element_bytes(static_cast<int>(header.dimension));
  if (bytes + 8 > file.remaining()) return false;
  file.skip(bytes);
  return std::int64_t{file.read<std::uint32_t>()} * zone_bytes + 4 <= file.remaining();
}

Mesh mesh_from_nmsh(const std::filesystem::path& path, FileLinks links, const MeshPart& part) {
  return make_mesh(path.string(), [&] { return NmshReader(path, part).read(links); });
}

void scan_nmsh(const std::filesystem::path& path, MeshScan& scan) {
  NmshReader(path, {}).scan(scan);
}

}  // namespace lockstep
