#include "comm/checksum.hpp"

#include <algorithm>
#include <fstream>
#include <vector>

#include <lockstep/error.hpp>

namespace lockstep::internal {

Checksum& Checksum::add_blocks_of(const std::filesystem::path& path, std::int64_t most_blocks) {
  constexpr std::int64_t block_bytes = 1 << 16;
  std::ifstream stream(path, std::ios::binary | std::ios::ate);
  const std::int64_t size = stream.tellg();
  std::vector<char> block;
  for (std::int64_t at = 0; at < size; at += std::max(block_bytes, size / most_blocks)) {
    block.resize(std::min(block_bytes, size - at));
    stream.seekg(at).read(block.data(), std::ssize(block));
    add(size, block);
  }
  if (!stream) throw InputError("cannot read " + path.string());
  return *this;
}

}  // namespace lockstep::internal
