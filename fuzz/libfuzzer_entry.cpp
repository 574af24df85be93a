#include <cstddef>
#include <cstdint>

#include <lockstep/error.hpp>

#include "target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    lockstep::fuzz::exercise({reinterpret_cast<const char*>(data), size});
  } catch (const lockstep::InputError&) {
    return 0;
  }
  return 0;
}
