// `lockstep plot`: a PNG file beside each table of a run, drawn by gnuplot.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <optional>
#include <span>

#include <fmt/format.h>

#include <lockstep/csv.hpp>

#include "app/commands.hpp"
#include "app/gnuplot.hpp"
#include "app/printing.hpp"
#include "request/run/folder_files.hpp"
#include "request/run/history.hpp"

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;
using Table = std::vector<CsvColumn>;

/// A cell that holds no number is NaN. A run that is under way may have a torn last row.
Table read_table(const fs::path& path) {
  std::ifstream file(path);
  std::string line;
  Table table;
  if (!std::getline(file, line)) return table;
  for (std::string name : split_row(line)) {
    if (name.starts_with('"')) name = name.substr(1, name.size() - 2);
    table.push_back({name, {}});
  }
  while (std::getline(file, line) && !file.eof()) {
    const std::vector<std::string> cells = split_row(line);
    for (std::size_t k = 0; k < table.size() && cells.size() == table.size(); ++k) {
      std::from_chars(cells[k].data(), cells[k].data() + cells[k].size(),
                      table[k].values.emplace_back(NAN));
    }
  }
  return table;
}

std::pair<double, double> ends_of(std::span<const double> values) {
  std::pair ends{HUGE_VAL, -HUGE_VAL};
  for (const double value : values) {
    if (std::isfinite(value)) ends = {std::min(ends.first, value), std::max(ends.second, value)};
  }
  return ends;
}

double range_of(std::span<const double> values) {
  const auto [low, high] = ends_of(values);
  return high - low;
}

/// What varies only by rounding is drawn flat.
std::optional<std::string> flat_limits(std::span<const double> values) {
  const auto [low, high] = ends_of(values);
  const double size = std::max(-low, high);
  if (high - low > 1e-7 * size) return std::nullopt;
  const double margin = size > 0 ? size / 100 : 1;
  return fmt::format("{}:{}", low - margin, high + margin);
}

/// The limits of a history without its start, if a spike there would make all the rest look flat.
std::optional<std::string> limits_after_spike(std::span<const double> values) {
  constexpr std::size_t rows_per_row_of_start = 20;
  constexpr double most_stretch = 5;
  const std::span<const double> rest = values.subspan(values.size() / rows_per_row_of_start);
  const auto [low, high] = ends_of(rest);
  if (flat_limits(rest) || range_of(values) <= most_stretch * (high - low)) return std::nullopt;
  const double margin = (high - low) / 20;
  return fmt::format("{}:{}", low - margin, high + margin);
}

bool is_history(const Table& table) {
  return table[0].name == "step" && table.back().name == "digest";
}

/// Leaves first the column against which the others are drawn.
void choose_columns(Table& table) {
  if (is_history(table)) {
    table = Table(table.begin() + 1, table.end() - 1);
    // The start has no step, and so no CFL number, iterations or force.
    for (CsvColumn& column : table) {
      const bool is_of_step = column.name == "dt" || column.name == "cfl" ||
                              column.name == "bulk_force" || column.name.ends_with("_iterations");
      if (is_of_step && table[0].values[0] == 0) column.values[0] = NAN;
    }
  } else if (table.size() == 4 && table[0].name == "x" && table[2].name == "z") {
    const auto length = [](const CsvColumn& column) { return range_of(column.values); };
    table = {*std::ranges::max_element(table.begin(), table.begin() + 3, {}, length), table[3]};
  }
  const auto is_blank = [](const CsvColumn& column) {
    return std::ranges::none_of(column.values, [](double value) { return std::isfinite(value); });
  };
  table.erase(std::remove_if(table.begin() + 1, table.end(), is_blank), table.end());
}

std::string script_for(const Table& table, bool is_in_time) {
  const int panels = static_cast<int>(table.size()) - 1;
  const int across = std::min(panels, panels == 4 ? 2 : 3);
  const int down = (panels + across - 1) / across;
  std::string script = "$table << END\n";
  for (std::size_t row = 0; row < table[0].values.size(); ++row) {
    for (const CsvColumn& column : table) script += fmt::format("{} ", column.values[row]);
    script += '\n';
  }
  script += fmt::format(
      "END\nset terminal pngcairo noenhanced size {},{} font 'DejaVu Sans,10'\n"
      "set grid\nunset key\nset lmargin 13\nset offsets 0, 0, graph 0.05, graph 0.05\n"
      "set autoscale xfix\nset format '%.8g'\nset xlabel {}\nset multiplot layout {},{}\n",
      across == 1 ? 720 : 480 * across, panels == 1 ? 480 : 300 * down, gnuplot_text(table[0].name),
      down, across);
  for (int panel = 1; panel <= panels; ++panel) {
    const CsvColumn& column = table[panel];
    const auto cut = is_in_time ? limits_after_spike(column.values) : std::nullopt;
    script += fmt::format(
        "set title {}\nset yrange [{}]\nplot $table using 1:{} with {} lw 1.5 lc '#28559b'\n",
        gnuplot_text(column.name + (cut ? " (its start is off the scale)" : "")),
        cut ? *cut : flat_limits(column.values).value_or("*:*"), panel + 1,
        table[0].values.size() < 40 ? "linespoints pt 7 ps 0.5" : "lines");
  }
  return script + "unset multiplot\n";
}

}  // namespace

ExitStatus run_plot(const std::string& folder) {
  const std::vector<fs::path> paths = FolderFiles(folder).tables();
  if (paths.empty()) {
    throw InputError(fmt::format("{} has no {}; name the folder that `lockstep run` wrote", folder,
                                 History::file_name));
  }
  for (fs::path path : paths) {
    Table table = read_table(path);
    const bool has_rows = table.size() > 1 && table[0].values.size() > 1;
    const bool is_in_time = has_rows && is_history(table);
    if (has_rows) choose_columns(table);
    if (!has_rows || table.size() < 2) {
      say(fmt::format("note: {} has too few rows to plot", path.string()));
      continue;
    }
    write_text_file(path.replace_extension(".png"), run_gnuplot(script_for(table, is_in_time)));
    fmt::print("{}\n", path.string());
  }
  return ExitStatus::done;
}

}  // namespace lockstep::cli
