#pragma once

#include <lockstep/communicator.hpp>

namespace lockstep::internal {

/// Whether NVSHMEM now runs on these ranks, each on its current GPU. Collective. Where it cannot,
/// this throws if the transport names it, and returns false if the choice is automatic.
bool start_nvshmem(const Communicator& communicator);

}  // namespace lockstep::internal
