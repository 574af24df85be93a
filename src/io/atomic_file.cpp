#include "io/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <deque>
#include <system_error>
#include <utility>

#include <lockstep/error.hpp>
#include <lockstep/output.hpp>

#include "comm/collectives.hpp"
#include "comm/failure.hpp"

namespace lockstep {

namespace fs = std::filesystem;
using namespace internal;

AtomicFile::AtomicFile(const fs::path& path, Communicator ranks)
    : ranks_(std::move(ranks)), name_(path.string()) {
  std::string name;
  together(ranks_, [&] {
    if (ranks_.rank() != 0) return;
    create(path);
    name = temporary_->name();
  });
  broadcast(ranks_, name);
  // Every rank can remove the file, as the one that made it may be the one that fails.
  if (!temporary_) temporary_ = std::make_unique<UnfinishedFile>(name);
  together(ranks_,
           [&] { file_ = std::make_unique<SharedFile>(ranks_, temporary_->name(), name_); });
}

void AtomicFile::create(const fs::path& path) {
  // Renaming onto a link would replace the link, not the file that it stands for.
  std::error_code error;
  target_ = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) throw InputError(describe_failure(error.value()));
  const fs::file_status status = fs::status(target_, error);
  if (!target_.has_filename() || (fs::exists(status) && !fs::is_regular_file(status))) {
    throw InputError(fmt::format("cannot write {}: it is not a regular file", name_));
  }
  if (fs::exists(status) && access(target_.c_str(), W_OK) != 0) {
    throw InputError(describe_failure(errno));
  }

  // No name is used twice, as a slower rank may yet remove the last one.
  static std::atomic<std::uint64_t> serial;
  while (true) {
    const fs::path name =
        target_.parent_path() / fmt::format(".lockstep-{}-{}.part", getpid(), serial++);
    // The name comes first, so that no signal finds the file without it.
    temporary_ = std::make_unique<UnfinishedFile>(name);
    if (std::FILE* stream = std::fopen(name.c_str(), "wbx")) {
      std::fclose(stream);
      return;
    }
    const int cause = errno;
    temporary_->release();
    if (cause != EEXIST) throw InputError(describe_failure(cause));
  }
}

void AtomicFile::seek(std::int64_t offset) {
  if (offset == pending_offset_ + std::ssize(pending_)) return;
  flush();
  pending_offset_ = offset;
}

void AtomicFile::write_bytes(std::span<const std::byte> bytes) {
  constexpr std::size_t piece = std::size_t{1} << 20;
  pending_.insert(pending_.end(), bytes.begin(), bytes.end());
  if (pending_.size() >= piece) flush();
}

void AtomicFile::flush() {
  if (pending_.empty()) return;
  file_->write_at(pending_offset_, pending_);
  pending_offset_ += std::ssize(pending_);
  bytes_written_ += std::ssize(pending_);
  pending_.clear();
}

void AtomicFile::commit() {
  together(ranks_, [&] {
    flush();
    file_->close();
  });
  all_reduce(ranks_, {&bytes_written_, 1}, Reduction::sum);
  together(ranks_, [&] {
    if (ranks_.rank() == 0) check_size_and_rename();
  });
  temporary_->release();
}

void AtomicFile::rehearse(std::int64_t bytes) {
  together(ranks_, [&] {
    if (ranks_.rank() != 0) return;
    // Some file systems admit that they are full only when data are synced.
    file_->write_at(0, std::array{std::byte{}});
    if (bytes > 1) {
      file_->reserve(bytes);
      std::error_code none;
      const auto old = static_cast<std::int64_t>(fs::file_size(target_, none));
      if (!none) file_->resize(std::max<std::int64_t>(bytes - old, 1));
    }
    file_->close();
  });
}

void AtomicFile::check_size_and_rename() {
  const std::string& temporary = temporary_->name();
  const std::int64_t size = SharedFile({}, temporary, name_).size();
  if (size != bytes_written_) {
    throw Error(fmt::format("cannot write {}: it holds {} of the {} bytes written", name_, size,
                            bytes_written_));
  }
  // A private file stays private. Some file systems have no permissions, so this may fail.
  std::error_code error;
  if (const fs::file_status old = fs::status(target_, error); fs::exists(old)) {
    fs::permissions(temporary, old.permissions() & fs::perms::all, error);
  }
  if (std::rename(temporary.c_str(), target_.c_str()) != 0) throw Error(describe_failure(errno));
  sync_folder();
}

/// Until then, a power cut could bring the old name back.
void AtomicFile::sync_folder() const {
  // Some folders may be written but not read, and some file systems cannot sync one.
  const int folder = open(target_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return;
  const int cause = fsync(folder) == 0 ? 0 : errno;
  close(folder);
  if (cause == EIO || cause == ENOSPC || cause == EDQUOT) throw Error(describe_failure(cause));
}

std::string AtomicFile::describe_failure(int error_number) const {
  return fmt::format("cannot write {}: {}", name_, std::generic_category().message(error_number));
}

void write_text_file(const fs::path& path, std::string_view text) {
  AtomicFile file(path);
  file.write(text);
  file.commit();
}

void check_writable(const fs::path& path, const Communicator& ranks) {
  AtomicFile(path, ranks).rehearse(1);
}

void check_writable(std::span<const PlannedFile> files, const Communicator& ranks) {
  std::deque<AtomicFile> trials;
  for (const PlannedFile& file : files) trials.emplace_back(file.path, ranks).rehearse(file.bytes);
}

}  // namespace lockstep
