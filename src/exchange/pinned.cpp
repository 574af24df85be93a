#include "exchange/pinned.hpp"

#include <cstring>

#include <lockstep/coop/device.hpp>

#include "runtime/buffer.hpp"

namespace lockstep::internal {

std::shared_ptr<void> allocate_pinned(const Execution& execution, std::size_t bytes) {
#if LOCKSTEP_HAS_CUDA
  if (uses_device_memory(execution)) {
    void* memory = nullptr;
    check_cuda(cudaHostAlloc(&memory, bytes, cudaHostAllocMapped), "allocating pinned memory");
    std::memset(memory, 0, bytes);
    return {memory, cudaFreeHost};
  }
#endif
  return allocate_bytes(execution, bytes);
}

void enqueue_copy(const Execution& execution, void* target, const void* source, std::size_t bytes) {
#if LOCKSTEP_HAS_CUDA
  if (uses_device_memory(execution) && bytes > 0) {
    return check_cuda(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, execution.stream),
                      "copying to or from the GPU");
  }
#endif
  copy_bytes(execution, target, source, bytes);
}

}  // namespace lockstep::internal
