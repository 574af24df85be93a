#include <lockstep/coop.hpp>

namespace block = lockstep::block;

struct DeviceOnlyProduct {
  __device__ int operator()(int a, int b) const { return a * b; }
};

__global__ void own_kernel(int* result) {
  __shared__ int storage[5];
  const block::Window<int> window(storage, 5);
  window.write(threadIdx.x, block::inclusive_scan(1, lockstep::Sum{}));
  block::barrier();
  const int factor = window.read(4 - threadIdx.x);
  const int product = block::reduce(factor, DeviceOnlyProduct{}, 1);
  const int sum = block::reduce(factor, [](int a, int b) { return a + b; }, 0);
  if (threadIdx.x == 0) *result = product + sum;
}

// NOLINTNEXTLINE(bugprone-exception-escape): an exception fails the test, as it should.
int main() {
  int* result = nullptr;
  if (cudaMallocHost(&result, sizeof(int)) != cudaSuccess) return 0;  // There is no GPU.
  own_kernel<<<1, 5>>>(result);
  lockstep::synchronize();
  return *result == 120 + 15 ? 0 : 1;
}
