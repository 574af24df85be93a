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
#include <lockstep/group/shape.hpp>

namespace lockstep::group {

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

  double wait_limit_seconds = 10;  ///< After which a member on a GPU or a Blackhole gives up.
  Stream stream = nullptr;

  /// Sets `operands` and `stage_bytes` so that the stages follow the present `shared_bytes`, which
  /// then grows to hold them. The layout suits a GPU, the host and a device with these limits.
  void lay_out(std::initializer_list<TileSize> tiles, const Limits& limits = {});
};

}  // namespace lockstep::group
