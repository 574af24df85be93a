// Where a shared operand and the words of its rendezvous lie in a member's memory.
#pragma once

#include <cstdint>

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

}  // namespace lockstep::group
