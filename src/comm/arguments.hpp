// What the layer's public calls do first.
#pragma once

#include <lockstep/communicator.hpp>
#include <lockstep/execution.hpp>

#include "runtime/buffer.hpp"
#include "runtime/gpu_choice.hpp"

namespace lockstep::internal {

/// As `resolve`, but the default number of threads is this rank's share, and the GPU is fixed.
inline Execution resolve_on(const Communicator& communicator, Execution wanted) {
  if (wanted.threads == 0) wanted.threads = communicator.default_threads();
  return on_present_gpu(resolve(wanted));
}

/// A kernel that read a host pointer would take the whole CUDA context down with it.
inline void check_array(const Execution& resolved, const void* data, std::size_t size) {
  if (size == 0) return;
  if (data == nullptr) throw InputError("an array is a null pointer");
  if (uses_device_memory(resolved) && !is_reachable_from_device(data)) {
    throw InputError("an array is in host memory, which the cuda backend cannot reach");
  }
}

}  // namespace lockstep::internal
