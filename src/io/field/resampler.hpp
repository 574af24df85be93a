// An element's polynomial, and its slopes, at the points of another order.
#pragma once

#include <array>
#include <span>
#include <vector>

namespace lockstep::field {

/// Uses + - * / only, in a fixed order. Many threads may share one.
class Resampler {
 public:
  /// With `dimension` 2 the given values are one plane, and constant along t.
  Resampler(int from_order, int dimension, int to_order);

  /// At equal orders, the given values unchanged.
  std::vector<double> values(std::span<const double> given) const;

  /// Along r, s and t.
  std::array<std::vector<double>, 3> slopes(std::span<const double> given) const;

 private:
  /// [i * columns + l] is the weight of given point l in new point i.
  struct Matrix {
    std::size_t columns = 0;
    std::vector<double> entries;
  };

  std::vector<double> apply(std::vector<double> values, int differentiated_axis) const;

  std::size_t n_;
  std::array<Matrix, 3> value_;
  std::array<Matrix, 3> slope_;
};

}  // namespace lockstep::field
