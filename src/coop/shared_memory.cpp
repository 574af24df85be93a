#include "coop/shared_memory.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include <lockstep/coop/launch_config.hpp>

namespace lockstep::detail::executor {
namespace {

// A NaN as a float and as a double, and an unlikely integer.
constexpr std::uint32_t poison = 0x7ff5c3a9;

std::byte poison_at(std::size_t offset) { return static_cast<std::byte>(poison >> offset % 4 * 8); }

std::size_t rounded_up(std::size_t bytes, std::size_t multiple) {
  return (bytes + multiple - 1) / multiple * multiple;
}

}  // namespace

SharedMemory::AlignedBytes SharedMemory::allocate(std::size_t count) {
  return AlignedBytes(static_cast<std::byte*>(::operator new(count, AlignedDelete::alignment)));
}

void SharedMemory::reset(std::size_t bytes, std::byte* lent) {
  if (lent != nullptr) {
    own_.reset();
  } else if (!own_ || bytes != size_) {
    own_ = allocate(bytes);
  }
  data_ = lent != nullptr ? lent : own_.get();
  size_ = bytes;
  scratch_.clear();
  if (lent != nullptr) return;
  std::byte* const memory = data();
  const std::size_t whole_words = bytes / 4 * 4;
  for (std::size_t at = 0; at < whole_words; at += 4) std::memcpy(memory + at, &poison, 4);
  for (std::size_t at = whole_words; at < bytes; ++at) memory[at] = poison_at(at);
}

std::optional<std::size_t> SharedMemory::offset_of(const void* address, std::size_t bytes) const {
  const std::size_t offset =
      reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(data());
  if (offset >= size_ || bytes > size_ - offset) return std::nullopt;
  return offset;
}

bool SharedMemory::holds_poison(std::size_t offset) const {
  return data()[offset] == poison_at(offset);
}

void* SharedMemory::scratch(std::size_t bytes) {
  AlignedBytes& memory = scratch_[bytes];
  if (memory) return memory.get();
  memory = allocate(bytes);
  std::fill_n(memory.get(), bytes, std::byte{0});

  // As on a GPU, each starts at a multiple of 16, and the launch's bytes at the next of 128.
  std::size_t fixed = 0;
  for (const auto& entry : scratch_) fixed += rounded_up(entry.first, 16);
  const std::size_t left = most_shared_bytes - std::min(most_shared_bytes, rounded_up(fixed, 128));
  if (own_ && size_ > left) refuse_shared_bytes(size_, left, "beside its collectives, an H100");
  return memory.get();
}

}  // namespace lockstep::detail::executor
