// Meshes in files, for the benchmarks that read them.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

#include <fmt/format.h>

#include <lockstep/error.hpp>
#include <lockstep/mesh/mesh.hpp>

namespace lockstep::bench {

inline constexpr std::array corners_in_file_order{0, 1, 3, 2, 4, 5, 7, 6};

inline std::string as_re2(const Mesh& mesh) {
  std::string bytes = fmt::format("#v002{0:9}  3{0:9}{1:54}", mesh.element_count(), "");
  const auto put = [&](auto number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
  };
  put(6.54321F);
  for (const auto& corners : mesh.corners) {
    put(0.0);
    for (int axis = 0; axis < 3; ++axis) {
      for (const int corner : corners_in_file_order) put(corners[corner][axis]);
    }
  }
  put(0.0);  // No curves,
  put(0.0);  // and no boundary records.
  return bytes;
}

class TemporaryFile {
 public:
  explicit TemporaryFile(const std::string& bytes)
      : path_(std::filesystem::temp_directory_path() / "lockstep-bench-XXXXXX") {
    const int descriptor = mkstemp(path_.data());
    if (descriptor < 0) throw Error("cannot make " + path_);
    close(descriptor);
    std::ofstream(path_, std::ios::binary) << bytes;
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { unlink(path_.c_str()); }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace lockstep::bench
