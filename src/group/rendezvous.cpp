// The two-word protocol by which a tile reaches the cores of a grid.
#include <cstring>

#include <lockstep/coop/queries.hpp>
#include <lockstep/group/core_grid.hpp>
#include <lockstep/group/detail/plan.hpp>

namespace lockstep::group::detail {
namespace {

void set_word(std::uint32_t address, std::uint32_t value) {
  std::memcpy(block::shared_memory<std::byte>() + address, &value, sizeof value);
}

bool is_destination(const Binding* binding) {
  return binding != nullptr && binding->leader != core::position();
}

bool lead(const Binding& binding, const Layout& layout, const Source& source, CallSite site) {
  core::fetch(layout.operand, source, layout.operand_bytes, site);
  if (!core::wait_for(layout.ready, binding.destinations, site)) return false;
  set_word(layout.ready, 0);
  core::multicast(binding.box, layout.operand, layout.operand, layout.operand_bytes, site);
  core::flush(site);  // Or the word could overtake the tile.
  core::multicast(binding.box, layout.valid, layout.arrival, sizeof valid_word, site);
  return true;
}

}  // namespace

bool request_on_grid(const Plan& plan, const Seat& seat, std::uint32_t offset,
                     const Source* sources, CallSite site) {
  for (int operand = 0; operand < plan.operands; ++operand) {
    if (!is_destination(seat.bindings[operand])) continue;
    const Layout layout = plan.layouts[operand].moved(offset);
    set_word(layout.arrival, invalid_word);
    core::increment(seat.bindings[operand]->leader, layout.ready, site);
  }
  for (int operand = 0; operand < plan.operands; ++operand) {
    const Binding* const binding = seat.bindings[operand];
    const Layout layout = plan.layouts[operand].moved(offset);
    if (binding == nullptr) {
      if (seat.rank == plan.shape.receivers()) continue;
      core::fetch(layout.operand, sources[operand], layout.operand_bytes, site);
    } else if (!is_destination(binding) && !lead(*binding, layout, sources[operand], site)) {
      return false;
    }
  }
  return true;
}

bool wait_on_grid(const Plan& plan, const Seat& seat, std::uint32_t offset, CallSite site) {
  for (int operand = 0; operand < plan.operands; ++operand) {
    if (is_destination(seat.bindings[operand]) &&
        !core::wait_for(plan.layouts[operand].arrival + offset, valid_word, site)) {
      return false;
    }
  }
  return true;
}

}  // namespace lockstep::group::detail
