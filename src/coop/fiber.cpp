#include "coop/fiber.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <string>

#include <lockstep/error.hpp>

namespace lockstep::detail::executor {
namespace {

// A guard page costs two of the 65530 mappings that Linux allows a process, so they are rationed.
std::atomic<int> guards_left = 8192;

/// Stacks whose tops are whole pages apart would all compete for the same few cache sets.
std::size_t next_stagger() {
  static std::atomic<std::size_t> stacks = 0;
  return stacks++ * 9 % 64 * 64;
}

/// Lends Boost a stack that the Fiber owns.
struct BorrowedStack {
  boost::context::stack_context stack;

  boost::context::stack_context allocate() const { return stack; }
  void deallocate(boost::context::stack_context& /*stack*/) const noexcept {}
};

}  // namespace

void Fiber::start(std::size_t stack_bytes, Body body, void* argument) {
  if (stack_bytes_ < stack_bytes) allocate_stack(stack_bytes);
  // A fiber's outermost frames never return, so the sanitizer's marks on them are still there.
  if (__asan_unpoison_memory_region != nullptr) {
    constexpr std::size_t outermost = 8192;
    __asan_unpoison_memory_region(mapping_ + mapped_bytes_ - outermost, outermost);
  }

  BorrowedStack borrowed;
  borrowed.stack.size = stack_bytes_;
  borrowed.stack.sp =
      mapping_ + (static_cast<const std::byte*>(stack_bottom_) - mapping_) + stack_bytes_;
  const auto entry = [this, body, argument](boost::context::fiber&& previous) {
    arrive(std::move(previous), nullptr);
    Fiber& next = body(argument);
    leave_for(next, nullptr);
    return std::move(next.suspended_);
  };
  suspended_ = boost::context::fiber(std::allocator_arg, borrowed, entry);
}

void Fiber::allocate_stack(std::size_t bytes) {
  release_stack();
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t total = (bytes / page + 3) * page;
  void* memory = mmap(nullptr, total, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) {
    throw Error("the host executor cannot map a stack of " + std::to_string(bytes) + " bytes");
  }
  // Neighbouring stacks merge into one mapping, which huge pages would make resident as a whole.
  madvise(memory, total, MADV_NOHUGEPAGE);
  mapping_ = static_cast<std::byte*>(memory);
  mapped_bytes_ = total;
  stack_bottom_ = mapping_ + page;
  stack_bytes_ = total - page - next_stagger();
  guarded_ = guards_left.fetch_sub(1) > 0 && mprotect(memory, page, PROT_NONE) == 0;
  if (!guarded_) ++guards_left;
}

void Fiber::release_stack() {
  if (mapping_ == nullptr) return;
  if (__asan_unpoison_memory_region != nullptr) {
    __asan_unpoison_memory_region(mapping_, mapped_bytes_);
  }
  munmap(mapping_, mapped_bytes_);
  if (guarded_) ++guards_left;
  mapping_ = nullptr;
  stack_bytes_ = 0;
}

}  // namespace lockstep::detail::executor
