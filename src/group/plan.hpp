// What the launches of all sides have in common.
#pragma once

#include <vector>

#include <lockstep/group/detail/sides.hpp>

namespace lockstep::group::detail {

/// Refuses all faults but those of the layouts, whose rules depend on the side.
void check_config(const Config& config);

/// In a cluster the words are hardware barriers.
inline constexpr Limits cluster_limits{.word_bytes = 8};

/// Checks a Config. It leaves out what only clusters need.
Plan make_plan(const Config& config, const Limits& limits);

/// The same for a grid of cores, whose memory must hold the members' shared memory.
Plan plan_on_grid(const Config& config, const Grid& grid);

/// The members, by rank, with which one shares an operand. A member alone is its own leader.
struct Sharers {
  std::vector<int> receivers;
  int leader = 0;

  int destinations() const;
};

Sharers sharers_of(const Shape& shape, Sharing sharing, int rank);

}  // namespace lockstep::group::detail
