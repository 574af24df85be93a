#pragma once

#include <omp.h>

#include <algorithm>
#include <cstdint>

#include <lockstep/coop/launch_config.hpp>

namespace lockstep::array::backend {

/// As many as the caller allows, but no more than there are pieces of work.
inline int threads_for(const OnHost& host, std::int64_t pieces) {
  detail::check_cpu_threads(host);
  const int allowed = host.cpu_threads > 0 ? host.cpu_threads : omp_get_max_threads();
  return static_cast<int>(std::clamp<std::int64_t>(pieces, 1, allowed));
}

}  // namespace lockstep::array::backend
