#pragma once

#include <vector>

#include "benchmark.hpp"

namespace lockstep::bench {

std::vector<Benchmark> multigrid_benchmarks();

}  // namespace lockstep::bench
