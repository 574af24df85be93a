// What a benchmark is, and how it is timed.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <lockstep/communicator.hpp>

namespace lockstep::bench {

struct Result {
  double value = 0;
  std::string unit;
  std::string baseline;                  ///< What it is compared with, or why nothing is.
  std::optional<double> baseline_value;  ///< In the same unit.
  bool lower_is_better = false;
};

struct Benchmark {
  std::string name;
  bool needs_gpu = false;
  std::function<Result()> run;
  /// Instead of `run`, for every rank under mpirun, which the program starts if need be.
  std::function<Result(const Communicator&)> run_on_ranks = nullptr;
};

/// The median wall-clock time of `work`, after warming up.
double median_seconds(const std::function<void()>& work, int runs = 11);

/// The median time that the GPU spends on what `enqueue` puts on the default stream, warm.
double median_device_seconds(const std::function<void()>& enqueue, int runs = 21);

}  // namespace lockstep::bench
