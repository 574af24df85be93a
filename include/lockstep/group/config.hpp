// The shape of a launch's groups, and what they share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include <lockstep/coop/launch_config.hpp>
#include <lockstep/group/binding.hpp>
#include <lockstep/group/completion.hpp>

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

/// Which members get the same tile of an operand.
enum class Sharing {
  group,
  row,     ///< Each row is led by its member in the leader's column.
  column,  ///< Each column is led by its member in the leader's row.
  none,    ///< Each receiver reads for itself.
};

struct Operand {
  Layout layout;  ///< Of the first stage.
  Sharing sharing = Sharing::group;
};

struct TileSize {
  std::uint32_t bytes = 0;
  Sharing sharing = Sharing::group;
};

struct LOCKSTEP_VISIBLE Config {
  std::int64_t groups = 1;
  Shape shape = {};
  Extent threads = 1;  ///< Of each member.

  int stages = 1;                 ///< How many tiles of each operand local memory holds.
  std::uint32_t stage_bytes = 0;  ///< From each address of one stage to the same of the next.
  std::vector<Operand> operands = {};
  std::size_t shared_bytes = 0;

  /// None, or one for each member, group after group, where the host and the members reach them.
  std::span<Slot> slots = {};
  std::uint32_t token = 0;

  double wait_limit_seconds = 10;  ///< After which a member on a GPU gives up.
  Stream stream = nullptr;

  /// Sets `operands` and `stage_bytes` so that the stages follow the present `shared_bytes`, which
  /// then grows to hold them. The layout suits every side.
  void lay_out(std::initializer_list<TileSize> tiles);
};

}  // namespace lockstep::group
