// The fixture of tests that need Tenstorrent's simulator.
#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include <lockstep/group.hpp>

namespace lockstep::test {

/// A fresh simulator whose telemetry also has these masks: tag 34 for columns, and 36 for banks.
inline std::unique_ptr<group::Link> simulator_with(const std::map<int, std::uint32_t>& masks) {
  std::unique_ptr<group::Link> link = group::open_simulator();
  constexpr group::Coordinate node{8, 0};
  const std::uint32_t table = link->load(node, 0x80030434);
  for (const auto& [tag, mask] : masks) {
    const std::uint32_t count = link->load(node, table + 4);
    link->store(node, link->load(node, 0x80030430) + 4 * count, mask);
    link->store(node, table + 8 + 4 * count, tag | count << 16);
    link->store(node, table + 4, count + 1);
  }
  return link;
}

/// Two columns and one bank are disabled, as on a p100 card.
inline std::unique_ptr<group::Link> harvested_simulator() {
  return simulator_with({{34, 0b11'1011'1111'0111}, {36, 0b1111'1011}});
}

using MemoryHashes = std::map<std::pair<int, int>, std::size_t>;

/// Of all the memory of each core, on all 14 columns of the simulator.
inline MemoryHashes hash_memories(group::Link& link) {
  MemoryHashes hashes;
  std::string memory(1536 << 10, '\0');
  for (int y = 2; y <= 11; ++y) {
    for (const int x : {1, 2, 3, 4, 5, 6, 7, 10, 11, 12, 13, 14, 15, 16}) {
      link.read_at({x, y}, 0, std::as_writable_bytes(std::span(memory)));
      hashes[{x, y}] = std::hash<std::string>()(memory);
    }
  }
  return hashes;
}

inline MemoryHashes changed_nodes(const MemoryHashes& before, group::Link& link) {
  MemoryHashes now = hash_memories(link);
  std::erase_if(now, [&](const auto& node) { return before.at(node.first) == node.second; });
  return now;
}

class NeedsSimulator : public testing::Test {
 protected:
  void SetUp() override {
    const char* const library = std::getenv("LOCKSTEP_TTSIM");
    if (library == nullptr || *library == '\0') GTEST_SKIP() << "LOCKSTEP_TTSIM is not set";
  }
};

}  // namespace lockstep::test
