// The rendezvous on the host's core grid.
#include <lockstep/group/detail/rendezvous.hpp>

#include <algorithm>
#include <cstring>

#include <lockstep/coop/queries.hpp>
#include <lockstep/group/core_grid.hpp>
#include <lockstep/group/detail/sides.hpp>

#include "group/places.hpp"
#include "group/simulation.hpp"

namespace lockstep::group::detail {
namespace {

struct SimulatedCore {
  const Shape& shape;
  const Seat& seat;
  CallSite site;

  Role role(int operand) const {
    return role_of(seat.bindings[operand], core::position(), seat.rank == shape.receivers());
  }
  std::uint32_t destinations(int operand) const { return seat.bindings[operand]->destinations; }

  static std::uint32_t longest_transfer() { return this_core().limits().longest_transfer; }

  static void set_word(std::uint32_t address, std::uint32_t value) {
    std::memcpy(block::shared_memory<std::byte>() + address, &value, sizeof value);
  }

  /// A window travels row by row, so only consecutive bytes need cutting.
  void fetch(std::uint32_t address, const Source& source, std::uint32_t bytes) const {
    if (source.map != nullptr) return core::fetch(address, source, bytes, site);
    for (std::uint32_t done = 0; done < bytes; done += longest_transfer()) {
      core::fetch(address + done, static_cast<const std::byte*>(source.bytes) + done,
                  std::min(bytes - done, longest_transfer()), site);
    }
  }

  void increment_at_leader(int operand, std::uint32_t address) const {
    core::increment(seat.bindings[operand]->leader, address, site);
  }
  void multicast(int operand, std::uint32_t from, std::uint32_t to, std::uint32_t bytes) const {
    core::multicast(seat.bindings[operand]->box, from, to, bytes, site);
  }
  void flush() const { core::flush(site); }
  bool wait_for(std::uint32_t address, std::uint32_t value) const {
    return core::wait_for(address, value, site);
  }
};

}  // namespace

bool request_on_grid(const Plan& plan, const Seat& seat, std::uint32_t offset,
                     const Source* sources, CallSite site) {
  const SimulatedCore core{plan.shape, seat, site};
  return request_tiles(core, plan, offset, sources);
}

bool wait_on_grid(const Plan& plan, const Seat& seat, std::uint32_t offset, CallSite site) {
  const SimulatedCore core{plan.shape, seat, site};
  return wait_for_tiles(core, plan, offset);
}

}  // namespace lockstep::group::detail
