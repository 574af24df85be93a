#include "runtime/tensor_core_check.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include <lockstep/coop/atomics.hpp>
#include <lockstep/coop/launch.hpp>
#include <lockstep/coop/matrix.hpp>

#ifdef __CUDACC__
#include "runtime/gpu_choice.hpp"
#include "runtime/relaxed_capture.hpp"
#include "runtime/stream_scratch.hpp"
#endif

namespace lockstep::internal {
namespace {

constexpr int trials = 96;

/// Multiplies fragments both ways, and counts the entries that differ.
struct CompareUnits {
  static constexpr int max_threads = lane::width;

  std::uint32_t* failures;

  /// Blocks take turns at ordinary values, at products near underflow, and at signed zeros.
  LOCKSTEP_DEVICE static double draw(std::uint64_t& state, int factors) {
    state = (state ^ state >> 29) * 0xbf58476d1ce4e5b9 + 0x9e3779b97f4a7c15;
    const double value = static_cast<double>(static_cast<std::int64_t>(state)) * 0x1p-63;
    if (block::id() % 3 == 1) return value * (factors == 1 ? 0x1p-520 : 0x1p-1040);
    return block::id() % 3 == 2 && (state >> 20) % 8 != 0 ? value * 0 : value;
  }

  template <matrix::Unit unit>
  LOCKSTEP_DEVICE static void multiply(double (&large)[4], double (&small)[2]) {
    std::uint64_t state = (grid::thread_id() + 1) * 0x94d049bb133111eb;
    double a[4];
    double b[2];
    for (double& value : a) value = draw(state, 1);
    for (double& value : b) value = draw(state, 1);
    for (double& value : large) value = draw(state, 2);
    for (double& value : small) value = draw(state, 2);
    any_nan::multiply_add_16x8x8<unit>(large, a, b);
    const double a_of_one_step[2] = {a[3], a[0]};
    any_nan::multiply_add_16x8x4<unit>(large, a_of_one_step, b[1]);
    any_nan::multiply_add_8x8x4<unit>(small, a[0], b[0]);
  }

  LOCKSTEP_DEVICE void operator()() const {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
    atomic_add(failures, 1);  // There is no such instruction.
#endif
    double large[2][4];
    double small[2][2];
    multiply<matrix::Unit::tensor_cores>(large[0], small[0]);
    multiply<matrix::Unit::plain_fma>(large[1], small[1]);
    for (int entry = 0; entry < 4; ++entry) compare(large[0][entry], large[1][entry]);
    for (int entry = 0; entry < 2; ++entry) compare(small[0][entry], small[1][entry]);
  }

  LOCKSTEP_DEVICE void compare(double left, double right) const {
    if (detail::to_bits(left) != detail::to_bits(right)) {
      atomic_add(failures, 1);
    }
  }
};

#ifdef __CUDACC__
/// On a stream of its own, because it waits for the answer.
bool compare_on_gpu() {
  const RelaxedCapture relaxed;
  Stream stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  const std::unique_ptr<CUstream_st, cudaError_t (*)(Stream)> owner(stream, cudaStreamDestroy);
  const StreamScratch counter(sizeof(std::uint32_t), stream);
  counter.fill(0);
  launch(on_device, {.blocks = trials, .threads = lane::width, .stream = stream},
         CompareUnits{counter.as<std::uint32_t>()});
  std::uint32_t failures = 0;
  check_cuda(cudaMemcpyAsync(&failures, counter.as<std::uint32_t>(), sizeof failures,
                             cudaMemcpyDeviceToHost, stream),
             "testing the tensor cores");
  check_cuda(cudaStreamSynchronize(stream), "testing the tensor cores");
  return failures == 0;
}
#endif

}  // namespace

#ifdef __CUDACC__
/// This file's kernel stands for all, as they are compiled for the same GPUs.
std::string why_gpu_is_unusable() {
  thread_local int usable = -1;
  const int device = detail::current_device();
  if (device == usable) return "";
  if (detail::device_attribute(cudaDevAttrMemoryPoolsSupported) == 0) {
    return "the GPU or its driver has no memory pools";
  }
  const RelaxedCapture relaxed;
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, detail::kernel_entry<CompareUnits>);
  if (status == cudaSuccess) {
    usable = device;
    return "";
  }
  cudaGetLastError();
  return "the GPU, of compute capability " +
         std::to_string(detail::device_attribute(cudaDevAttrComputeCapabilityMajor)) + "." +
         std::to_string(detail::device_attribute(cudaDevAttrComputeCapabilityMinor)) +
         ", cannot load this build's kernels (" + cudaGetErrorString(status) + ")";
}

bool tensor_cores_chain_exactly(OnDevice /*device*/) {
  static std::mutex mutex;
  static std::map<int, bool> verdicts;
  const int device = detail::current_device();
  const std::scoped_lock lock(mutex);
  if (!verdicts.contains(device)) verdicts.emplace(device, compare_on_gpu());
  return verdicts[device];
}
#else
bool tensor_cores_chain_exactly(const OnHost& host) {
  std::uint32_t failures = 0;
  launch(host, {.blocks = trials, .threads = lane::width}, CompareUnits{&failures});
  return failures == 0;
}
#endif

}  // namespace lockstep::internal
