// A launch on a core grid: cut the grid into places for groups, bind and reset each, and let each
// work through its queue of groups.
#include <deque>
#include <optional>
#include <vector>

#include <lockstep/coop/queries.hpp>
#include <lockstep/group/core_grid.hpp>
#include <lockstep/group/partition.hpp>

#include "group/places.hpp"
#include "group/plan.hpp"

namespace lockstep::group::detail {

void run_members(const OnGrid& on, const Config& config, const MemberBody& body) {
  const Grid& grid = on.grid.grid();
  const Plan plan = plan_on_grid(config, grid);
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
