#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include <lockstep/agreement.hpp>
#include <lockstep/coop/float_mode.hpp>
#include <lockstep/error.hpp>
#include <lockstep/field_file.hpp>

#include "comm/collectives.hpp"
#include "comm/extremes.hpp"
#include "comm/failure.hpp"
#include "io/element_file.hpp"
#include "io/field/header.hpp"
#include "io/field/index.hpp"
#include "io/field/numbering.hpp"
#include "io/field/on_mesh.hpp"
#include "io/series.hpp"

namespace lockstep {

using namespace field;

namespace {

static_assert(std::endian::native == std::endian::little, "numbers are written as they are stored");

std::string code_for(const std::vector<std::string>& names) {
  const auto letter = [&](const char* name, const char* code) {
    return std::ranges::count(names, name) > 0 ? code : "";
  };
  const auto scalars =
      std::ranges::count_if(names, [](const std::string& name) { return name.starts_with('s'); });
  return fmt::format("X{}{}{}{}", letter("u", "U"), letter("p", "P"), letter("t", "T"),
                     scalars > 0 ? fmt::format("S{:02}", scalars) : "");
}

/// Collective. Whether a 2-D file would lose more of the fields than rounding.
bool varies_along_z(const Space& space, std::span<const OutputField> fields) {
  constexpr double noise = 1e-9;
  const int plane = (space.order() + 1) * (space.order() + 1);
  std::vector<double> values(space.points_per_element());
  double difference = 0;
  double size = 0;
  internal::together(space.ranks(), [&] {
    for (const OutputField& field : fields) {
      for (std::int64_t element = 0; element < space.element_count(); ++element) {
        field.element_values(element, values);
        for (int point = 0; point < std::ssize(values); ++point) {
          difference = std::max(difference, std::abs(values[point] - values[point % plane]));
          size = std::max(size, std::abs(values[point]));
        }
      }
    }
  });
  return internal::extremes_of(space.ranks(), {&difference, 1}).high >
         noise * internal::extremes_of(space.ranks(), {&size, 1}).high;
}

Header header_for(const Space& space, std::span<const OutputField> fields,
                  const FieldFileOptions& options) {
  if (!std::isfinite(options.time) || options.step < 0 || options.step > max_step) {
    throw InputError("a field file needs a finite time, and a step of at most nine digits");
  }
  for (const OutputField& field : fields) {
    if (field.components == 1) continue;
    throw InputError(
        fmt::format("a field file cannot hold '{}' with {} components; give each as a field of its "
                    "own, such as u, v and w, or write a .vtu file",
                    field.name, field.components));
  }
  std::vector<std::string> given(fields.size());
  std::ranges::transform(fields, given.begin(), &OutputField::name);
  Header header{.n = space.order() + 1,
                .dimension = options.whole_layer ? 3 : space.mesh().dimension,
                .elements = space.total_element_count(),
                .total_elements = space.total_element_count(),
                .time = options.time,
                .step = options.step,
                .code = code_for(given)};
  std::vector<std::string> stored;
  for (const Block& block : blocks_of(header)) {
    if (block.front() != "x") stored.insert(stored.end(), block.begin(), block.end());
  }
  if (!std::ranges::is_permutation(given, stored)) {
    throw InputError(
        fmt::format("a {}-D field file cannot hold {}: it takes all of {}, then p, t and s1 to s{} "
                    "without gaps",
                    header.dimension, fmt::join(given, ", "),
                    header.dimension == 2 ? "u, v" : "u, v, w", max_scalars));
  }
  return header;
}

/// One element's values of a block's fields, as the file has them.
class BlockValues {
 public:
  BlockValues(const Space& space, std::span<const OutputField> fields, Block block,
              std::size_t points)
      : space_(&space), fields_(fields), block_(std::move(block)), points_(points) {
    cubes_.fill(std::vector<double>(space.points_per_element()));
  }

  std::vector<std::span<const double>> of(std::int64_t element) {
    const Mesh& mesh = space_->mesh();
    if (block_.front() == "x") {
      element_points(mesh, element, space_->reference_points(), cubes_[0], cubes_[1], cubes_[2]);
    }
    std::vector<std::span<const double>> components;
    for (std::size_t k = 0; k < block_.size(); ++k) {
      const auto given = std::ranges::find(fields_, block_[k], &OutputField::name);
      if (given != fields_.end()) given->element_values(element, cubes_[k]);
      mirror_if_repaired(mesh, element, space_->order() + 1, cubes_[k]);
      components.push_back(std::span(cubes_[k]).first(points_));
    }
    return components;
  }

 private:
  const Space* space_;
  std::span<const OutputField> fields_;
  Block block_;
  std::size_t points_;
  std::array<std::vector<double>, 3> cubes_;
};

std::vector<FileSection> sections_for(const Header& header, const Space& space,
                                      std::span<const OutputField> fields,
                                      std::span<const std::int64_t> ids) {
  const auto write_id = [ids](std::int64_t element, AtomicFile& file) {
    file.write(std::array{static_cast<std::int32_t>(ids[element] + 1)});
  };
  std::vector<FileSection> sections{{encode(header), sizeof(std::int32_t), write_id}};
  std::vector<FileSection> trailer;
  for (const Block& block : blocks_of(header)) {
    BlockValues values(space, fields, block, header.points());
    const auto write_values = [values](std::int64_t element, AtomicFile& file) mutable {
      for (const auto component : values.of(element)) file.write(component);
    };
    const auto write_extremes = [values](std::int64_t element, AtomicFile& file) mutable {
      for (const auto component : values.of(element)) {
        const auto [low, high] = std::ranges::minmax(component);
        file.write(std::array{static_cast<float>(low), static_cast<float>(high)});
      }
    };
    sections.push_back({"", std::ssize(block) * header.points() * header.word, write_values});
    trailer.push_back({"", std::ssize(block) * 2 * std::int64_t{sizeof(float)}, write_extremes});
  }
  if (header.dimension == 3) sections.insert(sections.end(), trailer.begin(), trailer.end());
  return sections;
}

/// Collective. Returns a note if the index cannot list the step.
std::vector<std::string> add_to_index(const std::filesystem::path& path,
                                      const Communicator& ranks) {
  std::string note;
  internal::together(ranks, [&] {
    if (ranks.rank() != 0) return;
    const IndexUpdate update = index_with(path);
    note = update.note;
    if (!update.text.empty()) write_text_file(index_file_of(path), update.text);
  });
  internal::broadcast(ranks, note);
  if (note.empty()) return {};
  return {note};
}

}  // namespace

std::vector<std::string> write_field_file(const std::filesystem::path& path, const Space& space,
                                          std::span<const OutputField> fields,
                                          const FieldFileOptions& options) {
  const StrictFloatMode mode;
  Header header;
  internal::together(space.ranks(), [&] {
    if (!is_field_file_name(path)) {
      throw InputError(path.string() + ": the name of a field file must end as in .f00000");
    }
    header = header_for(space, fields, options);
    if (space.ranks().rank() == 0) internal::check_series_keeps_coordinates(path);
  });
  check_same(space.ranks(),
             {{"the list of fields", header.code}, {"the file's dimension", header.dimension}});
  // A velocity of u and v alone then gets w = 0.
  if (header.dimension == 2 && varies_along_z(space, fields)) header.dimension = 3;
  check_writable(index_file_of(path), space.ranks());
  const auto numbering = field::Numbering::of(space);
  write_element_file(path, {space.ranks(), space.total_element_count(), numbering.places},
                     sections_for(header, space, fields, numbering.ids));
  return add_to_index(path, space.ranks());
}

}  // namespace lockstep
