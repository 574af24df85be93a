// A Tensix core's view of itself: its job, its clock, and how it ends.
#pragma once

#include <cstdint>

#include <lockstep/group/tensix/job.hpp>

namespace lockstep::group::tensix {

template <class T>
T* at(std::uint32_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

inline std::uint32_t address_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

inline volatile std::uint32_t& word(std::uint32_t address) {
  return *at<volatile std::uint32_t>(address);
}

inline const Job& job() { return *at<const Job>(memory::job); }
inline volatile Report& report() { return *at<volatile Report>(memory::report); }

/// Completes all earlier loads, and empties the data cache, which does not see the network's
/// writes.
inline void fence() { asm volatile("fence" ::: "memory"); }

/// A fence only sends stores on their way, and one to a register may overtake those to memory.
/// Memory takes stores in order, so all have landed once a last one has been read back.
inline void complete_stores() {
  fence();
  word(memory::scratch_word) = 0;
  [[maybe_unused]] const std::uint32_t read_back = word(memory::scratch_word);
  fence();
}

/// Spins until the host stops the core, as there is no instruction to sleep.
[[noreturn]] inline void end_as(State state) {
  fence();
  report().state = state;
  for (;;) fence();
}

/// Returns whether `ready()` came true within the limit. Later loads see what the network wrote
/// before it did.
template <class Condition>
bool poll(std::uint64_t limit_cycles, Condition ready) {
  constexpr std::uint32_t clock = 0xffb121f0;  // Its low 32 bits.
  std::uint64_t waited = 0;
  for (std::uint32_t then = word(clock);;) {
    const std::uint32_t now = word(clock);
    waited += now - then;
    then = now;
    fence();
    if (ready()) break;
    if (waited >= limit_cycles) return false;
  }
  fence();
  return true;
}

}  // namespace lockstep::group::tensix
