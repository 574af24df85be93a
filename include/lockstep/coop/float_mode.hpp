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
  /// Arithmetic obeys MXCSR, but the C library reads numbers from text in the x87 unit's mode.
  struct Control {
    std::uint32_t mxcsr;
    std::uint16_t x87;

    bool operator==(const Control&) const = default;
  };

  static Control strict(Control control) {
    constexpr std::uint32_t status_flags = 0x3f;
    constexpr std::uint32_t all_traps_masked = 0x1f80;
    constexpr std::uint16_t all_but_rounding = 0xf3ff;
    control.mxcsr = (control.mxcsr & status_flags) | all_traps_masked;
    control.x87 &= all_but_rounding;
    return control;
  }
  static Control read() {
    Control control{};
    asm volatile("stmxcsr %0; fnstcw %1" : "=m"(control.mxcsr), "=m"(control.x87));
    return control;
  }
  static void write(Control control) {
    asm volatile("ldmxcsr %0; fldcw %1" : : "m"(control.mxcsr), "m"(control.x87) : "memory");
  }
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
