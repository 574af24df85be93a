// One CPU thread's share of the functions along an axis, on the widest vectors that the CPU has.
#pragma once

#include "array/axes/engine.hpp"

namespace lockstep::array::backend::simd {

/// The most columns whose sums stay in the first-level cache.
inline constexpr int most_columns = 1024;

/// Some columns of some lines.
struct Piece {
  RowRange lines;
  std::int64_t first_column = 0;
  int columns = 1;
  const std::int64_t* targets = nullptr;  ///< If given, each line's row of the output.
};

/// For floating point.
void sum_lines(const ReduceJob& job, const Piece& piece);

void normalize_rows(const NormalizeJob& job, RowRange rows);

/// From any type up to f32, and back.
void to_floats(Input in, std::int64_t first, std::int64_t count, float* floats);
void from_floats(const float* floats, std::int64_t count, Output out, std::int64_t first);

}  // namespace lockstep::array::backend::simd
