// Stands for data that are too large to be compared between ranks.
#pragma once

#include <cstdint>
#include <filesystem>
#include <ranges>
#include <span>
#include <string>

#include <fmt/format.h>
#include <xxhash.h>

namespace lockstep::internal {

class Checksum {
 public:
  /// Numbers, or arrays of them; nothing that has padding.
  template <class... Values>
  Checksum& add(const Values&... values) {
    (add_one(values), ...);
    return *this;
  }

  Checksum& add_file(const std::filesystem::path& path) { return add_blocks_of(path, INT64_MAX); }
  Checksum& add_samples_of(const std::filesystem::path& path) { return add_blocks_of(path, 16); }

  std::uint64_t value() const { return hash_; }
  std::string text() const { return fmt::format("{:016x}", hash_); }

 private:
  Checksum& add_blocks_of(const std::filesystem::path& path, std::int64_t most_blocks);

  template <class Value>
  void add_one(const Value& value) {
    if constexpr (std::ranges::contiguous_range<Value>) {
      hash_ = XXH3_64bits_withSeed(std::data(value), std::span(value).size_bytes(), hash_);
    } else {
      hash_ = XXH3_64bits_withSeed(&value, sizeof value, hash_);
    }
  }

  std::uint64_t hash_ = 0;
};

}  // namespace lockstep::internal
