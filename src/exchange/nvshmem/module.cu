// liblockstep-nvshmem.so: the only part of the library that calls NVSHMEM. It keeps to what works
// when ranks share a GPU: puts, signals, polls inside kernels and allocation.
#include <nvshmem.h>
#include <nvshmemx.h>

#include <array>
#include <cstring>
#include <string>

#include "comm/modules.hpp"
#include "exchange/gpu/kernel_link.hpp"

namespace lockstep::internal {
namespace {

struct NvshmemFabric {
  static constexpr int threads = 512;

  __device__ static void put(int rank, std::byte* target, const std::byte* source,
                             std::size_t bytes, std::uint64_t* signal, std::uint64_t value) {
    nvshmemx_putmem_signal_nbi_block(target, source, bytes, signal, value, NVSHMEM_SIGNAL_SET,
                                     rank);
  }
  __device__ static void signal(int rank, std::uint64_t* word, std::uint64_t value) {
    nvshmemx_signal_op(word, value, NVSHMEM_SIGNAL_SET, rank);
  }
  /// Polled, because nvshmem_signal_wait_until has no deadline.
  __device__ static bool has_reached(std::uint64_t* word, std::uint64_t value) {
    return nvshmem_uint64_test(word, NVSHMEM_CMP_GE, value) != 0;
  }
  __device__ static void pause(std::uint64_t /*nanoseconds_waited*/) {}
  __device__ static std::uint64_t nanoseconds() {
    std::uint64_t now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
  }
  __device__ static void fence_for_host() { __threadfence_system(); }
};

void check_nvshmem(int status, const char* what) {
  if (status == 0) return;
  throw DeviceError(std::string(what) + ": NVSHMEM reports error " + std::to_string(status));
}

class SymmetricSegment : public KernelSegment {
 public:
  SymmetricSegment(int device, std::size_t bytes) : device_(device) {
    check_cuda(cudaSetDevice(device), "choosing the GPU");
    memory_ = nvshmem_align(128, bytes);
    if (memory_ == nullptr) {
      throw DeviceError("NVSHMEM has no room for " + std::to_string(bytes) +
                        " more bytes: raise NVSHMEM_SYMMETRIC_SIZE");
    }
    check_cuda(cudaMemset(memory_, 0, bytes), "clearing GPU memory");
    check_cuda(cudaStreamSynchronize(nullptr), "waiting for the GPU");
  }

  std::byte* own() const override { return static_cast<std::byte*>(memory_); }

  void free() override {
    check_cuda(cudaSetDevice(device_), "choosing the GPU");
    nvshmem_free(memory_);
  }

  void run(Step step, const KernelLinkData& link, Stream stream) override {
    const StepKernel<NvshmemFabric> kernel{step, link, {}};
    launch(on_device, kernel.shape(stream), kernel);
  }

 private:
  int device_;
  void* memory_ = nullptr;
};

class Module : public NvshmemModule {
 public:
  void check_fits() override {
    std::array<int, 3> found{};
    nvshmemx_vendor_get_version_info(&found[0], &found[1], &found[2]);
    const std::array built{NVSHMEM_VENDOR_MAJOR_VERSION, NVSHMEM_VENDOR_MINOR_VERSION,
                           NVSHMEM_VENDOR_PATCH_VERSION};
    const auto text = [](const std::array<int, 3>& version) {
      return std::to_string(version[0]) + "." + std::to_string(version[1]) + "." +
             std::to_string(version[2]);
    };
    if (found[0] != built[0] || found < built) {
      throw DeviceError("NVSHMEM " + text(found) + " is loaded, but Lockstep was built for " +
                        text(built) + "; use the mpi transport");
    }
    cudaFuncAttributes attributes{};
    check_cuda(cudaFuncGetAttributes(&attributes, detail::kernel_entry<StepKernel<NvshmemFabric>>),
               "loading the kernels of the nvshmem transport on this GPU");
  }

  bool is_running() override { return nvshmemx_init_status() != NVSHMEM_STATUS_NOT_INITIALIZED; }

  std::vector<char> make_id() override {
    nvshmemx_uniqueid_t id = NVSHMEMX_UNIQUEID_INITIALIZER;
    check_nvshmem(nvshmemx_get_uniqueid(&id), "opening the ranks' meeting point");
    const auto* bytes = reinterpret_cast<const char*>(&id);
    return {bytes, bytes + sizeof id};
  }

  void start(const std::vector<char>& id_bytes, int rank, int size, int device) override {
    device_ = device;
    check_cuda(cudaSetDevice(device), "choosing the GPU");
    nvshmemx_uniqueid_t id = NVSHMEMX_UNIQUEID_INITIALIZER;
    std::memcpy(&id, id_bytes.data(), sizeof id);
    nvshmemx_init_attr_t attributes = NVSHMEMX_INIT_ATTR_INITIALIZER;
    check_nvshmem(nvshmemx_set_attr_uniqueid_args(rank, size, &id, &attributes),
                  "naming the ranks");
    check_nvshmem(nvshmemx_init_attr(NVSHMEMX_INIT_WITH_UNIQUEID, &attributes), "starting");
  }

  std::shared_ptr<KernelSegment> allocate(std::size_t bytes) override {
    return std::make_shared<SymmetricSegment>(device_, bytes);
  }

  void finish() override {
    if (cudaSetDevice(device_) == cudaSuccess) nvshmem_finalize();
  }

 private:
  int device_ = 0;
};

}  // namespace
}  // namespace lockstep::internal

extern "C" LOCKSTEP_VISIBLE void* lockstep_nvshmem_module() {
  return static_cast<lockstep::internal::NvshmemModule*>(new lockstep::internal::Module);
}
