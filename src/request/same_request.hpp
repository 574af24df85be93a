// Collective checks that all ranks were asked for the same, by the options' own names. They throw
// InputError on all. The library compares what the files hold, so their paths may differ.
#pragma once

#include "request/run/run_request.hpp"

namespace lockstep::cli {

void check_same_mesh_request(const Communicator& ranks, const MeshRequest& request);
void check_same_mesh_changes(const Communicator& ranks, const MeshRequest& request);
void check_same_solve_request(const Communicator& ranks, const SolveRequest& request);
void check_same_run_request(const Communicator& ranks, const RunRequest& request);

}  // namespace lockstep::cli
