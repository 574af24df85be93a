#pragma once

#include <lockstep/coop/config.hpp>

namespace lockstep {

/// The source line that the host executor names in its reports. It is the defaulted last parameter
/// of every collective, and costs nothing on the GPU. A wrapper of yours can take and forward one.
struct CallSite {
  const char* file = "";
  int line = 0;

  LOCKSTEP_DEVICE static constexpr CallSite here(const char* file = __builtin_FILE(),
                                                 int line = __builtin_LINE()) {
    return {file, line};
  }
};

}  // namespace lockstep
