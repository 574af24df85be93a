#include <lockstep/coop/device.hpp>

namespace lockstep {

bool device_available() {
#if LOCKSTEP_HAS_CUDA
  int devices = 0;
  if (cudaGetDeviceCount(&devices) == cudaSuccess) return devices > 0;
  cudaGetLastError();
#endif
  return false;
}

}  // namespace lockstep
