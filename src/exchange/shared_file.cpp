#include "exchange/shared_file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "exchange/network.hpp"

namespace lockstep::internal {
namespace {

constexpr std::size_t longest_write = std::size_t{1} << 30;

template <class Result>
Result checked(Result result) {
  if (result < 0) throw Error(std::strerror(errno));
  return result;
}

class PlainFile : public OpenFile {
 public:
  explicit PlainFile(const std::filesystem::path& path)
      : descriptor_(checked(::open(path.c_str(), O_WRONLY | O_CLOEXEC))) {}
  ~PlainFile() override {
    if (descriptor_ >= 0) ::close(descriptor_);
  }

  std::size_t write_at(std::int64_t offset, std::span<const std::byte> bytes) override {
    return checked(TEMP_FAILURE_RETRY(pwrite(descriptor_, bytes.data(), bytes.size(), offset)));
  }

  std::int64_t close() override {
    struct stat status{};
    checked(fsync(descriptor_));
    checked(fstat(descriptor_, &status));
    checked(::close(std::exchange(descriptor_, -1)));
    return status.st_size;
  }

 private:
  int descriptor_;
};

}  // namespace

template <class Work>
void SharedFile::naming_the_file(const Work& work) const {
  try {
    work();
  } catch (const Error& error) {
    throw Error(fmt::format("cannot write {}: {}", name_, error.what()));
  }
}

SharedFile::SharedFile(const Communicator& communicator, const std::filesystem::path& path,
                       std::string name_for_messages)
    : name_(std::move(name_for_messages)) {
  naming_the_file([&] {
    // The system names the cause of a refusal better than MPI does.
    file_ = std::make_unique<PlainFile>(path);
    if (communicator.size() == 1) return;
    if (auto through_mpi = communicator.network()->wire()->open_file(path)) {
      file_ = std::move(through_mpi);
    }
  });
}

void SharedFile::write_at(std::int64_t offset, std::span<const std::byte> bytes) {
  naming_the_file([&] {
    if (!file_) throw Error("it is closed");
    while (!bytes.empty()) {
      const std::size_t written =
          file_->write_at(offset, bytes.first(std::min(bytes.size(), longest_write)));
      if (written == 0) {
        throw Error(fmt::format("nothing could be written at byte {}; is the disk full?", offset));
      }
      bytes = bytes.subspan(written);
      offset += static_cast<std::int64_t>(written);
      end_ = std::max(end_, offset);
    }
  });
}

void SharedFile::close() {
  if (!file_) return;
  naming_the_file([&] {
    const std::int64_t size = std::exchange(file_, nullptr)->close();
    if (size < end_) throw Error(fmt::format("it has {} bytes, but {} were written", size, end_));
  });
}

}  // namespace lockstep::internal
