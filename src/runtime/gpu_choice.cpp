#include "runtime/gpu_choice.hpp"

#include <lockstep/coop/device.hpp>

namespace lockstep {

#if LOCKSTEP_HAS_CUDA

detail::CurrentGpu::CurrentGpu(int gpu) {
  if (gpu < 0) return;
  const int current = current_device();
  if (current == gpu) return;
  check_cuda(cudaSetDevice(gpu), ("choosing GPU " + std::to_string(gpu)).c_str());
  earlier_ = current;
}

detail::CurrentGpu::~CurrentGpu() {
  if (earlier_ >= 0) cudaSetDevice(earlier_);
}

Execution internal::on_present_gpu(Execution resolved) {
  if (resolved.backend == Backend::cuda && resolved.gpu < 0)
    resolved.gpu = detail::current_device();
  return resolved;
}

#else

detail::CurrentGpu::CurrentGpu(int gpu) {
  if (gpu < 0) return;
  throw DeviceError("an array is on a GPU, but this build of Lockstep was made without nvcc");
}

detail::CurrentGpu::~CurrentGpu() = default;

Execution internal::on_present_gpu(Execution resolved) { return resolved; }

std::string internal::why_gpu_is_unusable() { return "this build was made without nvcc"; }

#endif

int internal::gpu_of(const Execution& wanted) { return wanted.gpu < 0 ? -1 : resolve(wanted).gpu; }

std::string internal::note_on_unused_gpu(const Execution& wanted) {
  if (wanted.backend != Backend::automatic || !device_available()) return "";
  const detail::CurrentGpu chosen(wanted.gpu);
  const std::string why = why_gpu_is_unusable();
  return why.empty() ? why : "ran on the CPU, with the same results, as " + why;
}

}  // namespace lockstep
