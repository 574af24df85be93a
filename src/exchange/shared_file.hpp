// One file that all ranks write. The writes are independent, as collective ones have been seen to
// report success with data missing. No call here waits for another rank.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include <lockstep/communicator.hpp>

#include "exchange/wire.hpp"

namespace lockstep::internal {

class SharedFile {
 public:
  /// The file must exist.
  SharedFile(const Communicator& communicator, const std::filesystem::path& path,
             std::string name_for_messages);

  void write_at(std::int64_t offset, std::span<const std::byte> bytes);
  /// Syncs, and throws unless the file reaches to the last byte written here.
  void close();

 private:
  template <class Work>
  void naming_the_file(const Work& work) const;

  std::string name_;
  std::unique_ptr<OpenFile> file_;
  std::int64_t end_ = 0;
};

}  // namespace lockstep::internal
