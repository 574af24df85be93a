// What the simulator's link and the card's both need of the operating system.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <string>
#include <system_error>
#include <utility>

#include <lockstep/error.hpp>

namespace lockstep::group::detail {

/// The device's number and the vendor's, as PCI has them in one word.
inline constexpr std::uint32_t blackhole_pci_id = 0xb1401e52;

/// Passes a system call's result on, unless it is a failure.
inline int check_system(int result, const char* doing, const std::string& object) {
  if (result >= 0) return result;
  const std::string cause = std::generic_category().message(errno);
  throw DeviceError(std::string(doing) + " " + object + ": " + cause);
}

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(-1); }

  int get() const { return number_; }
  void reset(int number) {
    if (const int old = std::exchange(number_, number); old >= 0) ::close(old);
  }

 private:
  int number_;
};

}  // namespace lockstep::group::detail
