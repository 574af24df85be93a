// The members of a group, and which of them leads.
#pragma once

#include <lockstep/coop/config.hpp>

namespace lockstep::group {

inline constexpr int max_operands = 4;

/// Of a group on a GPU or the plain executor. On a core grid, any group that fits will do.
inline constexpr int max_cluster_members = 16;

/// As Shape::leader: one more member, outside the rectangle, that only reads and multicasts.
inline constexpr int feeder = -1;

/// A rectangle of receivers. Ranks run along its rows, and a feeder has the last.
struct Shape {
  int rows = 1;
  int columns = 1;
  int leader = 0;  ///< A rank, or `feeder`.

  LOCKSTEP_DEVICE constexpr int receivers() const { return rows * columns; }
  LOCKSTEP_DEVICE constexpr int members() const { return receivers() + (leader == feeder ? 1 : 0); }
};

}  // namespace lockstep::group
