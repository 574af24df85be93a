#pragma once

#include <cstdio>
#include <filesystem>
#include <span>
#include <string>

namespace lockstep {

/// An output file that is written under another name and then renamed, so that a crash or a full
/// disk leaves any older file whole.
class AtomicFile {
 public:
  /// Throws InputError if the file cannot be made.
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  /// Discards what was written, unless it was committed.
  ~AtomicFile();

  template <class Range>
  void write(const Range& values) {
    write_bytes(std::as_bytes(std::span(values)));
  }

  void commit();

 private:
  void write_bytes(std::span<const std::byte> bytes);
  std::string describe_failure(int error_number) const;

  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::FILE* stream_ = nullptr;
};

}  // namespace lockstep
