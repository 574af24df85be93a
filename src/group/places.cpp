#include "group/places.hpp"

#include <algorithm>
#include <utility>

#include <lockstep/group/partition.hpp>

#include "group/plan.hpp"
#include "group/text.hpp"

namespace lockstep::group::detail {

Place::Place(const Grid& grid, const Config& config, std::vector<Coordinate> cores)
    : cores_(std::move(cores)), bindings_of_(cores_.size()) {
  for (std::size_t operand = 0; operand < config.operands.size(); ++operand) {
    for (int rank = 0; rank < config.shape.receivers(); ++rank) {
      if (bindings_of_[rank][operand] == nullptr) bind_sharers(grid, config, operand, rank);
    }
  }
}

void Place::reset_stages(Device& device, const Config& config) const {
  for (Binding stage : bindings_) {
    for (int count = 0; count < config.stages; ++count) {
      if (const auto failure = reset(device, stage)) {
        throw DeviceError(text("resetting the word at ", failure->address, " of core ",
                               to_string(failure->core), ": ", failure->error.message()));
      }
      stage.layout = stage.layout.moved(config.stage_bytes);
    }
  }
}

void Place::bind_sharers(const Grid& grid, const Config& config, std::size_t operand, int rank) {
  const Sharers sharers = sharers_of(config.shape, config.operands[operand].sharing, rank);
  if (sharers.destinations() == 0) return;
  std::vector<Coordinate> receivers;
  receivers.reserve(sharers.receivers.size());
  for (const int receiver : sharers.receivers) receivers.push_back(cores_[receiver]);
  const Binding& binding = bindings_.emplace_back(
      group::bind(grid, receivers, cores_[sharers.leader], config.operands[operand].layout));
  for (const int receiver : sharers.receivers) bindings_of_[receiver][operand] = &binding;
  bindings_of_[sharers.leader][operand] = &binding;
}

std::deque<Place> find_places(const Grid& grid, const Config& config) {
  const Shape& shape = config.shape;
  const bool fed = shape.leader == feeder;
  const bool fed_from_right = fed && shape.columns < grid.width();
  const int width = shape.columns + (fed_from_right ? 1 : 0);
  const int height = shape.rows + (fed && !fed_from_right ? 1 : 0);
  rectangle(grid, 0, height, width);  // Refuses a shape that fits nowhere.

  const int across = grid.width() / width;
  const auto count = std::min<std::int64_t>(across * (grid.height() / height), config.groups);
  std::deque<Place> places;
  for (int place = 0; place < count; ++place) {
    const Coordinate corner{place % across * width, place / across * height};
    auto cores = rectangle(grid, grid.index_of(corner), shape.rows, shape.columns);
    if (fed) {
      cores.push_back(fed_from_right ? Coordinate{corner.x + shape.columns, corner.y}
                                     : Coordinate{corner.x, corner.y + shape.rows});
    }
    places.emplace_back(grid, config, std::move(cores));
  }
  return places;
}

}  // namespace lockstep::group::detail
