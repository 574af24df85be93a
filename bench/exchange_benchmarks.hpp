#pragma once

#include <vector>

#include "benchmark.hpp"

namespace lockstep::bench {

/// None in a build without MPI.
std::vector<Benchmark> exchange_benchmarks();

}  // namespace lockstep::bench
