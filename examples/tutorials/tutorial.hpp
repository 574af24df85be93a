// What the tutorials share. Run one with no argument for the host executor, or with `device` to
// run it on the GPU as well and compare the bits.
#pragma once

#include <cstdio>
#include <cstring>
#include <memory_resource>
#include <stdexcept>
#include <string_view>
#include <vector>

#include <lockstep/coop.hpp>

namespace tutorial {

/// Under `device`, its memory is pinned, so that the CPU and the GPU can both use it.
template <class T>
using Array = std::pmr::vector<T>;

inline void require(bool condition, const char* claim) {
  if (!condition) throw std::runtime_error(claim);
}

#ifdef __CUDACC__
class PinnedMemory : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    void* memory = nullptr;
    lockstep::check_cuda(cudaMallocHost(&memory, bytes), "allocating pinned memory");
    return memory;
  }
  void do_deallocate(void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    cudaFreeHost(memory);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};
#endif

inline bool prepare_gpu() {
#ifdef __CUDACC__
  static PinnedMemory pinned;
  if (cudaFree(nullptr) != cudaSuccess) return false;
  std::pmr::set_default_resource(&pinned);
  return true;
#else
  return false;
#endif
}

/// `lesson` takes on_host or on_device, and returns an Array of its results.
template <class Lesson>
int run(int argc, char** argv, Lesson lesson) try {
  const auto on_cpu = lesson(lockstep::on_host);
  std::puts("right on the host executor");
  if (argc < 2) return 0;

  require(std::string_view(argv[1]) == "device", "the only argument is `device`");
  if (!prepare_gpu()) {
    std::puts("no GPU");
    return 77;
  }
  const auto on_gpu = lesson(lockstep::on_device);
  require(on_gpu.size() == on_cpu.size() &&
              std::memcmp(on_gpu.data(), on_cpu.data(), on_cpu.size() * sizeof(on_cpu[0])) == 0,
          "both sides give the same bits");
  std::puts("the same bits on the GPU");
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "failed: %s\n", error.what());
  return 1;
}

}  // namespace tutorial
