#include <algorithm>
#include <chrono>

#include <lockstep/error.hpp>

#include "benchmark.hpp"

#if LOCKSTEP_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

namespace lockstep::bench {
namespace {

double median_of(const std::function<double()>& sample, int warm_ups, int runs) {
  for (int run = 0; run < warm_ups; ++run) sample();
  std::vector<double> seconds(runs);
  std::generate(seconds.begin(), seconds.end(), sample);
  std::sort(seconds.begin(), seconds.end());
  return seconds[runs / 2];
}

}  // namespace

double median_seconds(const std::function<void()>& work, int runs) {
  const auto sample = [&] {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  return median_of(sample, 1, runs);
}

#if LOCKSTEP_HAS_CUDA
double median_device_seconds(const std::function<void()>& enqueue, int runs) {
  const auto check = [](cudaError_t status) {
    if (status != cudaSuccess) throw DeviceError(cudaGetErrorString(status));
  };
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  const auto sample = [&] {
    check(cudaEventRecord(start));
    enqueue();
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    return milliseconds * 1e-3;
  };
  const double median = median_of(sample, 3, runs);
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  return median;
}
#else
double median_device_seconds(const std::function<void()>& /*enqueue*/, int /*runs*/) {
  throw DeviceError("this build has no CUDA");
}
#endif

}  // namespace lockstep::bench
