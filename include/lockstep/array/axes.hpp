// Reductions, scans and normalisations along one axis of a row-major array. The results of a line
// along that axis depend on its own values alone: not on the other lines, the axis or the side.
//
// On a GPU these only enqueue. An output may not overlap an input, except where it says so.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>

#include <lockstep/array/values.hpp>

namespace lockstep::array {

/// An array as outer x length x inner values, to be worked on along the middle.
struct Axis {
  std::int64_t outer = 1;
  std::int64_t length = 1;
  std::int64_t inner = 1;
};

/// A negative axis counts from the last.
LOCKSTEP_VISIBLE Axis along(std::span<const std::int64_t> shape, int axis);

inline Axis along(std::initializer_list<std::int64_t> shape, int axis) {
  return along(std::span(shape.begin(), shape.size()), axis);
}

// These give outer x inner results.

/// Converts the values to the output's type, adds them exactly, and rounds once. Integers wrap.
LOCKSTEP_VISIBLE void sum(const AnySide& where, Input in, const Axis& axis, Output out,
                          Stream stream = nullptr);

/// As MinOrNan, for floating point. The output has the input's type.
LOCKSTEP_VISIBLE void min(const AnySide& where, Input in, const Axis& axis, Output out,
                          Stream stream = nullptr);

LOCKSTEP_VISIBLE void max(const AnySide& where, Input in, const Axis& axis, Output out,
                          Stream stream = nullptr);

/// log(the sum of exp(x)), without overflow. The output has the input's floating-point type.
LOCKSTEP_VISIBLE void logsumexp(const AnySide& where, Input in, const Axis& axis, Output out,
                                Stream stream = nullptr);

// These give a result for each value, and `out` may be `in` itself.

/// Converts the values to the output's type, and scans each line as a whole array is scanned.
/// 16-bit floating point is added in f32.
LOCKSTEP_VISIBLE void inclusive_scan(const AnySide& where, Input in, const Axis& axis, Output out,
                                     Stream stream = nullptr);

/// exp(x) / the sum of exp(x), without overflow. The output has the input's floating-point type.
LOCKSTEP_VISIBLE void softmax(const AnySide& where, Input in, const Axis& axis, Output out,
                              Stream stream = nullptr);

struct RmsNormOptions {
  std::optional<Input> weight = {};    ///< A factor for each position along the axis.
  std::optional<double> epsilon = {};  ///< Otherwise 2^-52 for doubles, and 2^-23 for the others.
  Stream stream = nullptr;
};

/// x / sqrt(the mean of x^2 + epsilon), without overflow, and times the weight.
LOCKSTEP_VISIBLE void rms_norm(const AnySide& where, Input in, const Axis& axis, Output out,
                               const RmsNormOptions& options = {});

}  // namespace lockstep::array
