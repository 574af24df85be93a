#include "bindings/python/gpu.hpp"

#include <memory>

#include <lockstep/coop/device.hpp>

namespace lockstep::python {

std::string device_name(Device device) {
  return device == host ? "the host" : "GPU " + std::to_string(device);
}

#if LOCKSTEP_HAS_CUDA

Device current_gpu() {
  Device device = 0;
  check_cuda(cudaGetDevice(&device), "finding the GPU");
  return device;
}

void order_after(Stream waiting, Stream awaited) {
  if (waiting == awaited) return;
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "making an event");
  const std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)> owner(event, cudaEventDestroy);
  check_cuda(cudaEventRecord(event, awaited), "recording an event");
  check_cuda(cudaStreamWaitEvent(waiting, event), "ordering two streams");
}

void wait_for(Stream stream) { check_cuda(cudaStreamSynchronize(stream), "waiting for the GPU"); }

void clear_on_gpu(void* memory, std::size_t bytes, Stream stream) {
  check_cuda(cudaMemsetAsync(memory, 0, bytes, stream), "clearing GPU memory");
}

#else

Device current_gpu() {
  throw DeviceError("an array is on a GPU, but this build of Lockstep was made without nvcc");
}

void order_after(Stream /*waiting*/, Stream /*awaited*/) {}
void wait_for(Stream /*stream*/) {}
void clear_on_gpu(void* /*memory*/, std::size_t /*bytes*/, Stream /*stream*/) {}

#endif

}  // namespace lockstep::python
