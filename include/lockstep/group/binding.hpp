// Ties cores and addresses into a group that can share one operand, and prepares it for a run.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <system_error>
#include <vector>

#include <lockstep/group/grid.hpp>
#include <lockstep/group/layout.hpp>

namespace lockstep::group {

struct Binding {
  Box box;  ///< Of the receivers.
  Coordinate leader;
  int destinations = 0;             ///< The receivers other than the leader.
  std::vector<Coordinate> members;  ///< The receivers by live index, then a dedicated feeder.
  Layout layout;
};

/// The leader is one of the receivers, or else a dedicated feeder. Refuses with NoReceivers,
/// OffGrid, RepeatedCore, BoxNotFilled or NoDestinations, and then with EmptyOperand,
/// MisalignedOperand, UnreadableOperand, OperandOutsideMemory, MisalignedWord, WordOutsideMemory,
/// IncongruentTransfer or Overlap, by the limits of the grid's hardware.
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
