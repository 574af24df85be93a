#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <string>

#include <lockstep/coop.hpp>

namespace lockstep::test {

using Kernel = std::function<void()>;

inline constexpr LaunchConfig two_subgroups{.threads = 64, .shared_bytes = 1024};

inline std::string at_line(int line, const char* file = __builtin_FILE()) {
  return std::string(file) + ":" + std::to_string(line);
}

/// Expects the same kind of misuse in several thread orders, and returns the ascending one's
/// report. `prepare` comes before each launch.
inline std::string misuse_report(
    Misuse kind, const Kernel& kernel, const LaunchConfig& config = two_subgroups,
    const std::function<void()>& prepare = [] {}) {
  std::string report;
  for (const std::uint64_t seed : {3, 2, 1, 0}) {
    try {
      prepare();
      launch(OnHost{.cpu_threads = seed == 0 ? 1 : 2, .seed = seed, .wait_limit_seconds = 0.02},
             config, kernel);
      ADD_FAILURE() << "nothing was reported with seed " << seed;
    } catch (const MisuseError& error) {
      EXPECT_EQ(error.kind(), kind) << error.what();
      report = error.what();
    }
  }
  return report;
}

}  // namespace lockstep::test
