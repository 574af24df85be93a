#pragma once

#include <vector>

#include "benchmark.hpp"

namespace lockstep::bench {

std::vector<Benchmark> element_benchmarks();

}  // namespace lockstep::bench
