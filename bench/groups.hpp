#pragma once

#include <vector>

#include "benchmark.hpp"

namespace lockstep::bench {

/// The matrix product beside cuBLAS and OpenBLAS, and the rendezvous beneath it.
std::vector<Benchmark> group_benchmarks();

/// Those of the rendezvous, which need nvcc.
std::vector<Benchmark> rendezvous_benchmarks();

}  // namespace lockstep::bench
