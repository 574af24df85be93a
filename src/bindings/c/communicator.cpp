#include "bindings/c/arguments.hpp"
#include "bindings/c/handles.hpp"
#include "bindings/c/sized.hpp"
#include "bindings/c/status.hpp"

using namespace lockstep;
using namespace lockstep::c;

lockstep_status lockstep_communicator_create(lockstep_communicator** ranks, int fortran_handle,
                                             const lockstep_communicator_options* options) {
  return guard(__func__, [&] {
    using enum Transport;
    auto& made = cleared("ranks", ranks);
    const auto wanted = read_sized<lockstep_communicator_options>(
        "options", options, LOCKSTEP_COMMUNICATOR_OPTIONS_INIT);
    CommunicatorOptions parsed{
        choice_of("transport", wanted.transport, {automatic, mpi, nvshmem, two_sided})};
    if (wanted.timeout_seconds != 0) parsed.timeout_seconds = wanted.timeout_seconds;
    made = new lockstep_communicator{Communicator::from_fortran(fortran_handle, parsed)};
  });
}

void lockstep_communicator_destroy(lockstep_communicator* ranks) { delete ranks; }

lockstep_status lockstep_communicator_choose_gpu(const lockstep_communicator* ranks) {
  return guard(__func__, [&] { ranks_of(ranks).choose_gpu(); });
}
