#include "mesh/binary_reader.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>

#include <lockstep/error.hpp>

namespace lockstep {

BinaryReader::BinaryReader(const std::filesystem::path& path) : name_(path.string()) {
  std::error_code error;
  size_ = static_cast<std::int64_t>(std::filesystem::file_size(path, error));
  if (!error) {
    stream_.open(path, std::ios::binary);
    if (!stream_) error.assign(errno, std::generic_category());
  }
  if (error) throw InputError(fmt::format("{}: cannot read the file: {}", name_, error.message()));
}

void BinaryReader::begin_section(std::string_view section, std::int64_t count,
                                 std::int64_t record_bytes) {
  section_ = section;
  if (count <= remaining() / record_bytes) return;
  const std::string needs = count == 1 ? fmt::format("{} bytes", record_bytes)
                                       : fmt::format("{} records of {} bytes", count, record_bytes);
  throw InputError(
      fmt::format("{}: the file is cut short: it ends at byte {}, in the {} ({} from byte {})",
                  name_, size_, section_, needs, offset_));
}

std::string BinaryReader::read_text(int length) {
  std::string text(length, ' ');
  read_bytes(text);
  return text;
}

void BinaryReader::skip(std::int64_t bytes) {
  stream_.ignore(bytes);
  offset_ += bytes;
}

void BinaryReader::fail(std::string_view problem) const {
  throw InputError(
      fmt::format("{}: {} (at byte {}, in the {})", name_, problem, last_offset_, section_));
}

void BinaryReader::read_bytes(std::span<char> bytes) {
  last_offset_ = offset_;
  offset_ += std::ssize(bytes);
  if (!stream_.read(bytes.data(), std::ssize(bytes))) fail("the file cannot be read any further");
}

}  // namespace lockstep
