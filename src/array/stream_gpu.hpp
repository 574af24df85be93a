#pragma once

#include <cstddef>
#include <list>
#include <string>

#include <lockstep/coop/device.hpp>

#include "array/arguments.hpp"
#include "runtime/stream_scratch.hpp"

namespace lockstep::array::backend {

/// What one call of an array function needs of the current GPU, beside its kernels.
class StreamGpu {
 public:
  static constexpr OnDevice where{};
  Stream stream;

  explicit StreamGpu(Stream given) : stream(given) {}

  static int multiprocessors() { return detail::device_attribute(cudaDevAttrMultiProcessorCount); }

  /// A kernel that read a host pointer would take the whole CUDA context down with it.
  static void check_reachable(const void* pointer, const char* name) {
    check_not_null(pointer, name);
    cudaPointerAttributes attributes{};
    check_cuda(cudaPointerGetAttributes(&attributes, pointer), "examining a pointer");
    if (attributes.type == cudaMemoryTypeUnregistered &&
        detail::device_attribute(cudaDevAttrPageableMemoryAccess) == 0) {
      throw InputError(std::string(name) + " is in host memory, which the GPU cannot reach");
    }
  }

  /// It is freed, in stream order, when this object ends.
  void* scratch(std::size_t bytes) {
    return scratch_.emplace_back(std::max<std::size_t>(bytes, 1), stream).as<void>();
  }

  void* filled_scratch(std::size_t bytes, unsigned char byte) {
    void* const memory = scratch(bytes);
    scratch_.back().fill(byte);
    return memory;
  }

  /// Waits for the stream.
  void fetch(void* to_host, const void* from, std::size_t bytes) const {
    check_cuda(cudaMemcpyAsync(to_host, from, bytes, cudaMemcpyDefault, stream),
               "fetching a result");
    check_cuda(cudaStreamSynchronize(stream), "waiting for a result");
  }

 private:
  std::list<internal::StreamScratch> scratch_;
};

}  // namespace lockstep::array::backend
