#include "group/plan.hpp"

#include <algorithm>

#include "group/layout_check.hpp"
#include "group/text.hpp"

namespace lockstep::group::detail {

int Sharers::destinations() const {
  return static_cast<int>(std::ssize(receivers) - std::ranges::count(receivers, leader));
}

Sharers sharers_of(const Shape& shape, Sharing sharing, int rank) {
  const auto every = [](int first, int count, int step) {
    std::vector<int> ranks(count);
    for (int at = 0; at < count; ++at) ranks[at] = first + at * step;
    return ranks;
  };
  const int column = rank % shape.columns;
  const int leaders_column = shape.leader % shape.columns;
  switch (sharing) {
    case Sharing::group:
      return {every(0, shape.receivers(), 1),
              shape.leader == feeder ? shape.receivers() : shape.leader};
    case Sharing::row:
      return {every(rank - column, shape.columns, 1), rank - column + leaders_column};
    case Sharing::column:
      return {every(column, shape.rows, shape.columns), shape.leader - leaders_column + column};
    default:
      return {{rank}, rank};
  }
}

Plan make_plan(const Config& config, const Limits& limits) {
  check_config(config);
  Plan plan{};
  plan.shape = config.shape;
  plan.stages = config.stages;
  plan.stage_bytes = config.stage_bytes;
  plan.all_stages_bytes = config.stages * config.stage_bytes;
  for (const Operand& operand : config.operands) plan.layouts[plan.operands++] = operand.layout;
  plan.slots = config.slots.empty() ? nullptr : config.slots.data();
  plan.token = config.token;
  plan.wait_limit_nanoseconds = static_cast<std::uint64_t>(config.wait_limit_seconds * 1e9);
  check_layouts({plan.layouts, config.operands.size()},
                {config.shared_bytes, limits, config.stages, config.stage_bytes});
  return plan;
}

Plan plan_on_grid(const Config& config, const Grid& grid) {
  const Plan plan = make_plan(config, grid.hardware().limits);
  if (config.shared_bytes > grid.hardware().local_bytes) {
    throw InputError(text("cannot launch with ", config.shared_bytes,
                          " bytes of shared memory: a core has ", grid.hardware().local_bytes));
  }
  return plan;
}

Plan plan_clusters(const Config& config) {
  Plan plan = make_plan(config, cluster_limits);
  if (plan.shape.members() > max_cluster_members) {
    throw InputError(text("a cluster has at most ", max_cluster_members, " members, not ",
                          plan.shape.members()));
  }
  for (int rank = 0; rank < plan.shape.members(); ++rank) {
    for (int operand = 0; operand < plan.operands; ++operand) {
      const Sharers sharers = sharers_of(plan.shape, config.operands[operand].sharing, rank);
      std::uint16_t receivers = 0;
      for (const int receiver : sharers.receivers) receivers |= 1U << receiver;
      if (rank < plan.shape.receivers()) {
        plan.bytes_for[rank] += plan.layouts[operand].operand_bytes;
      }
      plan.multicasts |= sharers.destinations() > 0;
      plan.routes[rank][operand] = Route(receivers, sharers.leader, sharers.destinations());
    }
  }
  return plan;
}

}  // namespace lockstep::group::detail
