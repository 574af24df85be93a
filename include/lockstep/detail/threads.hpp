// Loops over the CPU's threads.
#pragma once

#include <cstdint>

#include <lockstep/execution.hpp>

namespace lockstep::detail {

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

#ifdef __x86_64__
/// Passes are bound by memory, so wider vectors than these gain nothing. GCC 12 can take an address
/// of its own making for null, conclude that the loop has no effect, and drop the call.
template <class Work>
#ifndef __clang__
__attribute__((noipa))
#endif
__attribute__((target("avx2,fma"), flatten)) void with_avx2(const Work& work, std::int64_t begin,
                                                            std::int64_t end) {
  work(begin, end);
}
#endif

/// The same, with `work` compiled for vectors unless the backend is `reference`.
template <class Work>
void for_each_range([[maybe_unused]] Backend backend, int threads, std::int64_t count,
                    const Work& work) {
#ifdef __x86_64__
  if (backend != Backend::reference && __builtin_cpu_supports("avx2") &&
      __builtin_cpu_supports("fma")) {
    return for_each_range(
        threads, count, [&](std::int64_t begin, std::int64_t end) { with_avx2(work, begin, end); });
  }
#endif
  for_each_range(threads, count, work);
}

}  // namespace lockstep::detail
