// How the host learns that a group has finished an item, or who holds it up.
#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <lockstep/error.hpp>
#include <lockstep/group/grid.hpp>

namespace lockstep::group {

/// Each member has one. It is a single word, so that no reader sees half of a post.
using Slot = std::uint64_t;

LOCKSTEP_DEVICE constexpr Slot make_slot(std::uint32_t token, std::uint32_t sequence) {
  return Slot{token} << 32 | sequence;
}

/// A token that none of this process's last 2^32 - 1 runs had.
LOCKSTEP_VISIBLE std::uint32_t new_token();

struct Progress {
  std::uint32_t lowest = 0;  ///< A member that has posted nothing with this token is at 0.
  std::vector<int> members;  ///< All that are at `lowest`, as positions among the slots.
};

class LOCKSTEP_VISIBLE TimedOut : public Error {
 public:
  TimedOut(std::uint32_t item, Progress progress);
  const Progress& progress() const { return progress_; }

 private:
  Progress progress_;
};

/// A member gave up in a launch that has no slots to show it.
class LOCKSTEP_VISIBLE Abandoned : public Error {
 public:
  explicit Abandoned(int group)
      : Error("a member of group " + std::to_string(group) + " gave up, so its work is unfinished"),
        group_(group) {}
  int group() const { return group_; }

 private:
  int group_;
};

using Seconds = std::chrono::duration<double>;

/// One look at slots in main memory, which a kernel may be writing.
LOCKSTEP_VISIBLE Progress progress(std::span<const Slot> slots, std::uint32_t token);

/// Returns once every slot shows at least `item` with this token, or throws TimedOut.
LOCKSTEP_VISIBLE void wait_for(std::span<const Slot> slots, std::uint32_t token, std::uint32_t item,
                               Seconds limit);

/// The same for slots at `address` in the members' own memory. A failed read throws DeviceError.
LOCKSTEP_VISIBLE void wait_for(Device& device, std::span<const Coordinate> members,
                               std::uint32_t address, std::uint32_t token, std::uint32_t item,
                               Seconds limit);

}  // namespace lockstep::group
