// What a launch throws when a kernel is at fault.
#pragma once

#include <cstdint>
#include <string>

#include <lockstep/coop/config.hpp>
#include <lockstep/error.hpp>

namespace lockstep {

enum class Misuse {
  different_collectives,  ///< Threads that must meet are in different calls.
  early_return,           ///< A thread returned while others wait for it.
  deadlock,               ///< Threads wait for each other, or for something that never happens.
  race,                   ///< Two threads touch the same bytes unordered, and one writes.
  unwritten_read,         ///< Shared memory is read before anything was written to it.
  bad_argument,           ///< A width, thread or window that does not exist.
};

/// The host executor found something on which a GPU would hang or return garbage.
class LOCKSTEP_VISIBLE MisuseError : public Error {
 public:
  MisuseError(Misuse kind, const std::string& message) : Error(message), kind_(kind) {}
  Misuse kind() const { return kind_; }

 private:
  Misuse kind_;
};

enum class FaultCode : std::uint8_t { none = 0, read_out_of_range = 1, write_out_of_range = 2 };

/// A fault word holds the code in its low 8 bits, and the low 24 bits of the index above them.
LOCKSTEP_DEVICE constexpr std::uint32_t fault_word(FaultCode code, std::uint32_t index) {
  return index << 8 | static_cast<std::uint32_t>(code);
}
LOCKSTEP_DEVICE constexpr FaultCode fault_code(std::uint32_t word) {
  return static_cast<FaultCode>(word & 0xff);
}
LOCKSTEP_DEVICE constexpr std::uint32_t fault_index(std::uint32_t word) { return word >> 8; }

/// A checked access was out of range, and its window had no fault word of the caller's.
class LOCKSTEP_VISIBLE FaultError : public Error {
 public:
  explicit FaultError(std::uint32_t word, const std::string& where = "a kernel")
      : Error(where + (fault_code(word) == FaultCode::read_out_of_range ? " read" : " wrote") +
              " outside a window, at an index whose low 24 bits are " +
              std::to_string(fault_index(word))),
        word_(word) {}
  std::uint32_t word() const { return word_; }

 private:
  std::uint32_t word_;
};

}  // namespace lockstep
