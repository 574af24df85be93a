#include "app/atomic_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include <lockstep/error.hpp>

namespace lockstep {

namespace fs = std::filesystem;

AtomicFile::AtomicFile(const fs::path& path) : name_(path.string()) {
  // Renaming onto a link would replace the link, not the file that it stands for.
  std::error_code error;
  target_ = fs::weakly_canonical(path, error);
  if (error) throw InputError(describe_failure(error.value()));
  const fs::file_status status = fs::status(target_, error);
  if (!target_.has_filename() || (fs::exists(status) && !fs::is_regular_file(status))) {
    throw InputError(fmt::format("cannot write {}: it is not a regular file", name_));
  }
  if (fs::exists(status) && access(target_.c_str(), W_OK) != 0) {
    throw InputError(describe_failure(errno));
  }

  for (int attempt = 0; stream_ == nullptr; ++attempt) {
    temporary_ = target_.parent_path() / fmt::format(".lockstep-{}-{}.part", getpid(), attempt);
    stream_ = std::fopen(temporary_.c_str(), "wbx");
    if (stream_ == nullptr && errno != EEXIST) throw InputError(describe_failure(errno));
  }
}

AtomicFile::~AtomicFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (!temporary_.empty()) std::remove(temporary_.c_str());
}

void AtomicFile::commit() {
  const bool done = std::fflush(stream_) == 0 && fsync(fileno(stream_)) == 0 &&
                    std::fclose(std::exchange(stream_, nullptr)) == 0 &&
                    std::rename(temporary_.c_str(), target_.c_str()) == 0;
  if (!done) throw Error(describe_failure(errno));
  temporary_.clear();
}

void AtomicFile::write_bytes(std::span<const std::byte> bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) {
    throw Error(describe_failure(errno));
  }
}

std::string AtomicFile::describe_failure(int error_number) const {
  return fmt::format("cannot write {}: {}", name_, std::generic_category().message(error_number));
}

}  // namespace lockstep
