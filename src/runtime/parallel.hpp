// Loops over CPU threads.
#pragma once

#include <cstdint>

namespace lockstep::internal {

/// Turns 0 into the number of cores that this process may use, and refuses absurd counts.
int resolve_threads(int wanted);

/// Refers to a callable `work(begin, end)`. Unlike std::function, it never allocates.
class RangeWork {
 public:
  template <class Work>
  RangeWork(const Work& work)
      : work_(&work), call_([](const void* erased, std::int64_t begin, std::int64_t end) {
          (*static_cast<const Work*>(erased))(begin, end);
        }) {}

  void operator()(std::int64_t begin, std::int64_t end) const { call_(work_, begin, end); }

 private:
  const void* work_;
  void (*call_)(const void*, std::int64_t, std::int64_t);
};

/// Cuts [0, count) into one range a thread and runs `work` on each, with IEEE rounding and
/// subnormals. If several ranges throw, the lowest one's exception reaches the caller, so an error
/// message does not depend on the number of threads.
void for_each_range(int threads, std::int64_t count, RangeWork work);

}  // namespace lockstep::internal
