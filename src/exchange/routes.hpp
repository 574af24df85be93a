// Agrees with the peers on where the slabs of an exchange lie.
#pragma once

#include <cstdint>
#include <vector>

#include <lockstep/communicator.hpp>

#include "exchange/protocol.hpp"

namespace lockstep::internal {

/// How many items go to a rank in each round, and come from it.
struct Traffic {
  int rank;
  std::int64_t sent;
  std::int64_t received;
};

struct Routes {
  std::vector<Route> peers;
  SlabLayout layout;
};

/// Slabs follow one another in the order of `traffic`. Collective; throws on all ranks if two
/// disagree about what passes between them.
Routes agree_on_routes(const Communicator& communicator, const std::vector<Traffic>& traffic,
                       int largest_item_bytes);

}  // namespace lockstep::internal
