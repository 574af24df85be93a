// Neko's .nmsh format; docs/meshes.md has the layout.
#include <fmt/core.h>

#include <unordered_map>

#include <lockstep/coop/float_mode.hpp>
#include <lockstep/mesh/load.hpp>

#include "mesh/nek_records.hpp"

namespace lockstep {
namespace {

constexpr int element_bytes = 228;
constexpr int zone_bytes = 36;
constexpr int curve_bytes = 532;

constexpr int periodic_zone = 5;
constexpr int labelled_zone = 7;
constexpr int straight_edge = 0;
constexpr int arc_edge = 3;
constexpr int midside_edge = 4;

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

/// Numbers a file's ids from 0 in order of appearance. Ids up to `dense_limit`, which is all of
/// them in ordinary files, need no hashing.
class IdTable {
 public:
  static constexpr std::int32_t absent = -1;

  explicit IdTable(std::int64_t dense_limit = 0) : dense_(dense_limit + 1, absent) {}

  std::int32_t find(std::int32_t id) { return slot(id); }

  std::int32_t insert(std::int32_t id) {
    std::int32_t& index = slot(id);
    if (index == absent) index = count_++;
    return index;
  }

 private:
  std::int32_t& slot(std::int32_t id) {
    if (id >= 0 && id < std::ssize(dense_)) return dense_[id];
    return sparse_.try_emplace(id, absent).first->second;
  }

  std::vector<std::int32_t> dense_;
  std::unordered_map<std::int32_t, std::int32_t> sparse_;
  std::int32_t count_ = 0;
};

class NmshReader {
 public:
  explicit NmshReader(const std::filesystem::path& path) : file_(path) {
    mesh_.name = path.string();
  }

  /// Bytes after the curves are what is left of an older, longer file.
  Mesh read() {
    read_elements(read_header());
    for (int left = begin_records("zones", zone_bytes); left > 0; --left) read_zone();
    for (int left = begin_records("curves", curve_bytes); left > 0; --left) read_curve();
    records_.finish();
    return std::move(mesh_);
  }

 private:
  int read_header() {
    file_.begin_section("header", 1, 8);
    std::uint32_t elements = read_integer();
    std::uint32_t dimension = read_integer();
    // There is no byte-order mark, but the dimension serves as one.
    if (__builtin_bswap32(dimension) <= 3) {
      file_.set_swapped(true);
      elements = __builtin_bswap32(elements);
      dimension = __builtin_bswap32(dimension);
    }
    check_mesh_header(file_, elements, dimension);
    return static_cast<int>(elements);
  }

  void read_elements(int count) {
    file_.begin_section("elements", count, element_bytes);
    mesh_.corners.resize(count);
    mesh_.vertices.resize(count);
    element_ids_ = IdTable(count);
    IdTable vertex_ids(8 * std::int64_t{count});
    for (int element = 0; element < count; ++element) {
      const int id = read_integer();
      if (element_ids_.insert(id) != element) {
        file_.fail(fmt::format("two elements have the id {}", id));
      }
      for (const int corner : corner_from_file) {
        mesh_.vertices[element][corner] = vertex_ids.insert(read_integer());
        for (double& coordinate : mesh_.corners[element][corner]) {
          coordinate = check_coordinate(file_, file_.read<double>(), element);
        }
      }
    }
  }

  /// Fields that a type does not use hold leftover memory, so they must not be checked.
  void read_zone() {
    const std::int32_t element = to_element(read_integer());
    const ElementFace face{element, to_face(read_integer())};
    const int partner = read_integer();
    const int partner_face_or_label = read_integer();
    file_.skip(16);  // Merged vertex ids, which are ambiguous where a mesh is thin.
    const int type = read_integer();

    if (type == periodic_zone) {
      records_.add_periodic(face, {to_element(partner), to_face(partner_face_or_label)});
    } else if (type == labelled_zone) {
      records_.add_label(face, std::to_string(partner_face_or_label));
    } else if (const char* name = old_zone_name(type)) {
      records_.add_label(face, name);
    } else {
      file_.fail(fmt::format("element {} has a zone of the unknown type {}", element + 1, type));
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
      if (type == midside_edge) {
        records_.add_midside(element, edge, values[edge - 1]);
      } else if (type == arc_edge) {
        records_.add_arc(element, edge, values[edge - 1][0]);
      } else if (type != straight_edge) {
        file_.fail(fmt::format(
            "element {} has a curve of type {}, and only arcs (3) and midside points (4) are "
            "supported",
            element + 1, type));
      }
    }
  }

  int begin_records(const std::string& section, int record_bytes) {
    file_.begin_section("size of the " + section, 1, 4);
    const int count = read_integer();
    if (count < 0) file_.fail(fmt::format("the count is {}", count));
    file_.begin_section(section, count, record_bytes);
    return count;
  }

  std::int32_t read_integer() { return file_.read<std::int32_t>(); }

  std::int32_t to_element(std::int32_t id) {
    const std::int32_t element = element_ids_.find(id);
    if (element == IdTable::absent) file_.fail(fmt::format("no element has the id {}", id));
    return element;
  }

  int to_face(int number) const {
    if (number < 1 || number > 6) file_.fail(fmt::format("the face is {}, not 1 to 6", number));
    return number - 1;
  }

  BinaryReader file_;
  Mesh mesh_;
  NekRecords records_{mesh_, file_};
  IdTable element_ids_;
};

}  // namespace

Mesh read_nmsh(const std::filesystem::path& path) {
  const StrictFloatMode mode;
  return NmshReader(path).read();
}

}  // namespace lockstep
