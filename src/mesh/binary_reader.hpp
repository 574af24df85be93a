#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <string_view>

namespace lockstep {

/// Reads a binary file from front to back. Every failure is an InputError that names the file, the
/// section and the byte.
class BinaryReader {
 public:
  explicit BinaryReader(const std::filesystem::path& path);

  /// Starts a section of `count` records, and fails at once if the file is too short for them.
  void begin_section(std::string_view section, std::int64_t count, std::int64_t record_bytes);

  void set_swapped(bool swapped) { swapped_ = swapped; }
  std::int64_t remaining() const { return size_ - offset_; }

  template <class Number>
  Number read() {
    std::array<char, sizeof(Number)> bytes{};
    read_bytes(bytes);
    if (swapped_) std::reverse(bytes.begin(), bytes.end());
    return std::bit_cast<Number>(bytes);
  }

  std::string read_text(int length);
  void skip(std::int64_t bytes);

  /// Blames the value that was read last.
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  void read_bytes(std::span<char> bytes);

  std::string name_;
  std::ifstream stream_;
  std::string section_;
  std::int64_t size_ = 0;
  std::int64_t offset_ = 0;
  std::int64_t last_offset_ = 0;
  bool swapped_ = false;
};

}  // namespace lockstep
