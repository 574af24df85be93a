// Loops over CPU threads.
#pragma once

#include <cstdint>
#include <functional>

namespace lockstep::internal {

/// Turns 0 into the number of cores that this process may use, and refuses absurd counts.
int resolve_threads(int wanted);

/// Cuts [0, count) into one range a thread and runs `work(begin, end)` on each, with IEEE rounding
/// and subnormals. If several ranges throw, the lowest one's exception reaches the caller, so an
/// error message does not depend on the number of threads.
void for_each_range(int threads, std::int64_t count,
                    const std::function<void(std::int64_t begin, std::int64_t end)>& work);

}  // namespace lockstep::internal
