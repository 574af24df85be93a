// Contractions of an 8 x 8 x 8 cube along r and s on the fp64 tensor cores, by one sub-group.
//
// Lane (g, t) = (lane / 4, lane % 4) holds two columns of the cube: j = g, and i = t and t + 4.
// That is the layout of a left operand. Ordering the right operand's columns 0 4 1 5 2 6 3 7 makes
// it the layout of the result too, so the r contraction moves no data. The s contraction takes the
// cube as its right operand, which it reads from shared memory.
#pragma once

#include <lockstep/coop.hpp>

#include "operators/gpu/element_arguments.hpp"

namespace lockstep::internal::gpu {

inline constexpr int tile_side = 8;

struct LanePlace {
  int g = lane::id() / 4;
  int t = lane::id() % 4;

  LOCKSTEP_DEVICE int i(int column) const { return t + 4 * column; }
  /// The i of column g of a right operand.
  LOCKSTEP_DEVICE int operand_i() const { return g / 2 + 4 * (g % 2); }
};

/// A lane's two points of one plane.
struct alignas(16) Pair {
  double at[2];
};

/// A cube in shared memory. Swapping the halves of every other two rows avoids bank conflicts.
struct OperandCube {
  static constexpr int pairs = tile_side * tile_side * tile_side / 2;

  Pair* values;

  LOCKSTEP_DEVICE Pair& pair(int t, int j, int k) const {
    return values[(t ^ (j & 2)) + 4 * j + 32 * k];
  }
  LOCKSTEP_DEVICE Pair& own(LanePlace lane, int k) const { return pair(lane.t, lane.g, k); }

  LOCKSTEP_DEVICE Pair right_operand(LanePlace lane, int k) const {
    return {{pair(lane.g / 2, lane.t, k).at[lane.g % 2],
             pair(lane.g / 2, lane.t + 4, k).at[lane.g % 2]}};
  }
};

/// A lane's two entries of a matrix with 8 columns, or of its transpose.
template <Direction direction>
LOCKSTEP_DEVICE Pair matrix_fragment(const double* matrix, LanePlace lane, int row) {
  Pair fragment;
  LOCKSTEP_UNROLL
  for (int half = 0; half < 2; ++half) {
    const int l = lane.i(half);
    const int entry = direction == Direction::forward ? row * tile_side + l : l * tile_side + row;
    fragment.at[half] = load<double>(matrix + entry);
  }
  return fragment;
}

/// Continues the chains of two planes at once: the larger instruction has twice the rate.
/// `matrix` is the fragment of row `operand_i()`.
LOCKSTEP_DEVICE void contract_r(const Pair& matrix, const Pair* in, Pair* sums) {
  double c[4] = {sums[0].at[0], sums[0].at[1], sums[1].at[0], sums[1].at[1]};
  const double a[4] = {in[0].at[0], in[1].at[0], in[0].at[1], in[1].at[1]};
  any_nan::multiply_add_16x8x8(c, a, matrix.at);
  sums[0] = {{c[0], c[1]}};
  sums[1] = {{c[2], c[3]}};
}

/// Continues the chains of one 8 x 8 product. Along s, `left` is the matrix's fragment of row g.
LOCKSTEP_DEVICE void multiply_tile(const Pair& left, const Pair& right, Pair& sums) {
  any_nan::multiply_add_8x8x4(sums.at, left.at[0], right.at[0]);
  any_nan::multiply_add_8x8x4(sums.at, left.at[1], right.at[1]);
}

}  // namespace lockstep::internal::gpu
