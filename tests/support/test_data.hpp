// Finds the real meshes and bit patterns that are not part of the project.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string_view>

namespace lockstep::test {

/// The file `relative` under $LOCKSTEP_TEST_DATA, or an empty path: the test then skips itself.
inline std::filesystem::path find_test_data(std::string_view relative) {
  const char* root = std::getenv("LOCKSTEP_TEST_DATA");
  if (root == nullptr) return {};
  const auto path = std::filesystem::path(root) / relative;
  return std::filesystem::exists(path) ? path : std::filesystem::path{};
}

}  // namespace lockstep::test
