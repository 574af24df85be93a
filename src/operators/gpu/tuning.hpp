// Which kernel runs each form at each order, and in what shape. Measured on an H100; nothing here
// changes a result.
#pragma once

#include <algorithm>
#include <type_traits>

#include "operators/form.hpp"
#include "operators/geometry/metrics.hpp"

namespace lockstep::internal::gpu {

struct Choice {
  int elements;         ///< In one block.
  int resident_blocks;  ///< On one multiprocessor, which caps the registers of a thread.
  int planes_per_step;  ///< How many planes of a column the compiler may interleave.
  int columns = 2;      ///< How many of a lane's two the tensor kernel holds the geometry of.
};

/// A Choice as a type, because the name of a GPU kernel cannot hold an object.
template <int elements_value, int resident_value, int planes_value, int columns_value>
struct Tuning {
  static constexpr int elements = elements_value;
  static constexpr int resident_blocks = resident_value;
  static constexpr int planes_per_step = planes_value;
  static constexpr int columns = columns_value;
};

/// At order 7 only. Padding orders 5 and 6 to the instructions' 8 points loses to the line kernel,
/// and so do the forms that only stream many arrays.
template <class F>
inline constexpr bool tensor_cores_win =
    is_second_order<F> ||
    (F::Geometry::stored ? F::gives_flux && F::values == 1 : F::gradients + F::values < 4);

template <class F>
constexpr Choice tensor_tuning(int /*n*/) {
  // The geometry of two triquadratic columns would not fit the registers.
  if (std::is_same_v<typename F::Geometry, TriquadraticMetric>) return {4, 3, 2, 1};
  if (std::is_same_v<typename F::Geometry, AffineMetric>) return {4, 4, 2};
  if (is_second_order<F>) return {4, 3, 2};
  const bool three_axes = F::values == 3 || F::outputs == 3;
  return three_axes ? Choice{4, 3, 4} : Choice{4, 4, 2};
}

struct GaussChoice {
  int subgroups;  ///< That share an element.
  int resident_blocks;
};

inline constexpr GaussChoice gauss_tuning{3, 4};

/// The Helmholtz operator at orders 1 to 11, with recomputed and with stored geometry.
inline constexpr Choice helmholtz_lines[][2] = {
    {{16, 10, 2}, {16, 10, 2}},  // 1
    {{7, 12, 2}, {7, 12, 2}},    // 2
    {{2, 21, 2}, {2, 25, 2}},    // 3
    {{5, 5, 2}, {1, 21, 5}},     // 4
    {{3, 5, 1}, {3, 6, 2}},      // 5
    {{1, 8, 2}, {1, 8, 2}},      // 6
    {{1, 8, 2}, {1, 8, 4}},      // 7
    {{1, 5, 2}, {1, 5, 4}},      // 8
    {{1, 4, 2}, {2, 2, 4}},      // 9
    {{1, 4, 2}, {2, 2, 4}},      // 10
    {{1, 3, 2}, {1, 3, 4}},      // 11
};

template <class F>
constexpr Choice line_tuning(int n) {
  if (is_second_order<F>) {
    return n <= 12 ? helmholtz_lines[n - 2][F::Geometry::stored] : Choice{1, 2, 2};
  }
  const int elements = std::max(1, 128 / (n * n));
  const int resident_blocks = n <= 11 ? 4 : n == 12 ? 3 : 2;
  if (F::Geometry::stored) return {elements, resident_blocks, 4};
  return n <= 8 ? Choice{elements, 5, 2} : Choice{elements, resident_blocks, n <= 11 ? 4 : 2};
}

}  // namespace lockstep::internal::gpu
