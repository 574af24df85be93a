// Puts what went wrong in a block into words.
#pragma once

#include <cstring>
#include <span>
#include <string>

#include <lockstep/coop/detail/executor.hpp>
#include <lockstep/coop/errors.hpp>

#include "coop/race_detector.hpp"

namespace lockstep::detail::executor {

inline bool same_text(const char* a, const char* b) { return a == b || std::strcmp(a, b) == 0; }

inline bool same_call(const Call& a, const Call& b) {
  return a.site.line == b.site.line && a.argument == b.argument && same_text(a.name, b.name) &&
         same_text(a.site.file, b.site.file) && same_text(a.types, b.types);
}

/// Such as "block 3, thread 17 at kernel.cu:40".
std::string describe_thread(const ThreadView& thread, CallSite site);

/// `waits` holds the call that each thread is stuck in, or null if it has returned.
/// `expired` says which limit on polling ran out, or is null if no thread polls.
MisuseError report_stall(const BlockView& block, std::span<const Call* const> waits,
                         const char* expired, std::int64_t unstarted_blocks);

MisuseError report_hazard(const ThreadView& thread, const Hazard& hazard);

}  // namespace lockstep::detail::executor
