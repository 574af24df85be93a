#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

struct FileRecord {
  std::int64_t offset;
  std::string_view bytes;
};

/// Reads a file from front to back. Every failure is an InputError that names the file, the section
/// and the byte, or the line once lines have been read.
class BinaryReader {
 public:
  explicit BinaryReader(const std::filesystem::path& path);

  /// Starts a section of `count` records, and fails at once if the file is too short for them.
  void begin_section(std::string_view section, std::int64_t count, std::int64_t record_bytes);

  /// Calls `visit(index)` at the start of each record of the section that has just begun, and ends
  /// after the last.
  void for_each_record(const std::function<void(std::int64_t)>& visit);
  /// No fewer than that would visit.
  std::int64_t records_to_visit() const;
  /// From now on that visits only one of so many runs of each section.
  void keep_to_run(int run, int runs) { run_ = {run, runs}; }
  /// Or only these, ascending, whose bytes it takes from here.
  void keep_to(std::span<const FileRecord> records) { given_ = records; }
  /// At its start. The view lasts as that of `peek`.
  FileRecord record() { return {offset_, peek(record_bytes_).substr(0, record_bytes_)}; }

  void set_swapped(bool swapped) { swapped_ = swapped; }
  const std::string& name() const { return name_; }
  const std::string& section() const { return section_; }
  std::int64_t remaining() const { return size_ - offset_; }

  template <class Number>
  Number read() {
    std::array<char, sizeof(Number)> bytes{};
    std::copy_n(take(sizeof(Number)), sizeof(Number), bytes.begin());
    if (swapped_) std::reverse(bytes.begin(), bytes.end());
    return std::bit_cast<Number>(bytes);
  }

  std::string read_text(int length) { return {take(length), static_cast<std::size_t>(length)}; }

  /// The next line without its end, which is LF, CR LF or CR. The view lasts as that of `peek`.
  std::string_view read_line();

  void skip(std::int64_t bytes) {
    if (bytes > remaining()) fail_cut_short();
    last_offset_ = offset_;
    offset_ += bytes;
  }

  /// What comes next, without taking it: at least `wanted` bytes, or all that are left. The view
  /// lasts until the next call that reads.
  std::string_view peek(std::int64_t wanted) {
    if (offset_ + std::min(wanted, remaining()) > buffer_end_) refill(wanted);
    if (offset_ >= buffer_end_) return {};
    return {&buffer_[offset_ - buffer_start_], static_cast<std::size_t>(buffer_end_ - offset_)};
  }

  /// Blames the value that was read last.
  [[noreturn]] void fail(std::string_view problem) const;
  [[noreturn]] void fail_cut_short(std::string_view detail = {}) const;

 private:
  const char* take(std::int64_t length) {
    const char* bytes = peek(length).data();
    skip(length);
    return bytes;
  }

  void refill(std::int64_t wanted);
  std::string place(std::int64_t offset) const;

  std::string name_;
  std::ifstream stream_;
  std::string section_ = "header";
  std::int64_t record_count_ = 0;
  std::int64_t record_bytes_ = 1;
  std::array<int, 2> run_{0, 1};
  std::optional<std::span<const FileRecord>> given_;
  std::vector<char> buffer_;
  std::int64_t buffer_start_ = 0;  ///< The offset in the file of the buffer's first byte.
  std::int64_t buffer_end_ = 0;
  std::int64_t size_ = 0;
  std::int64_t offset_ = 0;
  std::int64_t last_offset_ = 0;
  std::int64_t lines_read_ = 0;
  bool swapped_ = false;
};

}  // namespace lockstep
