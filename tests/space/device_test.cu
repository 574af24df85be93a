// What only a GPU can show: its branch-free reciprocal, and the verdict on its tensor cores.
#include <cmath>

#include "space/forms/number.hpp"
#include "space/gpu/side.hpp"
#include "space/runtime/buffer.hpp"
#include "support/backends.hpp"

namespace lockstep::test {
namespace {

using namespace internal;

struct Invert {
  static constexpr int max_threads = 256;

  double* values;
  std::int64_t count;

  LOCKSTEP_DEVICE void operator()() const {
    if (grid::thread_id() < count)
      values[grid::thread_id()] = reciprocal(values[grid::thread_id()]);
  }
};

TEST(Reciprocal, IsCorrectlyRoundedOnTheGpu) {
  if (!device_available()) GTEST_SKIP() << "no GPU";
  // Significands next to a power of two are the hard ones, and the likely ones on a mesh.
  std::vector<double> values = random_values(1 << 22, 1, -4, 4);
  for (int exponent = -900; exponent <= 900; exponent += 9) {
    for (int ulps = -500; ulps <= 500; ++ulps) {
      const double power = std::ldexp(exponent % 2 == 0 ? 1.0 : -1.0, exponent);
      values.push_back(std::bit_cast<double>(std::bit_cast<std::int64_t>(power) + ulps));
    }
  }
  const gpu::OnThisSide on{resolve({Backend::cuda})};
  const auto inverted = Buffer<double>::copy_of(on, values);
  gpu::launch_over(on, inverted.size(), Invert::max_threads, 0,
                   Invert{inverted.data(), inverted.size()});
  for (double& value : values) value = 1 / value;
  EXPECT_TRUE(same_bits(inverted.on(reference_execution).span(), values));
}

TEST(TensorCores, AreUsedOnHopper) {
  cudaDeviceProp gpu{};
  if (!device_available() || cudaGetDeviceProperties(&gpu, 0) != cudaSuccess || gpu.major != 9) {
    GTEST_SKIP() << "no Hopper GPU";
  }
  EXPECT_TRUE(resolve({Backend::cuda}).tensor_cores);
}

}  // namespace
}  // namespace lockstep::test
