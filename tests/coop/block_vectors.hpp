// Bit patterns that the f32 block collectives must produce, from an independent implementation.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lockstep::test {

struct BlockVector {
  std::string operation;
  std::vector<std::uint32_t> input, reduce, inclusive, exclusive;
};

/// Empty if the test data are absent.
std::vector<BlockVector> load_block_vectors();

}  // namespace lockstep::test
