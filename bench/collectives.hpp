#pragma once

#include <vector>

#include "benchmark.hpp"

namespace lockstep::bench {

/// The block collectives beside CUB's, and the host executor's speed.
std::vector<Benchmark> collective_benchmarks();

/// Those of them that need nvcc.
std::vector<Benchmark> block_benchmarks();

}  // namespace lockstep::bench
