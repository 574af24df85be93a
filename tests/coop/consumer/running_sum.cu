#include "running_sum.hpp"

#include <lockstep/array.hpp>

// NOLINTNEXTLINE(bugprone-exception-escape): an exception fails the test, as it should.
int main() {
  if (count_on_host().back() != 96) return 1;
  float* values = nullptr;
  if (cudaMallocHost(&values, 96 * sizeof(float)) != cudaSuccess) return 0;  // There is no GPU.
  for (int i = 0; i < 96; ++i) values[i] = 1;
  lockstep::launch(lockstep::on_device, {.blocks = 1, .threads = 96}, RunningSum{}, values, values);
  lockstep::synchronize();
  return values[95] == 96 ? 0 : 1;
}
