#include <lockstep/execution.hpp>

#include <lockstep/coop/device.hpp>
#include <lockstep/error.hpp>

#include "runtime/gpu_choice.hpp"
#include "runtime/names.hpp"
#include "runtime/parallel.hpp"
#include "runtime/tensor_core_check.hpp"

namespace lockstep {

using namespace internal;

namespace {

constexpr Names<Backend, 5> names{"backend",
                                  {{
                                      {Backend::automatic, "auto"},
                                      {Backend::cuda, "cuda"},
                                      {Backend::cpu, "cpu"},
                                      {Backend::reference, "reference"},
                                      {Backend::emulate, "emulate"},
                                  }}};

bool has_usable_gpu(int gpu) {
  if (!device_available()) return false;
  const detail::CurrentGpu chosen(gpu);
  return why_gpu_is_unusable().empty();
}

}  // namespace

std::string_view backend_name(Backend backend) { return names.name_of(backend); }

Backend parse_backend(std::string_view name) { return names.parse(name); }

std::vector<Backend> available_backends() {
  std::vector<Backend> backends{Backend::reference, Backend::cpu, Backend::emulate};
  if (has_usable_gpu(-1)) backends.push_back(Backend::cuda);
  return backends;
}

Execution resolve(const Execution& wanted) {
  Execution execution = wanted;
  execution.threads = resolve_threads(wanted.threads);
  if (wanted.backend == Backend::automatic) {
    execution.backend = has_usable_gpu(wanted.gpu) ? Backend::cuda : Backend::cpu;
  }
  if (execution.backend != Backend::cuda) {
    execution.gpu = -1;
    return execution;
  }

#if LOCKSTEP_HAS_CUDA
  if (!device_available()) {
    throw DeviceError(
        "the cuda backend found no usable NVIDIA GPU and driver; the cpu backend gives the same "
        "results");
  }
  const detail::CurrentGpu chosen(wanted.gpu);
  if (const std::string why = why_gpu_is_unusable(); !why.empty()) {
    throw DeviceError("the cuda backend cannot run, as " + why +
                      "; the cpu backend gives the same results");
  }
  execution.tensor_cores = wanted.tensor_cores && internal::tensor_cores_chain_exactly(on_device);
  return execution;
#else
  throw DeviceError(
      "the cuda backend cannot use a GPU, as this build was made without nvcc; the cpu backend "
      "gives the same results");
#endif
}

}  // namespace lockstep
