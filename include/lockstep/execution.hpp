// Where work runs. No choice made here changes a bit of any result.
#pragma once

#include <string_view>
#include <vector>

#include <lockstep/coop/launch_config.hpp>

namespace lockstep {

enum class Backend {
  automatic,  ///< `cuda` where there is a GPU that it can use, else `cpu`.
  cuda,
  cpu,        ///< SIMD, with the widest vectors that this processor has.
  reference,  ///< Plain scalar loops: the definition of every result.
  emulate,    ///< The CUDA kernels on the host executor.
};

/// The name used on the command line: "auto", "cuda", "cpu", "reference" or "emulate".
std::string_view backend_name(Backend backend);

/// The inverse of `backend_name`. Throws InputError for any other text.
Backend parse_backend(std::string_view name);

/// The backends that can run on this machine, `reference` first.
std::vector<Backend> available_backends();

struct Execution {
  Backend backend = Backend::automatic;
  int threads = 0;           ///< CPU threads; 0 means the cores that this process may use.
  bool tensor_cores = true;  ///< False keeps `cuda` and `emulate` to their plain-FMA kernels.
  Stream stream = nullptr;   ///< The stream of `cuda`.
  /// The GPU of `cuda`; -1 is the thread's current one. An object keeps the one it was made on.
  int gpu = -1;
};

/// Settles what `wanted` leaves open. Tensor cores stay on only where the device has shown that
/// they compute chains of fused multiply-adds. Throws DeviceError for `cuda` with no GPU.
Execution resolve(const Execution& wanted);

namespace detail {

/// Makes a GPU this thread's current one for as long as it lives. A negative number leaves it.
class CurrentGpu {
 public:
  explicit CurrentGpu(int gpu);
  CurrentGpu(const CurrentGpu&) = delete;
  CurrentGpu& operator=(const CurrentGpu&) = delete;
  ~CurrentGpu();

 private:
  int earlier_ = -1;
};

}  // namespace detail
}  // namespace lockstep
