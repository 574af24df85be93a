// Nek5000's .re2 format; docs/mesh-formats.md has the layout.
#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <limits>
#include <locale>
#include <sstream>

#include <lockstep/error.hpp>

#include "mesh/nek/nek5000_mesh.hpp"
#include "mesh/refuse.hpp"

namespace lockstep {
namespace {

constexpr int header_text_bytes = 80;
constexpr int record_words = 8;

class Re2Reader {
 public:
  Re2Reader(const std::filesystem::path& path, FileLinks links, const MeshPart& part)
      : file_(path), mesh_(file_, links, part.share) {
    if (part.share) file_.keep_to(part.records);
  }

  Mesh read() {
    read_sections();
    return mesh_.finish();
  }

  void scan(MeshScan& found) {
    scan_ = &found;
    file_.keep_to_run(found.run, found.runs);
    read_sections();
    found.total = mesh_.element_count();
    found.elements.dimension = mesh_.dimension();
    found.elements.corners = std::move(mesh_.corners());
  }

 private:
  void read_sections() {
    read_header();
    read_elements();
    begin_records("curves");
    read_records(false, [&](const SideRecord& curve) { mesh_.add_curve(curve); });
    read_boundary_blocks();
  }

  void read_header() {
    file_.begin_section("header", 1, header_text_bytes + 4);
    const std::string text = file_.read_text(header_text_bytes);
    if (!text.starts_with("#v00") || text[4] < '1' || text[4] > '4') {
      file_.fail("this is not a .re2 file of version 1 to 4, which starts with #v001 to #v004");
    }
    version_ = text[4] - '0';
    word_bytes_ = version_ == 1 ? 4 : 8;

    std::istringstream fields(text.substr(5));
    fields.imbue(std::locale::classic());
    std::int64_t elements = 0;
    std::int64_t dimension = 0;
    std::int64_t fluid_elements = 0;
    fields >> elements >> dimension >> fluid_elements;
    if (version_ == 4) fields >> stated_blocks_;
    if (!fields) file_.fail("the element counts and the dimension are not numbers");
    mesh_.set_header(elements, dimension, fluid_elements);

    constexpr std::uint32_t mark = std::bit_cast<std::uint32_t>(6.54321F);
    const auto found = file_.read<std::uint32_t>();
    file_.set_swapped(found != mark);
    if (found != mark && found != __builtin_bswap32(mark)) {
      file_.fail("the byte-order mark is not 6.54321");
    }
  }

  void read_elements() {
    const int dimension = mesh_.dimension();
    const std::int64_t count = mesh_.element_count();
    const auto corners = std::span(corner_from_file).first(1 << dimension);
    file_.begin_section("elements", count, (1 + (dimension << dimension)) * word_bytes_);
    if (scan_ == nullptr && !mesh_.unfinished().share)
      check_fits_one_process(mesh_.unfinished(), count);
    mesh_.corners().reserve(file_.records_to_visit());
    file_.for_each_record([&](std::int64_t number) {
      if (scan_ != nullptr) scan_->add(file_.record(), number + 1);
      file_.skip(word_bytes_);  // The group number.
      Corners& element = mesh_.corners().emplace_back();
      for (int axis = 0; axis < dimension; ++axis) {
        for (const int corner : corners) {
          element[corner][axis] = check_coordinate(file_, read_real(), number);
        }
      }
    });
    mesh_.end_elements();
  }

  /// There is a block for each field. The first covers the fluid only, the second all elements.
  void read_boundary_blocks() {
    const int wanted = mesh_.has_solids() ? 2 : 1;
    const int certain =
        version_ == 4 ? check_whole(file_, std::abs(stated_blocks_ * 1.0), 0, 999, "block count")
                      : wanted;
    for (int block = 1; block <= certain || version_ < 4; ++block) {
      const std::string section = fmt::format("boundary block {}", block);
      const std::int64_t left =
          block <= certain ? begin_records(section) : begin_uncounted(section);
      if (block > certain && left == 0) return;
      if (block == std::min(wanted, certain)) {
        read_records(
            true, [&](const SideRecord& side) { mesh_.add_boundary(BoundaryBlock::main, side); });
      } else if (block <= 2) {
        read_other_block();
      } else {
        file_.skip(left * record_words * word_bytes_);
      }
    }
  }

  /// The mesh is whole without this block, which before version 4 may even be stale bytes.
  void read_other_block() {
    bool is_dropped = false;
    read_records(true, [&](const SideRecord& side) {
      try {
        if (!is_dropped) mesh_.add_boundary(BoundaryBlock::other, side);
      } catch (const InputError& error) {
        mesh_.drop_other_block(error.what());
        is_dropped = true;
      }
    });
  }

  /// Of boundary conditions or of curves. A scan only notes whom they concern, until one is
  /// damaged.
  void read_records(bool of_boundary, const std::function<void(const SideRecord&)>& take) {
    // Single precision cannot hold every element number of a large mesh.
    const bool starts_with_integer =
        of_boundary && version_ == 1 && mesh_.element_count() >= 1'000'000;
    bool is_damaged = false;
    file_.for_each_record([&](std::int64_t /*index*/) {
      if (is_damaged) return;
      if (scan_ != nullptr) scan_->add(file_.record(), {});
      const SideRecord record = read_record(of_boundary ? 3 : 1, starts_with_integer);
      if (scan_ == nullptr) return take(record);
      try {
        if (of_boundary) mesh_.list_faces(record, scan_->faces);
        scan_->records.back().id = mesh_.id_in(record);
      } catch (const InputError&) {
        is_damaged = true;
      }
    });
  }

  SideRecord read_record(int code_length, bool starts_with_integer) {
    SideRecord record{.element = read_integer(), .side = read_integer()};
    record.values[0] = starts_with_integer ? read_integer() : read_real();
    for (double& value : std::span(record.values).subspan(1)) value = read_real();
    record.code = printable(file_.read_text(word_bytes_).substr(0, code_length));
    return record;
  }

  std::int64_t begin_records(const std::string& section) {
    file_.begin_section("size of the " + section, 1, word_bytes_);
    const int count =
        check_whole(file_, read_integer(), 0, std::numeric_limits<int>::max(), "count");
    file_.begin_section(section, count, record_words * word_bytes_);
    return count;
  }

  /// For a block that may or may not follow; 0 if it does not. One that breaks off is refused.
  std::int64_t begin_uncounted(const std::string& section) {
    if (file_.remaining() < word_bytes_) return 0;
    const double count = read_integer();
    if (!(count >= 1 && count <= 6.0 * mesh_.element_count() && count == std::floor(count)))
      return 0;
    file_.begin_section(section, static_cast<std::int64_t>(count), record_words * word_bytes_);
    return static_cast<std::int64_t>(count);
  }

  double read_real() { return version_ == 1 ? file_.read<float>() : file_.read<double>(); }
  double read_integer() {
    return version_ == 1 ? file_.read<std::int32_t>() : file_.read<double>();
  }

  BinaryReader file_;
  Nek5000Mesh mesh_;
  MeshScan* scan_ = nullptr;
  int version_ = 0;
  int word_bytes_ = 0;
  int stated_blocks_ = 0;
};

}  // namespace

Mesh mesh_from_re2(const std::filesystem::path& path, FileLinks links, const MeshPart& part) {
  return make_mesh(path.string(), [&] { return Re2Reader(path, links, part).read(); });
}

void scan_re2(const std::filesystem::path& path, MeshScan& scan) {
  Re2Reader(path, FileLinks::dropped, {}).scan(scan);
}

}  // namespace lockstep
