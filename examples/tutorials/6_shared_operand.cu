// Four blocks multiply their own rows of a matrix by one vector, which only their leader reads.
#include <lockstep/group.hpp>

#include "tutorial.hpp"

namespace block = lockstep::block;
namespace group = lockstep::group;

constexpr int members = 4;
constexpr int threads = 32;
constexpr int rows = members * threads;
constexpr int tile_size = 64;
constexpr int tiles = 6;
constexpr int columns = tiles * tile_size;

struct MatrixTimesVector {
  LOCKSTEP_DEVICE void operator()(group::Member& member, const double* matrix, const double* vector,
                                  double* out) const {
    const int row = member.rank() * threads + block::thread_id();
    double sum = 0;
    member.request(vector);
    for (int tile = 0; tile < tiles; ++tile) {
      if (!member.wait()) return;
      if (tile + 1 < tiles) member.request(vector + (tile + 1) * tile_size);  // Travels meanwhile.
      for (int k = 0; k < tile_size; ++k) {
        sum += matrix[(tile * tile_size + k) * rows + row] * member.tile<double>()[k];
      }
    }
    out[row] = sum;
  }
};

template <class Where>
tutorial::Array<double> multiply(const Where& where) {
  tutorial::Array<double> matrix(columns * rows);
  for (int entry = 0; entry < columns * rows; ++entry) matrix[entry] = entry % rows;
  // An operand must start at a multiple of 16 bytes.
  struct alignas(16) Vector {
    double entries[columns];
  };
  tutorial::Array<Vector> vector(1);
  for (int k = 0; k < columns; ++k) vector[0].entries[k] = k;
  tutorial::Array<double> out(rows);

  group::Config config{.shape = {2, 2}, .threads = threads, .stages = 2};
  config.lay_out({{tile_size * sizeof(double), group::Sharing::group}});
  group::launch(where, config, MatrixTimesVector{}, matrix.data(), vector.data()->entries + 0,
                out.data());
  synchronize(where);

  constexpr int sum_of_vector = columns * (columns - 1) / 2;
  for (int row = 0; row < rows; ++row) {
    tutorial::require(out[row] == row * sum_of_vector, "each row got the whole vector");
  }
  return out;
}

int main(int argc, char** argv) {
  return tutorial::run(argc, argv, [](auto where) {
    group::CoreGrid cores({.columns = 14, .rows = 10, .disabled_columns = {1}});
    multiply(group::OnGrid{.grid = cores, .seed = 7});
    tutorial::require(cores.traffic().main_memory_reads == tiles,
                      "a tile is read once, not 4 times");
    return multiply(where);
  });
}
