// One thread's piece of a matrix product, with the widest vectors that the CPU has.
#pragma once

#include <algorithm>
#include <cstdint>

#include "array/matmul/product.hpp"

namespace lockstep::array::backend::simd {

/// Every target's register tile divides a piece with sides that are multiples of this.
template <Real T>
inline constexpr int piece_granule = 192 / sizeof(T);

inline constexpr int slice_depth = 256;

/// Where the packed slices of the factors start, after the chains, and where they end. In entries.
template <Real T>
struct WorkSpace {
  std::int64_t left;
  std::int64_t right;
  std::int64_t size;

  WorkSpace(std::int64_t rows, std::int64_t columns, std::int64_t depth) {
    rows = pieces_of(rows, piece_granule<T>) * piece_granule<T>;
    columns = pieces_of(columns, piece_granule<T>) * piece_granule<T>;
    depth = std::min<std::int64_t>(depth, slice_depth);
    left = rows * columns;
    right = left + rows * depth;
    size = right + columns * depth;
  }
};

/// `work_space` is aligned to 64 bytes.
void multiply(const ProductOf<float>& piece, float* work_space);
void multiply(const ProductOf<double>& piece, double* work_space);

}  // namespace lockstep::array::backend::simd
