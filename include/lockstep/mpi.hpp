// For programs that use MPI themselves. No other header of Lockstep includes mpi.h.
#pragma once

#include <mpi.h>

#include <lockstep/communicator.hpp>

namespace lockstep {

/// The ranks of `ranks`, which the caller may free afterwards. Collective.
inline Communicator from_mpi(MPI_Comm ranks, const CommunicatorOptions& options = {}) {
  int started = 0;
  MPI_Initialized(&started);
  if (started == 0) throw InputError("call MPI_Init before making a Communicator");
  return Communicator::from_fortran(MPI_Comm_c2f(ranks), options);
}

}  // namespace lockstep
