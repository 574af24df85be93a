#include "app/cli/outputs.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include <fmt/format.h>

#include <lockstep/error.hpp>

namespace lockstep::cli {

void check_outputs(const std::vector<std::string>& paths, const Communicator& ranks) {
  for (const std::string& path : paths) {
    std::string extension = std::filesystem::path(path).extension().string();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char c) { return std::tolower(c); });
    if (extension != ".vtu") {
      throw InputError(fmt::format("--output {}: the name must end in .vtu", path));
    }
    check_writable(path, ranks);
  }
}

void write_outputs(const std::vector<std::string>& paths, const Space& space,
                   std::span<const VtuField> fields) {
  for (const std::string& path : paths) write_vtu(path, space, fields);
}

}  // namespace lockstep::cli
