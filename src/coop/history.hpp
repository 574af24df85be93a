// The accesses to eight bytes of memory that a later one could race with.
#pragma once

#include <cstdint>
#include <vector>

#include <lockstep/coop/detail/executor.hpp>

#include "coop/ordering.hpp"

namespace lockstep::detail::executor {

struct AccessRecord {
  Moment moment;
  Access access = Access::read;
  std::uint8_t bytes = 0;  ///< A bit for each of the eight.
  CallSite site;
  /// For an atomic that passes something on: whoever knows this much has also seen the atomic.
  const Channel* channel = nullptr;
  std::size_t releases = 0;

  bool writes() const { return access != Access::read && access != Access::atomic_load; }
  bool is_atomic() const { return access >= Access::atomic_load; }
};

class History {
 public:
  static constexpr std::size_t bytes = 8;

  /// An earlier access that conflicts with this one, and of which `ordered(record)` is false.
  template <class Ordered>
  const AccessRecord* rival_of(const AccessRecord& now, const Ordered& ordered) const {
    for (const AccessRecord& old : records_) {
      const bool conflicts = (old.bytes & now.bytes) != 0 && (old.writes() || now.writes()) &&
                             !(old.is_atomic() && now.is_atomic());
      if (conflicts && !ordered(old)) return &old;
    }
    return nullptr;
  }

  /// For an access that has no rival.
  void remember(const AccessRecord& now);

  /// A bit for each byte. Changes do not count, as they miss bytes that were written unchanged.
  std::uint8_t written() const { return written_; }

 private:
  std::vector<AccessRecord> records_;
  std::uint8_t written_ = 0;
};

}  // namespace lockstep::detail::executor
