// Which kernel runs each form at each order, and in what shape. Measured on an H100; nothing here
// changes a result.
#pragma once

#include <algorithm>

#include "space/element_job.hpp"

namespace lockstep::internal::gpu {

struct BlockShape {
  int elements;         ///< In one block.
  int resident_blocks;  ///< On one multiprocessor, which caps the registers of a thread.
};

template <class Form>
constexpr bool tensor_cores_win(int n) {
  return n == 8;
}

template <class Form>
constexpr BlockShape tensor_shape(int /*n*/) {
  return {4, 3};
}

template <class Form>
constexpr BlockShape line_shape(int n) {
  const int elements = std::max(1, (n <= 5 || n == 8 ? 128 : 256) / (n * n));
  return {elements, elements * n * n <= 128 ? 4 : n <= 12 ? 2 : 1};
}

}  // namespace lockstep::internal::gpu
