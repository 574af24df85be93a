// Each .cu file is a GPU module with a fault word of its own, because a kernel can find nothing
// else without set-up. This is the list of those that synchronize must look at.
#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

#include <lockstep/coop/config.hpp>
#include <lockstep/coop/launch_config.hpp>

#ifdef __CUDACC__
#include <lockstep/coop/device.hpp>
#endif

namespace lockstep::detail {

/// Enlists a module for as long as it is loaded.
class LOCKSTEP_VISIBLE DeviceModule {
 public:
  /// Waits for a stream, then returns the module's fault word and clears it.
  using TakeFault = std::uint32_t (*)(Stream);

  explicit DeviceModule(TakeFault take_fault) : take_fault_(take_fault) {
    const std::scoped_lock lock(list().mutex);
    list().modules.push_back(take_fault_);
  }
  ~DeviceModule() {
    const std::scoped_lock lock(list().mutex);
    std::erase(list().modules, take_fault_);
  }
  DeviceModule(const DeviceModule&) = delete;
  DeviceModule& operator=(const DeviceModule&) = delete;

  static std::vector<TakeFault> enlisted() {
    const std::scoped_lock lock(list().mutex);
    return list().modules;
  }

 private:
  struct List {
    std::mutex mutex;
    std::vector<TakeFault> modules;
  };

  static List& list() {
    static List instance;
    return instance;
  }

  TakeFault take_fault_;
};

#ifdef __CUDACC__
static __device__ std::uint32_t module_fault_word;

static inline std::uint32_t take_module_fault(Stream stream) {
  void* address = nullptr;
  std::uint32_t word = 0;
  check_cuda(cudaGetSymbolAddress(&address, module_fault_word), "finding the fault word");
  check_cuda(cudaMemcpyAsync(&word, address, sizeof word, cudaMemcpyDeviceToHost, stream),
             "waiting for the GPU");
  check_cuda(cudaStreamSynchronize(stream), "waiting for the GPU");
  if (word != 0) {
    check_cuda(cudaMemsetAsync(address, 0, sizeof word, stream), "clearing the fault word");
    check_cuda(cudaStreamSynchronize(stream), "clearing the fault word");
  }
  return word;
}

static inline void enlist_this_module() { static const DeviceModule module(take_module_fault); }
#else
static inline void enlist_this_module() {}
#endif

}  // namespace lockstep::detail
