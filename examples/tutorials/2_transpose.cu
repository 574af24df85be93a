// Shared memory through a checked window, and a forgotten barrier that the executor finds.
#include <numeric>

#include "tutorial.hpp"

namespace block = lockstep::block;

constexpr int side = 16;

struct Transpose {
  bool forget_barrier = false;

  LOCKSTEP_DEVICE void operator()(float* matrix) const {
    const auto tile = block::window<float>(side * side);
    const lockstep::Dim3 thread = block::thread_id_3d();
    tile.write(thread.y * side + thread.x, matrix[block::thread_id()]);
    if (!forget_barrier) block::barrier();
    matrix[block::thread_id()] = tile.read(thread.x * side + thread.y);
  }
};

constexpr lockstep::LaunchConfig config{.threads = {side, side},
                                        .shared_bytes = sizeof(float) * side * side};

// On a GPU this mistake would often go unnoticed. The executor names the thread and the line.
bool executor_finds_the_mistake() {
  std::vector<float> matrix(side * side);
  try {
    lockstep::launch(lockstep::on_host, config, Transpose{.forget_barrier = true}, matrix.data());
  } catch (const lockstep::MisuseError& error) {
    std::printf("without the barrier: %s\n", error.what());
    return true;
  }
  return false;
}

int main(int argc, char** argv) {
  return tutorial::run(argc, argv, [](auto where) {
    tutorial::Array<float> matrix(side * side);
    std::iota(matrix.begin(), matrix.end(), 0.0F);

    lockstep::launch(where, config, Transpose{}, matrix.data());
    lockstep::synchronize(where);

    for (int i = 0; i < side * side; ++i) {
      const int mirror = i % side * side + i / side;
      tutorial::require(matrix[i] == static_cast<float>(mirror), "rows have become columns");
    }
    tutorial::require(executor_finds_the_mistake(), "the missing barrier is reported");
    return matrix;
  });
}
