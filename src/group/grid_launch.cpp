// A launch on a core grid: cut the grid into places for groups, bind and reset each, and let each
// work through its queue of groups.
#include <algorithm>
#include <array>
#include <deque>
#include <optional>
#include <vector>

#include <lockstep/coop/queries.hpp>
#include <lockstep/group/core_grid.hpp>
#include <lockstep/group/partition.hpp>

#include "group/plan.hpp"
#include "group/text.hpp"

namespace lockstep::group::detail {
namespace {

/// The cores of one group, and how they are tied together.
class Place {
 public:
  Place(const Grid& grid, const Config& config, std::vector<Coordinate> cores)
      : cores_(std::move(cores)), bindings_of_(cores_.size()) {
    for (std::size_t operand = 0; operand < config.operands.size(); ++operand) {
      for (int rank = 0; rank < config.shape.receivers(); ++rank) {
        if (bindings_of_[rank][operand] == nullptr) bind_sharers(grid, config, operand, rank);
      }
    }
  }

  const std::vector<Coordinate>& cores() const { return cores_; }
  Seat seat(int group, int rank) const { return {group, rank, bindings_of_[rank].data()}; }

  void reset_stages(Device& device, const Config& config) const {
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

 private:
  void bind_sharers(const Grid& grid, const Config& config, std::size_t operand, int rank) {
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

  std::vector<Coordinate> cores_;  ///< By rank.
  std::deque<Binding> bindings_;
  std::vector<std::array<const Binding*, max_operands>> bindings_of_;
};

/// As many as fit and are needed. A feeder sits right of its rectangle, or else below it.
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

}  // namespace

void run_members(const OnGrid& on, const Config& config, const MemberBody& body) {
  const Grid& grid = on.grid.grid();
  const Plan plan = make_plan(config, sizeof valid_word);
  if (config.shared_bytes > grid.hardware().local_bytes) {
    throw InputError(text("cannot launch with ", config.shared_bytes,
                          " bytes of shared memory: a core has ", grid.hardware().local_bytes));
  }
  const std::deque<Place> places = find_places(grid, config);
  if (places.empty()) return;
  const std::vector<Range> queues = split({0, config.groups}, static_cast<int>(places.size()));

  std::optional<int> abandoned;
  OnGrid run = on;
  for (std::int64_t turn = 0; turn < queues.front().count; ++turn) {
    std::vector<Coordinate> cores;
    std::vector<Seat> seats;
    for (std::size_t at = 0; at < places.size() && turn < queues[at].count; ++at) {
      if (on.reset) places[at].reset_stages(on.grid, config);
      for (int rank = 0; rank < plan.shape.members(); ++rank) {
        cores.push_back(places[at].cores()[rank]);
        seats.push_back(places[at].seat(static_cast<int>(queues[at].first + turn), rank));
      }
    }
    run_on_cores(run, cores, config.threads, [&] {
      const Seat& seat = seats[block::id()];
      if (body(plan, seat) && !abandoned) abandoned = seat.group;
    });
    run.seed = run.seed * 0x9e3779b97f4a7c15 + 1;
  }
  if (abandoned && plan.slots == nullptr) throw Abandoned(*abandoned);
}

}  // namespace lockstep::group::detail
