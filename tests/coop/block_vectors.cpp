#include "coop/block_vectors.hpp"

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "support/test_data.hpp"

namespace lockstep::test {

std::vector<BlockVector> load_block_vectors() {
  const auto path = find_test_data("vectors/block.json");
  if (path.empty()) return {};
  const auto words = [](const std::string& text) {
    std::istringstream stream(text);
    std::vector<std::uint32_t> result;
    for (std::uint32_t word = 0; stream >> std::hex >> word;) result.push_back(word);
    return result;
  };
  std::vector<BlockVector> vectors;
  for (const auto& entry : nlohmann::json::parse(std::ifstream(path))) {
    vectors.push_back({entry.at("operation"), words(entry.at("input")), words(entry.at("reduce")),
                       words(entry.at("inclusive")), words(entry.at("exclusive"))});
  }
  return vectors;
}

}  // namespace lockstep::test
