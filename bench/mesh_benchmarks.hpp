#pragma once

#include <vector>

#include "benchmark.hpp"

namespace lockstep::bench {

std::vector<Benchmark> mesh_benchmarks();

}  // namespace lockstep::bench
