#pragma once

#include <cstddef>
#include <vector>

#include "benchmark.hpp"

namespace lockstep::bench {

/// Sums and scans of whole arrays, beside CUB's on the GPU and plain loops on the CPU.
std::vector<Benchmark> array_benchmarks();

/// Those of them that need nvcc.
std::vector<Benchmark> device_array_benchmarks();

/// Normally distributed, or with exponents spread evenly over all that a double has.
enum class Spread { normal, whole_range };
std::vector<double> random_doubles(std::size_t count, Spread spread);

}  // namespace lockstep::bench
