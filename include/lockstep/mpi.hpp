// For programs that use MPI themselves. No other header of Lockstep includes mpi.h.
#pragma once

#include <mpi.h>

#include <lockstep/communicator.hpp>

namespace lockstep {

/// The ranks of `ranks`, which the caller may free afterwards. Collective.
inline Communicator from_mpi(MPI_Comm ranks, const CommunicatorOptions& options = {}) {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  // MPI_Comm_c2f would abort, where from_fortran says that MPI is not running.
  return Communicator::from_fortran(started != 0 && ended == 0 ? MPI_Comm_c2f(ranks) : 0, options);
}

}  // namespace lockstep
