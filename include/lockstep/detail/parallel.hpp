// How a generic pass reaches the CPU's threads and vectors, and the GPU or its emulation.
#pragma once

#include <cstddef>
#include <cstdint>

#include <lockstep/coop/launch.hpp>
#include <lockstep/detail/threads.hpp>
#include <lockstep/execution.hpp>

namespace lockstep::detail {

inline bool runs_kernels(const Execution& resolved) {
  return resolved.backend == Backend::cuda || resolved.backend == Backend::emulate;
}

/// With `Kernel::max_threads` threads a block.
template <class Kernel, class... Args>
static void launch_on(const Execution& resolved, const Extent& blocks, std::size_t shared_bytes,
                      const Kernel& kernel, const Args&... args) {
  const CurrentGpu gpu(resolved.gpu);
  const LaunchConfig config{blocks, Kernel::max_threads, shared_bytes, resolved.stream};
  if (resolved.backend == Backend::cuda) return launch(on_device, config, kernel, args...);
  launch(OnHost{.cpu_threads = resolved.threads}, config, kernel, args...);
}

}  // namespace lockstep::detail
