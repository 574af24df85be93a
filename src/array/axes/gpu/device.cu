// The kernels' engine on the current GPU.
#include "array/axes/gpu/kernel_engine.hpp"
#include "array/stream_gpu.hpp"

namespace lockstep::array::backend {

std::unique_ptr<Engine> make_gpu_engine(Stream stream) {
  return std::make_unique<KernelEngine<StreamGpu>>(StreamGpu(stream));
}

}  // namespace lockstep::array::backend
