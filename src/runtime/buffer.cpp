#include "runtime/buffer.hpp"

#include <cstdlib>
#include <cstring>

#include <fmt/format.h>
#include <sys/mman.h>

#include <lockstep/coop/device.hpp>
#include <lockstep/error.hpp>

#include "runtime/parallel.hpp"

namespace lockstep::internal {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr double mebibyte = 1 << 20;

thread_local std::int64_t waits = 0;

int threads_for(const Execution& execution, std::size_t bytes) {
  return bytes < huge_page ? 1 : resolve_threads(execution.threads);
}

std::shared_ptr<void> allocate_on_host(std::size_t bytes) {
  const bool large = bytes >= 4 * huge_page;
  void* memory = nullptr;
  if (posix_memalign(&memory, large ? huge_page : 128, bytes) != 0) {
    throw Error(fmt::format("out of memory: {:.0f} MiB more were needed", bytes / mebibyte));
  }
#ifdef MADV_HUGEPAGE
  // Page faults are most of the cost of set-up. This is advice, so a refusal does no harm.
  if (large) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return {memory, std::free};
}

#if LOCKSTEP_HAS_CUDA
std::shared_ptr<void> allocate_on_device(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw DeviceError(
        fmt::format("out of GPU memory: {:.0f} MiB more were needed", bytes / mebibyte));
  }
  check_cuda(status, "allocating GPU memory");
  return {memory, cudaFree};
}
#endif

std::shared_ptr<void> allocate([[maybe_unused]] const Execution& execution, std::size_t bytes) {
#if LOCKSTEP_HAS_CUDA
  const detail::CurrentGpu gpu(execution.gpu);
  if (uses_device_memory(execution)) return allocate_on_device(bytes);
#endif
  return allocate_on_host(bytes);
}

}  // namespace

bool is_reachable_from_device([[maybe_unused]] const void* address) {
#if LOCKSTEP_HAS_CUDA
  cudaPointerAttributes attributes{};
  check_cuda(cudaPointerGetAttributes(&attributes, address), "asking where an array is");
  // A thread that has not used the GPU yet is told the type, but no device pointer.
  return attributes.type != cudaMemoryTypeUnregistered || attributes.devicePointer != nullptr;
#else
  return false;
#endif
}

std::shared_ptr<void> allocate_bytes(const Execution& execution, std::size_t bytes) {
  if (bytes == 0) return nullptr;
  std::shared_ptr<void> memory = allocate(execution, bytes);
  clear_bytes(execution, memory.get(), bytes);
  return memory;
}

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

void clear_bytes(const Execution& execution, void* target, std::size_t bytes) {
  if (bytes == 0) return;
#if LOCKSTEP_HAS_CUDA
  if (uses_device_memory(execution)) {
    const detail::CurrentGpu gpu(execution.gpu);
    return check_cuda(cudaMemsetAsync(target, 0, bytes, execution.stream), "clearing GPU memory");
  }
#endif
  // Each thread touches first the pages that it will work on.
  for_each_range(threads_for(execution, bytes), bytes, [&](std::int64_t begin, std::int64_t end) {
    std::memset(static_cast<char*>(target) + begin, 0, end - begin);
  });
}

void enqueue_copy(const Execution& execution, void* target, const void* source, std::size_t bytes) {
  if (bytes == 0) return;
#if LOCKSTEP_HAS_CUDA
  if (uses_device_memory(execution)) {
    const detail::CurrentGpu gpu(execution.gpu);
    return check_cuda(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, execution.stream),
                      "copying to or from the GPU");
  }
#endif
  for_each_range(threads_for(execution, bytes), bytes, [&](std::int64_t begin, std::int64_t end) {
    std::memcpy(static_cast<char*>(target) + begin, static_cast<const char*>(source) + begin,
                end - begin);
  });
}

std::int64_t waits_so_far() { return waits; }

void copy_bytes(const Execution& execution, void* target, const void* source, std::size_t bytes) {
  ++waits;
  enqueue_copy(execution, target, source, bytes);
#if LOCKSTEP_HAS_CUDA
  if (uses_device_memory(execution) && bytes > 0) {
    const detail::CurrentGpu gpu(execution.gpu);
    check_cuda(cudaStreamSynchronize(execution.stream), "waiting for the GPU");
  }
#endif
}

}  // namespace lockstep::internal
