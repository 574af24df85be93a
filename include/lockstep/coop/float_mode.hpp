#pragma once

#include <cstdint>

namespace lockstep {

/// While it lives, this CPU thread rounds to nearest, keeps subnormals and does not trap. Linking
/// one object built with -ffast-math is enough to leave a whole process in another mode.
class StrictFloatMode {
 public:
  StrictFloatMode() : saved_(read()) {
    if (strict(saved_) != saved_) write(strict(saved_));
  }
  ~StrictFloatMode() {
    if (strict(saved_) != saved_) write(saved_);
  }
  StrictFloatMode(const StrictFloatMode&) = delete;
  StrictFloatMode& operator=(const StrictFloatMode&) = delete;

 private:
#if defined(__x86_64__)
  using Control = std::uint32_t;

  static Control strict(Control mxcsr) {
    constexpr Control status_flags = 0x3f;
    constexpr Control all_traps_masked = 0x1f80;
    return (mxcsr & status_flags) | all_traps_masked;
  }
  static Control read() {
    Control mxcsr = 0;
    asm volatile("stmxcsr %0" : "=m"(mxcsr));
    return mxcsr;
  }
  static void write(Control mxcsr) { asm volatile("ldmxcsr %0" : : "m"(mxcsr) : "memory"); }
#elif defined(__aarch64__)
  using Control = std::uint64_t;

  static Control strict(Control /*fpcr*/) { return 0; }
  static Control read() {
    Control fpcr = 0;
    asm volatile("mrs %0, fpcr" : "=r"(fpcr));
    return fpcr;
  }
  static void write(Control fpcr) { asm volatile("msr fpcr, %0" : : "r"(fpcr) : "memory"); }
#else
#error "Lockstep runs on x86-64 and aarch64"
#endif

  Control saved_;
};

}  // namespace lockstep
