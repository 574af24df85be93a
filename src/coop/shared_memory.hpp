// A block's shared memory on the host, and the history that finds races in it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <optional>
#include <vector>

#include <lockstep/coop/detail/executor.hpp>

namespace lockstep::detail::executor {

struct AlignedDelete {
  static constexpr std::align_val_t alignment{128};
  void operator()(std::byte* bytes) const { ::operator delete(bytes, alignment); }
};
using AlignedBytes = std::unique_ptr<std::byte, AlignedDelete>;

/// Exactly `count` bytes, so that AddressSanitizer sees an access past them.
AlignedBytes allocate_aligned(std::size_t count);

/// One checked access, and how many barriers its thread had passed.
struct AccessRecord {
  Access access = Access::read;
  int thread = -1;  ///< None, if negative.
  std::uint64_t block_barriers = 0;
  std::uint64_t lane_barriers = 0;
  CallSite site;
};

struct Hazard {
  std::size_t offset = 0;
  std::optional<AccessRecord> rival;  ///< Without one, the byte was never written.
};

class SharedMemory {
 public:
  /// Poisons `bytes` bytes and forgets their history. Lent ones are used as they are.
  void reset(std::size_t bytes, std::byte* lent = nullptr);
  std::byte* data() const { return data_; }

  /// Records an access, unless it is a hazard. Addresses outside this memory are ignored.
  std::optional<Hazard> track(const AccessRecord& now, const void* address, std::size_t bytes);

 private:
  /// Two unordered reads are enough: a write that races with a third races with one of them.
  struct History {
    AccessRecord write;
    AccessRecord reads[2];
  };

  bool looks_unwritten(std::size_t offset, std::size_t bytes) const;

  AlignedBytes own_;
  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
  std::vector<History> history_;  ///< Of each byte; empty until the first checked access.
};

}  // namespace lockstep::detail::executor
