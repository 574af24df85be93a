// Runs a kernel: an object with a const LOCKSTEP_DEVICE operator(), which every thread calls with
// the launch's arguments. It may have `static constexpr int max_threads` and, with that,
// `min_blocks`, which become its __launch_bounds__.
#pragma once

#include <exception>

#include <lockstep/coop/detail/device_modules.hpp>
#include <lockstep/coop/detail/executor.hpp>
#include <lockstep/coop/errors.hpp>
#include <lockstep/coop/launch_config.hpp>

#ifdef __CUDACC__
#include <lockstep/coop/detail/device_launch.cuh>
#endif

namespace lockstep {

/// Returns when the kernel has finished. Throws MisuseError, FaultError or what the kernel threw.
template <class Kernel, class... Args>
void launch(const OnHost& host, const LaunchConfig& config, const Kernel& kernel,
            const Args... args) {
  detail::check_shape(config, detail::max_threads_of<Kernel>);
  const auto body = [&] { kernel(args...); };
  using Body = decltype(body);
  detail::executor::run(
      host, config, [](const void* closure) { (*static_cast<Body*>(closure))(); }, &body);
}

/// Enqueues the kernel on the stream. It neither allocates nor waits, so a graph can capture it.
/// In a file that nvcc did not compile, it throws DeviceError.
template <class Kernel, class... Args>
static void launch(OnDevice /*device*/, const LaunchConfig& config,
                   [[maybe_unused]] const Kernel& kernel, [[maybe_unused]] Args... args) {
  detail::check_shape(config, detail::max_threads_of<Kernel>);
#ifdef __CUDACC__
  if (config.blocks.count() > 0) detail::launch_on_device(config, kernel, args...);
#else
  throw DeviceError("cannot launch on the GPU from a file that nvcc did not compile");
#endif
}

/// How many blocks to ask for in a `resident` launch with these arguments; `config.blocks` is not
/// read. On the host it is a few for each CPU thread, though as many may run as on an H100.
template <class Kernel, class... Args>
int resident_blocks(const OnHost& host, const LaunchConfig& config, const Kernel& /*kernel*/,
                    const Args&... /*args*/) {
  detail::check_shape({.threads = config.threads}, detail::max_threads_of<Kernel>);
  return detail::executor::resident_blocks(host);
}

/// The most that the GPU holds.
template <class Kernel, class... Args>
static int resident_blocks(OnDevice /*device*/, const LaunchConfig& config,
                           const Kernel& /*kernel*/, Args... /*args*/) {
  detail::check_shape({.threads = config.threads}, detail::max_threads_of<Kernel>);
#ifdef __CUDACC__
  return detail::resident_blocks(detail::entry_for<Kernel, Args...>(config), config);
#else
  throw DeviceError("cannot launch on the GPU from a file that nvcc did not compile");
#endif
}

/// Nothing is left to wait for; it lets one source serve both sides.
inline void synchronize(const OnHost& /*host*/, Stream /*stream*/ = nullptr) {}

/// Waits for the stream. Throws DeviceError if a kernel crashed, and FaultError if one on this GPU
/// has recorded a fault since the last call. That check copies one word for each .cu file that has
/// launched or synchronized.
static inline void synchronize(OnDevice /*device*/ = {}, Stream stream = nullptr) {
  detail::enlist_this_module();
  detail::Faults faults;
  for (const auto take_fault : detail::DeviceModule::enlisted()) take_fault(stream, faults);
  if (faults.window_word != 0) throw FaultError(faults.window_word);
  if (faults.other) std::rethrow_exception(faults.other);
}

}  // namespace lockstep
