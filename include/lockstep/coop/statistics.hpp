#pragma once

#include <cstdint>

#include <lockstep/coop/config.hpp>

namespace lockstep::host {

/// What the executor has done in this process. Subtract two readings to learn about one launch.
struct Statistics {
  std::uint64_t blocks = 0;
  std::uint64_t rendezvous = 0;           ///< Barriers, shuffles, votes and matrix instructions.
  std::uint64_t matrix_instructions = 0;  ///< Those that a GPU runs on tensor cores.
};

LOCKSTEP_VISIBLE Statistics statistics();

}  // namespace lockstep::host
