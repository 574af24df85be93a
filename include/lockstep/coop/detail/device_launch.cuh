// The __global__ function around a kernel object. Everything here is static, so that a launch and
// its fault word belong to the same module.
#pragma once

#include <cstddef>
#include <string>

#include <lockstep/coop/detail/device_modules.hpp>
#include <lockstep/coop/device.hpp>
#include <lockstep/coop/launch_config.hpp>

namespace lockstep::detail {

/// nvcc takes 0 for "not given".
template <class Kernel>
inline constexpr int min_blocks_of = 0;
template <class Kernel>
  requires requires { Kernel::min_blocks; }
inline constexpr int min_blocks_of<Kernel> = Kernel::min_blocks;

template <class Kernel>
inline constexpr int thread_bound_of = BoundedKernel<Kernel> ? max_threads_of<Kernel> : 0;

template <class Kernel, class... Args>
static __global__ void __launch_bounds__(thread_bound_of<Kernel>, min_blocks_of<Kernel>)
    kernel_entry(const __grid_constant__ Kernel kernel, const __grid_constant__ Args... args) {
  kernel(args...);
}

// Whatever takes an entry is static: another library's copy would ask another CUDA runtime.

static inline std::size_t static_shared_bytes(const void* entry) {
  cudaFuncAttributes attributes{};
  check_cuda(cudaFuncGetAttributes(&attributes, entry), "loading a kernel");
  return attributes.sharedSizeBytes;
}

/// Raises the kernel's limit to the device's, not to this launch's need, which could lower it
/// under a launch from another thread.
static inline void allow_shared_memory(const void* entry, std::size_t fixed,
                                       std::size_t requested) {
  constexpr std::size_t default_limit = 48 << 10;
  if (requested <= default_limit - fixed) return;
  const int limit = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  const int available = limit - static_cast<int>(fixed);
  if (requested > static_cast<std::size_t>(available)) {
    refuse_shared_bytes(requested, available, "this GPU");
  }
  check_cuda(cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize, available),
             "raising a kernel's shared memory");
}

inline dim3 to_cuda(const Extent& extent) {
  return {static_cast<unsigned>(extent.x), static_cast<unsigned>(extent.y),
          static_cast<unsigned>(extent.z)};
}

/// The kernel's entry, ready for the launch's shared memory.
template <class Kernel, class... Args>
static const void* entry_for(const LaunchConfig& config) {
  LOCKSTEP_REFUSE_RELAXED_CONSTEXPR(sizeof(Kernel) == 0);
  const auto* entry = reinterpret_cast<const void*>(&kernel_entry<Kernel, Args...>);
  if (config.shared_bytes > 0) {
    static const std::size_t fixed = static_shared_bytes(entry);
    allow_shared_memory(entry, fixed, config.shared_bytes);
  }
  return entry;
}

static inline int resident_blocks(const void* entry, const LaunchConfig& config) {
  int each = 0;
  check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                 &each, entry, static_cast<int>(config.threads.count()), config.shared_bytes),
             "counting a kernel's resident blocks");
  return each * device_attribute(cudaDevAttrMultiProcessorCount);
}

template <class Kernel, class... Args>
static void launch_on_device(const LaunchConfig& config, const Kernel& kernel, Args&... args) {
  const void* entry = entry_for<Kernel, Args...>(config);
  void* parameters[] = {const_cast<Kernel*>(&kernel), static_cast<void*>(&args)...};
  const dim3 blocks = to_cuda(config.blocks);
  const dim3 threads = to_cuda(config.threads);
  if (config.resident) {
    const int most = resident_blocks(entry, config);
    if (config.blocks.count() > most) refuse_resident_blocks(config, most, "this GPU");
  }
  check_cuda(config.resident ? cudaLaunchCooperativeKernel(entry, blocks, threads, parameters,
                                                           config.shared_bytes, config.stream)
                             : cudaLaunchKernel(entry, blocks, threads, parameters,
                                                config.shared_bytes, config.stream),
             "launching a kernel");
  enlist_this_module();
}

}  // namespace lockstep::detail
