#include "space/gpu/tensor_core_check.hpp"

#include <bit>
#include <cstdint>
#include <map>
#include <mutex>

#include "runtime/buffer.hpp"
#include "runtime/side.hpp"

namespace lockstep::internal::gpu {
namespace {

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
    matrix::multiply_add_16x8x8<unit>(large, a, b);
    matrix::multiply_add_8x8x4<unit>(small, a[0], b[0]);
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
    if (std::bit_cast<std::uint64_t>(left) != std::bit_cast<std::uint64_t>(right)) {
      atomic_add(failures, 1);
    }
  }
};

bool run_comparison(const OnThisSide& on) {
  constexpr int trials = 96;
  const Buffer<std::uint32_t> failures(on, 1);
  launch_over(on, trials, 1, 0, CompareUnits{failures.data()});
  return failures.on(host_side(on))[0] == 0;
}

}  // namespace

bool tensor_cores_chain_exactly(const OnThisSide& on) {
#ifdef __CUDACC__
  static std::mutex mutex;
  static std::map<int, bool> verdicts;
  int device = 0;
  check_cuda(cudaGetDevice(&device), "finding the current GPU");
  const std::lock_guard lock(mutex);
  if (!verdicts.contains(device)) verdicts[device] = run_comparison(on);
  return verdicts[device];
#else
  return run_comparison(on);
#endif
}

}  // namespace lockstep::internal::gpu
