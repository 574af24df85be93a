// Which GPU work runs on, and whether it can.
#pragma once

#include <string>

#include <lockstep/execution.hpp>

namespace lockstep::internal {

/// A resolved execution for an object, which stays on the present GPU whatever thread calls it.
Execution on_present_gpu(Execution resolved);

/// The number for a CurrentGpu. The execution need not be resolved.
int gpu_of(const Execution& wanted);

/// For the user, if `auto` has passed over a GPU that is there. Otherwise empty.
std::string note_on_unused_gpu(const Execution& wanted);

/// Of the current GPU, which must exist. Empty if it can run the library's kernels.
std::string why_gpu_is_unusable();

}  // namespace lockstep::internal
