#include <lockstep/group/grid.hpp>

#include <algorithm>
#include <utility>

#include <lockstep/group/refusals.hpp>

#include "group/layout_check.hpp"

namespace lockstep::group {
namespace {

std::vector<int> live_lines(int count, const std::vector<int>& disabled, const std::string& name) {
  constexpr int most_lines = 1 << 15;  // So that a live index fits an int.
  if (count < 1 || count > most_lines) {
    throw InputError("a grid has 1 to 32768 " + name + "s, not " + std::to_string(count));
  }
  const auto absent =
      std::ranges::find_if(disabled, [count](int line) { return line < 0 || line >= count; });
  if (absent != disabled.end()) {
    throw InputError("cannot disable " + name + " " + std::to_string(*absent) + " of " +
                     std::to_string(count));
  }
  std::vector<int> live;
  for (int line = 0; line < count; ++line) {
    if (std::ranges::find(disabled, line) == disabled.end()) live.push_back(line);
  }
  if (live.empty()) throw InputError("every " + name + " of the grid is disabled");
  return live;
}

void require_on(const Grid& grid, Coordinate core) {
  if (!grid.contains(core)) throw Refused(OffGrid{core, grid.width(), grid.height()});
}

}  // namespace

std::string to_string(Coordinate core) {
  return std::string("(") + std::to_string(core.x) + ", " + std::to_string(core.y) + ")";
}

Grid::Grid(Hardware hardware)
    : hardware_(std::move(hardware)),
      live_columns_(live_lines(hardware_.columns, hardware_.disabled_columns, "column")),
      live_rows_(live_lines(hardware_.rows, hardware_.disabled_rows, "row")) {
  if (hardware_.banks < 1) {
    throw InputError("a grid needs at least 1 bank, not " + std::to_string(hardware_.banks));
  }
  detail::check_limits(hardware_.limits);
}

Coordinate Grid::at(int index) const {
  if (index < 0 || index >= cores()) throw Refused(LeavesGrid{width(), index});
  return {index % width(), index / width()};
}

int Grid::index_of(Coordinate core) const {
  require_on(*this, core);
  return core.y * width() + core.x;
}

Coordinate Grid::physical(Coordinate core) const {
  require_on(*this, core);
  return {live_columns_[core.x], live_rows_[core.y]};
}

}  // namespace lockstep::group
