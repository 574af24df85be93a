// The library reports every failure by one of these exceptions; it never prints, exits or aborts.
#pragma once

#include <stdexcept>

#include <lockstep/coop/config.hpp>

namespace lockstep {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Something the caller supplied is wrong: a file, a formula, an option or an argument.
class InputError : public Error {
 public:
  using Error::Error;
};

/// There is no usable GPU, or a CUDA call failed.
class DeviceError : public Error {
 public:
  using Error::Error;
};

}  // namespace lockstep
