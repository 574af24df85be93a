#include "io/field/names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <lockstep/error.hpp>
#include <lockstep/field_file.hpp>

#include "io/series.hpp"

namespace lockstep {

namespace fs = std::filesystem;

namespace {

bool ends_in_part_zero(const std::string& stem) { return stem.size() > 1 && stem.back() == '0'; }

std::string series_name(const fs::path& path) {
  std::string stem = path.stem().string();
  if (ends_in_part_zero(stem)) stem.pop_back();
  return stem;
}

std::string escape_percent(const std::string& text) {
  std::string escaped;
  for (const char letter : text) escaped.append(letter == '%' ? 2 : 1, letter);
  return escaped;
}

}  // namespace

fs::path field::find_part(const fs::path& path, const Header& header, int wanted) {
  const std::string stem = path.stem().string();
  fs::path expected;
  // Nek5000 pads the number to the digits of the count of parts; others use fewer.
  for (std::size_t width = std::to_string(header.parts).size(); width > 0; --width) {
    const std::string own = fmt::format("{:0{}}", header.part, width);
    const std::string other = fmt::format("{:0{}}", wanted, width);
    if (!stem.ends_with(own)) continue;
    fs::path folder = path.parent_path();
    if (folder.filename() == "A" + own) folder.replace_filename("A" + other);
    const fs::path candidate =
        folder / (stem.substr(0, stem.size() - own.size()) + other + path.extension().string());
    if (std::error_code ignored; fs::exists(candidate, ignored)) return candidate;
    if (expected.empty()) expected = candidate;
  }
  const std::string problem =
      expected.empty() ? fmt::format("its name does not end in its part's number, {}", header.part)
                       : fmt::format("{} is missing", expected.string());
  throw InputError(
      fmt::format("{}: this is one of {} parts, but {}; keep all parts together, under their names",
                  path.string(), header.parts, problem));
}

int field::step_of(const fs::path& path) { return std::stoi(path.extension().string().substr(2)); }

std::string field::template_of(const fs::path& path) {
  const std::string extension = path.extension().string();
  const std::string dot_f = extension.substr(0, 2);
  // Readers want to fill in the part and then the step. Where the name has no part, the step's
  // leading zero can stand for it.
  const std::string numbers = ends_in_part_zero(path.stem().string()) ? "%01d" + dot_f + "%05d"
                              : extension[2] == '0'                   ? dot_f + "%01d%04d"
                                                                      : dot_f + "%05d";
  return escape_percent(series_name(path)) + numbers;
}

std::vector<fs::path> field::earlier_steps(const fs::path& path) {
  std::vector<fs::path> steps;
  for (const fs::path& name : internal::steps_beside(path)) {
    if (step_of(name) < step_of(path)) steps.push_back(path.parent_path() / name);
  }
  std::ranges::reverse(steps);
  return steps;
}

bool is_field_file_name(const fs::path& path) {
  const std::string extension = path.extension().string();
  return extension.size() == 7 && (extension[1] == 'f' || extension[1] == 'F') &&
         extension.find_first_not_of("0123456789", 2) == std::string::npos;
}

fs::path index_file_of(const fs::path& path) {
  return path.parent_path() / (series_name(path) + ".nek5000");
}

}  // namespace lockstep
