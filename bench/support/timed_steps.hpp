// The time of a flow's steps, and where it goes.
#pragma once

#include <string>

#include <lockstep/flow.hpp>

namespace lockstep::bench {

/// Means over the steps.
struct TimedSteps {
  double milliseconds;
  double pressure_iterations;
  double velocity_iterations;
};

TimedSteps time_steps(Flow& flow, std::int64_t count);

/// The iterations, the fraction of the memory roof, and the split of a step. For the split it takes
/// further steps, in which it waits after each phase.
std::string describe_steps(Flow& flow, const TimedSteps& timed);

}  // namespace lockstep::bench
