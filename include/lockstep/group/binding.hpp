// Ties cores and addresses into a group that can share one operand, and prepares it for a run.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <system_error>
#include <vector>

#include <lockstep/group/grid.hpp>

namespace lockstep::group {

/// What an arrival word holds.
inline constexpr std::uint32_t invalid_word = 0;
inline constexpr std::uint32_t valid_word = 1;

/// Addresses in local memory, the same on every member. The caller owns that memory.
struct Layout {
  std::uint32_t operand = 0;
  std::uint32_t operand_bytes = 0;
  std::uint32_t ready = 0;    ///< On the leader, counts the receivers that want the next tile.
  std::uint32_t arrival = 0;  ///< On a receiver, turns valid when the tile is there.
  std::uint32_t valid = 0;    ///< Holds `valid_word`, for the leader to multicast from.

  /// The same, `bytes` further on.
  Layout moved(std::uint32_t bytes) const {
    return {operand + bytes, operand_bytes, ready + bytes, arrival + bytes, valid + bytes};
  }
};

struct Binding {
  Box box;  ///< Of the receivers.
  Coordinate leader;
  int destinations = 0;             ///< The receivers other than the leader.
  std::vector<Coordinate> members;  ///< The receivers by live index, then a dedicated feeder.
  Layout layout;

  bool has_feeder() const { return !box.contains(leader); }
};

/// The leader is one of the receivers, or else a dedicated feeder. Refuses with NoReceivers,
/// OffGrid, RepeatedCore, BoxNotFilled or NoDestinations, and then with EmptyOperand,
/// MisalignedOperand, OperandOutsideMemory, MisalignedWord, WordOutsideMemory or Overlap.
LOCKSTEP_VISIBLE Binding bind(const Grid& grid, std::span<const Coordinate> receivers,
                              Coordinate leader, const Layout& layout);

struct AccessFailure {
  Coordinate core;
  std::uint32_t address = 0;
  std::error_code error;
};

/// Gives every member's three words their starting values. It must come before every run, because
/// what an abandoned run left looks like a fresh value. Stops at the first failure, and returns it.
[[nodiscard]] LOCKSTEP_VISIBLE std::optional<AccessFailure> reset(Device& device,
                                                                  const Binding& binding);

}  // namespace lockstep::group
