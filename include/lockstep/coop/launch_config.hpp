// Where a kernel runs, and in what shape.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>

#include <lockstep/error.hpp>

struct CUstream_st;

namespace lockstep {

/// The same type as cudaStream_t, without the CUDA headers.
using Stream = CUstream_st*;

/// A size in one to three dimensions: `96`, `{8, 8}` or `{8, 4, 2}`, from any integer types.
struct Extent {
  std::int64_t x = 1;
  std::int64_t y = 1;
  std::int64_t z = 1;

  constexpr Extent() = default;
  template <std::integral X, std::integral Y = int, std::integral Z = int>
  constexpr Extent(X size_x, Y size_y = 1, Z size_z = 1)
      : x(static_cast<std::int64_t>(size_x)),
        y(static_cast<std::int64_t>(size_y)),
        z(static_cast<std::int64_t>(size_z)) {}

  constexpr std::int64_t count() const { return x * y * z; }
};

struct LaunchConfig {
  Extent blocks = 1;  ///< A launch of no blocks does nothing.
  Extent threads = 1;
  std::size_t shared_bytes = 0;
  Stream stream = nullptr;  ///< The host ignores it.
  bool resident = false;    ///< All blocks run at once, so that they may wait for each other.
};

/// The CPU. For kernels that means the host executor.
struct OnHost {
  int cpu_threads = 0;     ///< 0 is as many as the process may use.
  std::uint64_t seed = 0;  ///< 0 runs blocks and threads in ascending order; others shuffle them.
  std::size_t stack_bytes = 256 << 10;  ///< Of each kernel thread.
  double wait_limit_seconds = 10;       ///< After which wait_until counts as a deadlock.
};

/// The current CUDA device.
struct OnDevice {};

inline constexpr OnHost on_host;
inline constexpr OnDevice on_device;

namespace detail {

inline std::string describe(const Extent& extent) {
  if (extent.y == 1 && extent.z == 1) return std::to_string(extent.x);
  return std::to_string(extent.x) + " x " + std::to_string(extent.y) + " x " +
         std::to_string(extent.z);
}

inline bool within(const Extent& extent, int least, const Extent& most) {
  return extent.x >= least && extent.y >= least && extent.z >= least && extent.x <= most.x &&
         extent.y <= most.y && extent.z <= most.z && extent.count() <= most.x;
}

/// Applies the GPU's limits on both sides, so that a launch that the executor takes is portable.
inline void check_shape(const LaunchConfig& config, int max_threads) {
  if (!within(config.threads, 1, {1024, 1024, 64})) {
    throw InputError("cannot launch blocks of " + describe(config.threads) +
                     " threads: a block has 1 to 1024, and at most 64 along z");
  }
  if (config.threads.count() > max_threads) {
    throw InputError("cannot launch blocks of " + describe(config.threads) +
                     " threads: the kernel's max_threads is " + std::to_string(max_threads));
  }
  if (!within(config.blocks, 0, {INT32_MAX, 65535, 65535})) {
    throw InputError("cannot launch " + describe(config.blocks) +
                     " blocks: a grid has 0 to 2147483647, and at most 65535 along y and z");
  }
}

[[noreturn]] inline void refuse_shared_bytes(std::size_t requested, std::size_t available,
                                             const char* gpu) {
  throw InputError("cannot launch with " + std::to_string(requested) + " bytes of shared memory: " +
                   gpu + " leaves the kernel " + std::to_string(available));
}

[[noreturn]] inline void refuse_resident_blocks(const LaunchConfig& config, int most,
                                                const char* gpu) {
  throw InputError("cannot have " + describe(config.blocks) + " blocks of " +
                   describe(config.threads) + " threads resident: " + gpu + " holds " +
                   std::to_string(most) + ". Ask resident_blocks for their number");
}

inline void check_cpu_threads(const OnHost& host) {
  if (host.cpu_threads < 0) {
    throw InputError("cpu_threads must not be negative, but is " +
                     std::to_string(host.cpu_threads));
  }
}

template <class Kernel>
concept BoundedKernel = requires { Kernel::max_threads; };

template <class Kernel>
inline constexpr int max_threads_of = 1024;
template <BoundedKernel Kernel>
inline constexpr int max_threads_of<Kernel> = Kernel::max_threads;

}  // namespace detail
}  // namespace lockstep
