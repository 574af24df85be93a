// A thread of control with its own stack, switched by hand, that AddressSanitizer can follow.
#pragma once

#include <boost/context/fiber.hpp>
#include <cstddef>
#include <cstdint>
#include <utility>

// Weak, so that an executor built without the sanitizer still serves a program built with it.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom,
                                                  std::size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_stack, const void** old_bottom,
                                                   std::size_t* old_size);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* address, std::size_t size);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace lockstep::detail::executor {

/// One that was never started stands for the CPU thread's own stack.
class Fiber {
 public:
  /// Runs when the fiber is first switched to, and returns the fiber to continue with.
  using Body = Fiber& (*)(void* argument) noexcept;

  Fiber() = default;
  ~Fiber() { release_stack(); }
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  /// Keeps its stack from the last start if that is large enough.
  void start(std::size_t stack_bytes, Body body, void* argument);

  bool has_on_stack(const void* address) const {
    const auto offset =
        reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(mapping_);
    return offset < mapped_bytes_;
  }

  /// Suspends this fiber, which must be the running one.
  void switch_to(Fiber& next) {
    void* fake_stack = nullptr;
    leave_for(next, &fake_stack);
    arrive(std::move(next.suspended_).resume(), fake_stack);
  }

 private:
  void leave_for(Fiber& next, void** fake_stack) {
    next.resumed_by_ = this;
    if (__sanitizer_start_switch_fiber != nullptr) {
      __sanitizer_start_switch_fiber(fake_stack, next.stack_bottom_, next.stack_bytes_);
    }
  }

  void arrive(boost::context::fiber&& previous, void* fake_stack) {
    resumed_by_->suspended_.swap(previous);
    if (__sanitizer_finish_switch_fiber != nullptr) {
      __sanitizer_finish_switch_fiber(fake_stack, &resumed_by_->stack_bottom_,
                                      &resumed_by_->stack_bytes_);
    }
  }

  void allocate_stack(std::size_t bytes);
  void release_stack();

  boost::context::fiber suspended_;
  Fiber* resumed_by_ = nullptr;
  const void* stack_bottom_ = nullptr;
  std::size_t stack_bytes_ = 0;
  std::byte* mapping_ = nullptr;
  std::size_t mapped_bytes_ = 0;
  bool guarded_ = false;
};

}  // namespace lockstep::detail::executor
