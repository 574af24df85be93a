// Finds the races and unwritten reads among the accesses that go through windows and atomics.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "coop/history.hpp"
#include "coop/ordering.hpp"
#include "coop/shared_memory.hpp"

namespace lockstep::detail::executor {

/// What the detectors of a launch's blocks share.
struct LaunchAccesses {
  /// False on a core grid, whose messages order accesses where no detector sees it.
  bool tracks_global_memory = true;

  /// Held by the thread that watches global memory or changes it atomically, so that a change
  /// during a watch is the watcher's own.
  std::mutex turn;

  std::mutex mutex;  ///< For what follows.
  std::unordered_map<std::uintptr_t, History> global_memory;
  /// By address, and by the block whose shared memory that is, or -1.
  std::map<std::pair<const void*, int>, Channel> channels;
  std::atomic<bool> has_channels = false;
};

struct Hazard {
  AccessRecord access;
  const void* address = nullptr;
  std::optional<std::size_t> shared_offset;  ///< None in global memory.
  std::optional<AccessRecord> rival;         ///< Without one, the bytes were never written.
};

/// Of one block.
class RaceDetector {
 public:
  void reset(LaunchAccesses& launch, const SharedMemory& shared, int block, int threads);

  /// Records an access, unless it is a hazard.
  std::optional<Hazard> track(int thread, Access access, const void* address, std::size_t bytes,
                              CallSite site);

  void watch(const void* address, std::size_t bytes, CallSite site);
  std::size_t watches() const { return watched_.size(); }
  /// Tracks as writes the watched bytes that have changed, and forgets them all.
  std::optional<Hazard> end_watch(int thread);
  void drop_watch();

  void fence(int thread);
  /// After an atomic on the word.
  void acquire(int thread, const void* word);
  void pass_barrier(Scope scope, int first_thread, int threads);

 private:
  struct Thread {
    std::uint32_t fences = 0;
    std::shared_ptr<const Release> release;
    Knowledge known;
  };
  struct Team {
    std::uint32_t barriers = 0;
    Knowledge known;                         ///< What any member knew at the last barrier.
    std::shared_ptr<const Release> release;  ///< The members' at that barrier.
    bool has_new_fence = false;
  };
  struct Watched {
    const std::byte* address;
    std::size_t bytes;
    CallSite site;
  };

  Moment now(int thread) const;
  Knowledge known_to(int thread) const;
  std::pair<const void*, int> channel_key(const void* word) const;
  bool is_unwritten(std::size_t offset, std::size_t bytes) const;
  /// Has the atomic pass on what the thread's and its teams' fences order.
  void release(int thread, const void* word, AccessRecord& record);
  void take_turn(const void* address);

  LaunchAccesses* launch_ = nullptr;
  const SharedMemory* shared_ = nullptr;
  int block_id_ = 0;
  std::vector<History> shared_history_;  ///< Empty until the first access.

  Team block_;
  std::vector<Team> subgroups_;
  std::vector<Thread> threads_;
  bool has_acquired_ = false;

  std::vector<Watched> watched_;
  std::vector<std::byte> watched_bytes_;
  std::unique_lock<std::mutex> turn_;
};

}  // namespace lockstep::detail::executor
