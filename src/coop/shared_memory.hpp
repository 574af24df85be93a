// A block's shared memory on the host.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <new>
#include <optional>

namespace lockstep::detail::executor {

/// What an H100 gives one block.
inline constexpr std::size_t most_shared_bytes = 227 << 10;

class SharedMemory {
 public:
  /// Poisons `bytes` bytes. Lent ones are used as they are.
  void reset(std::size_t bytes, std::byte* lent = nullptr);

  std::byte* data() const { return data_; }
  std::size_t size() const { return size_; }

  /// Nothing unless all those bytes are in this memory.
  std::optional<std::size_t> offset_of(const void* address, std::size_t bytes) const;

  bool holds_poison(std::size_t offset) const;

  /// The static memory of the collectives of one size. Throws InputError if a GPU would have no
  /// room for it.
  void* scratch(std::size_t bytes);

 private:
  struct AlignedDelete {
    static constexpr std::align_val_t alignment{128};
    void operator()(std::byte* bytes) const { ::operator delete(bytes, alignment); }
  };
  using AlignedBytes = std::unique_ptr<std::byte, AlignedDelete>;

  /// Exactly `count` bytes, so that AddressSanitizer sees an access past them.
  static AlignedBytes allocate(std::size_t count);

  AlignedBytes own_;
  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
  std::map<std::size_t, AlignedBytes> scratch_;
};

}  // namespace lockstep::detail::executor
