#pragma once

#include <vector>

#include "benchmark.hpp"

namespace lockstep::bench {

std::vector<Benchmark> solver_benchmarks();

}  // namespace lockstep::bench
