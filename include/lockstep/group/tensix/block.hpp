// The block of one thread that a kernel sees on a Tensix core.
#pragma once

#include <cstddef>

#include <lockstep/coop/call_site.hpp>
#include <lockstep/group/tensix/core.hpp>

namespace lockstep {

namespace block {

inline int size() { return 1; }
inline int thread_id() { return 0; }
inline void barrier(CallSite /*site*/ = CallSite::here()) {}

inline int id() {
  const group::tensix::Job& job = group::tensix::job();
  return job.group * job.shape.members() + job.rank;
}

inline std::size_t shared_bytes() { return group::tensix::job().shared_bytes; }

template <class T>
T* shared_memory() {
  return group::tensix::at<T>(group::tensix::memory::shared);
}

}  // namespace block

namespace group::detail {

enum class Scope { block };

struct Call {
  Scope scope;
  const char* name;
  CallSite site;
};

/// Ends the core with a report, from which the host makes a MisuseError.
inline void expect(bool condition, const Call& call, const char* requirement, long long actual) {
  if (condition) return;
  volatile tensix::Report& report = tensix::report();
  report.actual = actual;
  report.call = tensix::address_of(call.name);
  report.requirement = tensix::address_of(requirement);
  report.file = tensix::address_of(call.site.file);
  report.line = call.site.line;
  tensix::end_as(tensix::State::misused);
}

}  // namespace group::detail
}  // namespace lockstep
