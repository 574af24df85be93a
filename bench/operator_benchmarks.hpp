#pragma once

#include <vector>

#include "benchmark.hpp"

namespace lockstep::bench {

std::vector<Benchmark> operator_benchmarks();

}  // namespace lockstep::bench
