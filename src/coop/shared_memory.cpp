#include "coop/shared_memory.hpp"

#include <algorithm>
#include <cstring>

#include <lockstep/coop/queries.hpp>

namespace lockstep::detail::executor {
namespace {

// A NaN as a float and as a double, and an unlikely integer.
constexpr std::uint32_t poison = 0x7ff5c3a9;

std::byte poison_at(std::size_t offset) { return static_cast<std::byte>(poison >> offset % 4 * 8); }

bool same_subgroup(const AccessRecord& a, const AccessRecord& b) {
  return a.thread / lane::width == b.thread / lane::width;
}

bool ordered(const AccessRecord& earlier, const AccessRecord& later) {
  return earlier.thread < 0 || earlier.thread == later.thread ||
         earlier.block_barriers < later.block_barriers ||
         (same_subgroup(earlier, later) && earlier.lane_barriers < later.lane_barriers);
}

void remember_read(AccessRecord (&reads)[2], const AccessRecord& now) {
  if (ordered(reads[0], now)) {
    reads[0] = now;
  } else if (ordered(reads[1], now) || same_subgroup(reads[0], reads[1])) {
    reads[1] = now;
  }
}

}  // namespace

AlignedBytes allocate_aligned(std::size_t count) {
  return AlignedBytes(static_cast<std::byte*>(::operator new(count, AlignedDelete::alignment)));
}

void SharedMemory::reset(std::size_t bytes, std::byte* lent) {
  if (lent != nullptr) {
    own_.reset();
  } else if (!own_ || bytes != size_) {
    own_ = allocate_aligned(bytes);
  }
  data_ = lent != nullptr ? lent : own_.get();
  size_ = bytes;
  history_.clear();
  if (lent != nullptr) return;
  std::byte* const memory = data();
  const std::size_t whole_words = bytes / 4 * 4;
  for (std::size_t at = 0; at < whole_words; at += 4) std::memcpy(memory + at, &poison, 4);
  for (std::size_t at = whole_words; at < bytes; ++at) memory[at] = poison_at(at);
}

// Writes through raw pointers leave no history, so only the poison can vouch for their absence.
// Whole words are examined, because a single byte may well be written with its poison's value.
bool SharedMemory::looks_unwritten(std::size_t offset, std::size_t bytes) const {
  const std::size_t end = std::min(size_, (offset + bytes + 3) / 4 * 4);
  for (std::size_t at = offset / 4 * 4; at < end; ++at) {
    if (history_[at].write.thread < 0 && data()[at] != poison_at(at)) return false;
  }
  return std::any_of(&history_[offset], &history_[offset] + bytes,
                     [](const History& byte) { return byte.write.thread < 0; });
}

std::optional<Hazard> SharedMemory::track(const AccessRecord& now, const void* address,
                                          std::size_t bytes) {
  const std::size_t offset =
      reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(data());
  if (offset >= size_ || bytes > size_ - offset) return std::nullopt;
  history_.resize(size_);
  if (now.access == Access::read && looks_unwritten(offset, bytes)) return Hazard{offset, {}};

  for (std::size_t at = offset; at < offset + bytes; ++at) {
    History& byte = history_[at];
    if (!ordered(byte.write, now)) return Hazard{offset, byte.write};
    if (now.access == Access::read) {
      remember_read(byte.reads, now);
      continue;
    }
    for (const AccessRecord& read : byte.reads) {
      if (!ordered(read, now)) return Hazard{offset, read};
    }
    byte.write = now;
  }
  return std::nullopt;
}

}  // namespace lockstep::detail::executor
