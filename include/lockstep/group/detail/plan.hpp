// A checked Config, in the form that kernels read.
#pragma once

#include <cstdint>

#include <lockstep/group/layout.hpp>
#include <lockstep/group/shape.hpp>

namespace lockstep::group {

struct Binding;

namespace detail {

/// One member's part in moving one operand within a cluster.
class Route {
 public:
  Route() = default;
  Route(std::uint16_t receivers, std::uint32_t leader, std::uint32_t destinations)
      : word_(receivers | leader << 16 | destinations << 24) {}

  /// A bit for each rank.
  LOCKSTEP_DEVICE std::uint16_t receivers() const { return static_cast<std::uint16_t>(word_); }
  /// A member that reads for itself is its own.
  LOCKSTEP_DEVICE int leader() const { return static_cast<int>(word_ >> 16 & 0xff); }
  /// The receivers other than the leader.
  LOCKSTEP_DEVICE int destinations() const { return static_cast<int>(word_ >> 24); }

 private:
  std::uint32_t word_;
};

struct Plan {
  Shape shape;
  int stages;
  std::uint32_t stage_bytes;
  std::uint32_t all_stages_bytes;
  int operands;
  Layout layouts[max_operands];
  Route routes[max_cluster_members][max_operands];
  std::uint32_t bytes_for[max_cluster_members];  ///< What one request brings to each rank.
  bool multicasts;
  std::uint64_t* slots;
  std::uint32_t token;
  std::uint64_t wait_limit_nanoseconds;
};

/// Who a block is.
struct Seat {
  int group = 0;
  int rank = 0;
  /// On a core grid only: each operand's first stage, or null where the member reads for itself.
  const Binding* const* bindings = nullptr;
};

/// Counts tiles, and follows them round the stages.
struct Cursor {
  std::uint32_t tiles = 0;
  std::uint32_t offset = 0;  ///< Of the next tile's stage.
  std::uint32_t parity = 0;  ///< Of the times that stage was used before.

  LOCKSTEP_DEVICE void advance(const Plan& plan) {
    ++tiles;
    offset += plan.stage_bytes;
    if (offset == plan.all_stages_bytes) {
      offset = 0;
      parity ^= 1;
    }
  }
};

}  // namespace detail
}  // namespace lockstep::group
