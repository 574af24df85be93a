#include "coop/history.hpp"

#include <algorithm>

namespace lockstep::detail::executor {
namespace {

bool surely_before(const Moment& earlier, const Moment& later) {
  return (earlier.block == later.block && earlier.thread == later.thread) ||
         barrier_between(earlier, later);
}

/// The wider the barrier that two threads need, the larger.
int distance(const Moment& a, const Moment& b) {
  return in_one_subgroup(a, b) ? 0 : a.block == b.block ? 1 : 2;
}

}  // namespace

void History::remember(const AccessRecord& now) {
  if (now.writes() && now.access != Access::change) written_ |= now.bytes;
  if (now.writes() && !now.is_atomic()) {
    for (AccessRecord& old : records_) old.bytes &= ~now.bytes;
    std::erase_if(records_, [](const AccessRecord& old) { return old.bytes == 0; });
    return records_.push_back(now);
  }

  // Two of a kind are enough if they are as far apart as any: no barrier orders a later access
  // after both, but not after a third.
  AccessRecord* first = nullptr;
  for (AccessRecord& old : records_) {
    if (old.access != now.access || old.bytes != now.bytes) continue;
    if (surely_before(old.moment, now.moment)) {
      old = now;
      return;
    }
    if (first != nullptr) {
      if (distance(first->moment, now.moment) >= distance(first->moment, old.moment)) old = now;
      return;
    }
    first = &old;
  }
  records_.push_back(now);
}

}  // namespace lockstep::detail::executor
