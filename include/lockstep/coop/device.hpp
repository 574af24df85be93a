// Checked access to the CUDA runtime, where its headers are present.
#pragma once

#include <string>

#include <lockstep/coop/config.hpp>
#include <lockstep/error.hpp>

#if __has_include(<cuda_runtime_api.h>)
#include <cuda_runtime_api.h>

namespace lockstep {

/// Throws a DeviceError that names `what` was being done, unless it succeeded.
inline void check_cuda(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the caller's next check would report it again.
  throw DeviceError(std::string(what) + ": " + cudaGetErrorString(status));
}

}  // namespace lockstep
#endif

namespace lockstep {

/// Whether Lockstep was built with CUDA and finds a driver and a GPU. Needs lockstep::lockstep.
LOCKSTEP_VISIBLE bool device_available();

}  // namespace lockstep
