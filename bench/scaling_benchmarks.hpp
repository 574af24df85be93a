#pragma once

#include <vector>

#include "benchmark.hpp"

namespace lockstep::bench {

std::vector<Benchmark> scaling_benchmarks();

}  // namespace lockstep::bench
