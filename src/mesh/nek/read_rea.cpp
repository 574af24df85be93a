// The mesh in Nek5000's .rea format; docs/mesh-formats.md has the layout.
#include <fmt/core.h>

#include <lockstep/error.hpp>

#include "mesh/nek/rea_lines.hpp"

namespace lockstep {
namespace {

using rea::mentions;

class ReaReader {
 public:
  ReaReader(const std::filesystem::path& path, FileLinks links)
      : file_(path), mesh_(file_, links) {}

  Mesh read() {
    read_header();
    read_elements();
    read_curves();
    read_boundary_blocks();
    Mesh mesh = mesh_.finish();
    if (is_axisymmetric_ && mesh.dimension == 2) {
      mesh.notes.emplace_back("the file sets IFAXIS, but 2-D meshes are solved as planar");
    }
    return mesh;
  }

 private:
  void read_header() {
    begin("parameters");
    while (!mentions(line_, "MESHDATA")) {
      if (mentions(line_, "TIFAXIS")) is_axisymmetric_ = true;
      if (advance()) continue;
      throw InputError(file_.name() +
                       ": no line says MESH DATA, so this is no .rea file, or it is cut short");
    }
    begin("mesh header");
    const std::vector<double> counts = rea::leading_numbers(next_line());
    if (counts.size() < 3) refuse_line("the element count, the dimension and the fluid's count");
    if (counts[0] < 0) {
      const auto re2 = std::filesystem::path(file_.name()).replace_extension(".re2");
      file_.fail(fmt::format("the file holds no mesh, as its element count is negative; give {}",
                             re2.string()));
    }
    const int elements = check_whole(file_, counts[0], 1, max_element_count, "element count");
    const int dimension = check_whole(file_, counts[1], 2, 3, "dimension");
    mesh_.set_header(elements, dimension,
                     check_whole(file_, counts[2], 0, elements, "count of fluid elements"));
  }

  /// The corners grow as they are read, since no count tells how long a text must be.
  void read_elements() {
    begin("elements");
    for (std::int64_t element = 0; element < mesh_.element_count(); ++element) {
      if (mentions(next_line(), "CURVE")) {
        file_.fail(fmt::format("the header claims {} elements, but there are {}",
                               mesh_.element_count(), element));
      }
      Corners& corners = mesh_.corners().emplace_back();
      for (int first = 0; first < 1 << mesh_.dimension(); first += 4) {
        for (int axis = 0; axis < mesh_.dimension(); ++axis) {
          const std::vector<double> row = read_row(element, axis);
          for (int k = 0; k < 4; ++k) {
            corners[corner_from_file[first + k]][axis] = check_coordinate(file_, row[k], element);
          }
        }
      }
    }
    mesh_.end_elements();
  }

  /// Some compilers break a list of four into two lines.
  std::vector<double> read_row(std::int64_t element, int axis) {
    std::vector<double> row;
    while (row.size() < 4) {
      const std::vector<double> numbers = rea::coordinates(next_line());
      if (numbers.empty() || row.size() + numbers.size() > 4) {
        refuse_line(fmt::format("{} values of {} for element {}",
                                row.empty() ? "four" : "the rest of four", "xyz"[axis],
                                element + 1));
      }
      row.insert(row.end(), numbers.begin(), numbers.end());
    }
    return row;
  }

  void read_curves() {
    if (!mentions(next_line(), "CURVE")) {
      refuse_line(fmt::format("CURVED SIDE DATA after element {}", mesh_.element_count()));
    }
    begin("curves");
    const std::vector<double> numbers = rea::leading_numbers(next_line());
    if (numbers.empty()) refuse_line("the number of curves");
    const int count = check_whole(file_, numbers[0], 0, 18 * max_element_count, "number of curves");
    for (int curve = 1; curve <= count; ++curve) {
      const auto record = rea::curve_record(next_line());
      if (!record) {
        refuse_line(fmt::format("curve {} of {}: an edge, an element, five values and a letter",
                                curve, count));
      }
      mesh_.add_curve(*record);
    }
    if (!mentions(next_line(), "BOUNDARY")) {
      refuse_line(fmt::format("BOUNDARY CONDITIONS after {} curves", count));
    }
  }

  /// Each field has a heading, which says NO if no block follows. The second is the temperature.
  void read_boundary_blocks() {
    begin("boundary conditions");
    if (!mentions(next_line(), "BOUNDARY")) refuse_line("FLUID BOUNDARY CONDITIONS");
    int blocks = 0;
    bool has_main = false;
    for (int field = 1; blocks < 2 && mentions(line_, "BOUNDARY"); ++field) {
      if (!mentions(line_, "NO")) {
        const bool is_main = mesh_.has_solids() ? field == 2 : blocks == 0;
        read_block(is_main ? BoundaryBlock::main : BoundaryBlock::other,
                   field == 2 ? mesh_.element_count() : mesh_.fluid_count());
        has_main = has_main || is_main;
        ++blocks;
      }
      if (advance() && rea::boundary_record(line_)) {
        refuse_line("a heading, as the block before it has a line for each face already");
      }
    }
    if (mesh_.has_solids() && !has_main) {
      file_.fail("the mesh has solid elements, but no THERMAL BOUNDARY CONDITIONS for them");
    }
  }

  void read_block(BoundaryBlock block, std::int64_t elements) {
    for (std::int32_t element = 1; element <= elements; ++element) {
      for (int face = 1; face <= 2 * mesh_.dimension(); ++face) {
        auto record = rea::boundary_record(next_line());
        if (!record) {
          refuse_line(
              fmt::format("the condition on face {} of element {}: a code, the element and "
                          "face, and five values",
                          face, element));
        }
        record->element = element;
        record->side = face;
        mesh_.add_boundary(block, *record);
      }
    }
  }

  void begin(std::string_view section) { file_.begin_section(section, 0, 1); }

  /// Moves to the next line that is not blank. False at the end of the file.
  bool advance() {
    while (file_.remaining() > 0) {
      line_ = file_.read_line();
      if (line_.find_first_not_of(" \t") != line_.npos) return true;
    }
    line_ = {};
    return false;
  }

  std::string_view next_line() {
    if (!advance()) file_.fail_cut_short();
    return line_;
  }

  [[noreturn]] void refuse_line(std::string_view wanted) {
    if (file_.remaining() == 0) file_.fail_cut_short();
    std::string found(line_.substr(line_.find_first_not_of(" \t"), 100));
    std::ranges::replace(found, '\t', ' ');
    file_.fail(fmt::format("expected {}, but found '{}'", wanted, printable(found)));
  }

  BinaryReader file_;
  Nek5000Mesh mesh_;
  std::string_view line_;
  bool is_axisymmetric_ = false;
};

}  // namespace

Mesh mesh_from_rea(const std::filesystem::path& path, FileLinks links) {
  return make_mesh(path.string(), [&] { return ReaReader(path, links).read(); });
}

}  // namespace lockstep
