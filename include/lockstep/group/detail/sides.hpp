// What the library does for a launch, and for members that run on the host.
#pragma once

#include <cstdint>
#include <functional>

#include <lockstep/coop/detail/instructions.hpp>
#include <lockstep/group/config.hpp>
#include <lockstep/group/detail/plan.hpp>
#include <lockstep/group/tile_map.hpp>

namespace lockstep::group {

struct OnGrid;

namespace detail {

using lockstep::detail::Call;
using lockstep::detail::expect;
using lockstep::detail::Scope;

/// Applies a GPU's limits, on the plain executor too, so that what runs there is portable.
LOCKSTEP_VISIBLE Plan plan_clusters(const Config& config);

/// Runs one thread of a member, and returns whether the member gave up.
using MemberBody = std::function<bool(const Plan&, const Seat&)>;

LOCKSTEP_VISIBLE void run_members(const OnHost& host, const Config& config, const MemberBody& body);
LOCKSTEP_VISIBLE void run_members(const OnGrid& on, const Config& config, const MemberBody& body);

/// Reports a source on which a GPU would crash or hang.
LOCKSTEP_VISIBLE void check_source(const Source& source, std::uint32_t address, std::uint32_t bytes,
                                   const Call& call);

// The two-word protocol of a core grid, for one thread of a member. False is a wait that expired.
LOCKSTEP_VISIBLE bool request_on_grid(const Plan& plan, const Seat& seat, std::uint32_t offset,
                                      const Source* sources, CallSite site);
LOCKSTEP_VISIBLE bool wait_on_grid(const Plan& plan, const Seat& seat, std::uint32_t offset,
                                   CallSite site);

}  // namespace detail
}  // namespace lockstep::group
