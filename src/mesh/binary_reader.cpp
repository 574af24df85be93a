#include "mesh/binary_reader.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>

#include <lockstep/error.hpp>

#include "mesh/share.hpp"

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
  record_count_ = count;
  record_bytes_ = record_bytes;
  if (count <= remaining() / record_bytes) return;
  const std::string needs = count == 1 ? fmt::format("{} bytes", record_bytes)
                                       : fmt::format("{} records of {} bytes", count, record_bytes);
  fail_cut_short(fmt::format(" ({} from byte {})", needs, offset_));
}

void BinaryReader::for_each_record(const std::function<void(std::int64_t)>& visit) {
  const std::int64_t start = offset_;
  const std::int64_t end = start + record_count_ * record_bytes_;
  if (given_) {
    for (auto next = std::ranges::lower_bound(*given_, start, {}, &FileRecord::offset);
         next != given_->end() && next->offset < end; ++next) {
      buffer_.assign(next->bytes.begin(), next->bytes.end());
      offset_ = buffer_start_ = next->offset;
      buffer_end_ = offset_ + record_bytes_;
      visit((offset_ - start) / record_bytes_);
    }
  } else {
    const std::int64_t stop = start_of_run(record_count_, run_[0] + 1, run_[1]);
    for (std::int64_t index = start_of_run(record_count_, run_[0], run_[1]); index < stop;
         ++index) {
      offset_ = start + index * record_bytes_;
      visit(index);
    }
  }
  offset_ = end;
}

std::int64_t BinaryReader::records_to_visit() const {
  if (!given_) return start_of_run(record_count_, 1, run_[1]);
  const std::int64_t end = offset_ + record_count_ * record_bytes_;
  return std::ranges::lower_bound(*given_, end, {}, &FileRecord::offset) - given_->begin();
}

std::string_view BinaryReader::read_line() {
  constexpr std::size_t longest = 4096;
  const std::string_view ahead = peek(longest + 2);
  const std::string_view line(ahead.begin(), std::ranges::find_if(ahead, [](char letter) {
                                return letter == '\n' || letter == '\r';
                              }));
  ++lines_read_;
  if (line.size() > longest) fail(fmt::format("the line has more than {} characters", longest));
  const std::string_view end = ahead.substr(line.size(), 2);
  skip(std::ssize(line) + (end == "\r\n" ? 2 : end.empty() ? 0 : 1));
  return line;
}

std::string BinaryReader::place(std::int64_t offset) const {
  return lines_read_ > 0 ? fmt::format("line {}", lines_read_) : fmt::format("byte {}", offset);
}

void BinaryReader::fail(std::string_view problem) const {
  throw InputError(
      fmt::format("{}: {} (at {}, in the {})", name_, problem, place(last_offset_), section_));
}

void BinaryReader::fail_cut_short(std::string_view detail) const {
  throw InputError(
      fmt::format("{}: the file is cut short: it ends at {}, in the {}{}; copy or write it again",
                  name_, place(size_), section_, detail));
}

void BinaryReader::refill(std::int64_t wanted) {
  constexpr std::int64_t usual_bytes = 1 << 16;
  buffer_.resize(std::min(std::max(wanted, usual_bytes), remaining()));
  if (!stream_.seekg(offset_).read(buffer_.data(), std::ssize(buffer_))) {
    fail("the file cannot be read any further");
  }
  buffer_start_ = offset_;
  buffer_end_ = offset_ + std::ssize(buffer_);
}

}  // namespace lockstep
