// Conversions and transpositions. Traffic: one read and one write of each value.
#pragma once

#include <lockstep/coop/barrier.hpp>

#include "array/axes/engine.hpp"

namespace lockstep::array::backend {

struct ConvertKernel {
  LOCKSTEP_DEVICE void operator()(Input in, Output out) const {
    if (grid::thread_id() < in.size) convert(in, out, grid::thread_id());
  }
};

/// A block passes one square through shared memory, so that reads and writes both run along lines.
struct TransposeKernel {
  static constexpr int max_threads = 256;
  static constexpr int side = lane::width;
  static constexpr int lines_at_once = max_threads / side;
  using Square = std::uint64_t[side][side + 1];

  static std::int64_t blocks(const Axis& axis) {
    return axis.outer * pieces_of(axis.length, side) * pieces_of(axis.inner, side);
  }

  LOCKSTEP_DEVICE void operator()(Input in, const Axis& axis, Output out) const {
    Square& square = *block::shared_memory<Square>();
    const auto across = static_cast<int>(pieces_of(axis.inner, side));
    const auto down = static_cast<int>(pieces_of(axis.length, side));
    const std::int64_t column = std::int64_t{block::id() % across} * side;
    const std::int64_t row = std::int64_t{block::id() / across % down} * side;
    const std::int64_t start = block::id() / across / down * axis.length * axis.inner;
    const int own = lane::id();
    with_word(in.type, [&]<class Word>(Word) {
      LOCKSTEP_UNROLL
      for (int step = 0; step < side; step += lines_at_once) {
        const int line = step + lane::subgroup_id();
        if (row + line >= axis.length || column + own >= axis.inner) continue;
        square[line][own] =
            load(typed<Word>(in) + start + (row + line) * axis.inner + column + own);
      }
    });
    block::barrier();
    for (int line = lane::subgroup_id(); line < side; line += lines_at_once) {
      if (column + line >= axis.inner || row + own >= axis.length) return;
      set_bits(out, start + (column + line) * axis.length + row + own, square[own][line]);
    }
  }
};

}  // namespace lockstep::array::backend
