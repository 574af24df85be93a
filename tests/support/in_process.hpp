// Ranks as threads of one process.
#pragma once

#include <cstdint>
#include <functional>

#include <lockstep/communicator.hpp>

namespace lockstep::internal {

struct InProcessOptions {
  CommunicatorOptions communicator{};
  /// 0 delivers each put at once. Other seeds hold puts back and let them overtake each other. A
  /// put's source is read only when it is delivered.
  std::uint64_t seed = 0;
  int ranks_per_node = 0;  ///< 0 is all. Ranks of different nodes exchange messages.
};

/// Runs `work` on a thread for each rank, inside `collectively`. Rethrows the lowest rank's error.
void run_ranks(int ranks, const std::function<void(const Communicator&)>& work,
               const InProcessOptions& options = {});

}  // namespace lockstep::internal
