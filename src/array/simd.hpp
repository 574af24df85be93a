// One CPU thread's share of the array functions, on the widest vectors that the CPU has. The caller
// holds a StrictFloatMode.
#pragma once

#include <span>

#include <lockstep/array/backend.hpp>

namespace lockstep::array::backend::simd {

/// Adds a[i] to the sum, or a[i] * b[i] if b is not empty.
void accumulate(std::span<const float> a, std::span<const float> b, ExactSum& sum);
void accumulate(std::span<const double> a, std::span<const double> b, ExactSum& sum);

/// The ends of the values in IEEE 754's total order, in which NaNs lie beyond the infinities.
template <Real T>
struct Range {
  T first;
  T last;
};
Range<float> range(std::span<const float> values);
Range<double> range(std::span<const double> values);

/// Adds to each run of a scan its own start, and makes NaNs canonical.
void add_run_starts(std::span<float> values, const float* starts);
void add_run_starts(std::span<double> values, const double* starts);

}  // namespace lockstep::array::backend::simd
