// A reduction over a struct with an operation of your own: mean and variance in one pass.
// The kernel's own arithmetic has equal bits too, because the program links lockstep::strict.
#include <cmath>

#include "tutorial.hpp"

namespace block = lockstep::block;

struct Moments {
  float count = 0;
  float mean = 0;
  float squares = 0;  // Of the deviations from the mean.
};

struct Pool {
  LOCKSTEP_DEVICE Moments operator()(const Moments& a, const Moments& b) const {
    if (b.count == 0) return a;
    const float count = a.count + b.count;
    const float step = b.mean - a.mean;
    const float weight = b.count / count;
    return {count, a.mean + step * weight, a.squares + b.squares + step * step * a.count * weight};
  }
};

// A block for each row.
struct LayerNorm {
  int columns;

  LOCKSTEP_DEVICE void operator()(float* matrix) const {
    float* row = matrix + block::id() * columns;
    Moments own;
    for (int i = block::thread_id(); i < columns; i += block::size()) {
      own = Pool{}(own, {1, row[i], 0});
    }

    // The last argument is the identity. Every thread gets the result.
    const Moments all = block::reduce(own, Pool{}, Moments{});

    const float scale = 1 / sqrtf(all.squares / all.count + 1e-5F);
    for (int i = block::thread_id(); i < columns; i += block::size()) {
      row[i] = (row[i] - all.mean) * scale;
    }
  }
};

int main(int argc, char** argv) {
  return tutorial::run(argc, argv, [](auto where) {
    constexpr int rows = 4;
    constexpr int columns = 1000;
    tutorial::Array<float> matrix(rows * columns);
    for (int i = 0; i < rows * columns; ++i) matrix[i] = 100 + static_cast<float>(i * i % 97) / 7;

    lockstep::launch(where, {.blocks = rows, .threads = 128}, LayerNorm{columns}, matrix.data());
    lockstep::synchronize(where);

    for (int row = 0; row < rows; ++row) {
      double sum = 0;
      double squares = 0;
      for (int i = row * columns; i < (row + 1) * columns; ++i) {
        sum += matrix[i];
        squares += matrix[i] * matrix[i];
      }
      tutorial::require(std::abs(sum / columns) < 1e-4, "each row's mean is 0");
      tutorial::require(std::abs(squares / columns - 1) < 1e-4, "each row's variance is 1");
    }
    return matrix;
  });
}
