// The two-word protocol by which a tile reaches the cores of a grid. Blackhole's cores and the
// host's simulated ones run this one source, so the latter's seeded delays test the order for both.
#pragma once

#include <cstdint>

#include <lockstep/group/detail/plan.hpp>
#include <lockstep/group/tile_map.hpp>

namespace lockstep::group::detail {

/// What a member does about one operand.
enum class Role : std::uint32_t { idle, reads_alone, leads, receives };

// A Core gives a member's `role`, and as a leader its `destinations`, for each operand; and it has
// the network's calls. False is a wait that expired.

template <class Core>
bool lead(Core& core, int operand, const Layout& layout, const Source& source) {
  core.fetch(layout.operand, source, layout.operand_bytes);
  if (!core.wait_for(layout.ready, core.destinations(operand))) return false;
  core.set_word(layout.ready, 0);
  for (std::uint32_t sent = 0, piece = 0; sent < layout.operand_bytes; sent += piece) {
    piece = layout.operand_bytes - sent;
    if (piece > core.longest_transfer()) piece = core.longest_transfer();
    core.multicast(operand, layout.operand + sent, layout.operand + sent, piece);
  }
  core.flush();  // Or the word could overtake the tile.
  core.multicast(operand, layout.valid, layout.arrival, sizeof valid_word);
  return true;
}

/// Announces to all its leaders before it leads, so that no two members wait for each other.
template <class Core>
bool request_tiles(Core& core, const Plan& plan, std::uint32_t offset, const Source* sources) {
  for (int operand = 0; operand < plan.operands; ++operand) {
    if (core.role(operand) != Role::receives) continue;
    const Layout layout = plan.layouts[operand].moved(offset);
    core.set_word(layout.arrival, invalid_word);
    core.increment_at_leader(operand, layout.ready);
  }
  for (int operand = 0; operand < plan.operands; ++operand) {
    const Layout layout = plan.layouts[operand].moved(offset);
    if (core.role(operand) == Role::reads_alone) {
      core.fetch(layout.operand, sources[operand], layout.operand_bytes);
    } else if (core.role(operand) == Role::leads &&
               !lead(core, operand, layout, sources[operand])) {
      return false;
    }
  }
  return true;
}

template <class Core>
bool wait_for_tiles(Core& core, const Plan& plan, std::uint32_t offset) {
  for (int operand = 0; operand < plan.operands; ++operand) {
    if (core.role(operand) == Role::receives &&
        !core.wait_for(plan.layouts[operand].arrival + offset, valid_word)) {
      return false;
    }
  }
  return true;
}

}  // namespace lockstep::group::detail
