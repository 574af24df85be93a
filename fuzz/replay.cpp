// Runs a target on its corpus without libFuzzer: replay-NAME fuzz/corpus/NAME
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

#include "support/scratch.hpp"
#include "target.hpp"

namespace {

/// Whether the folder has files, and each is accepted or refused as it should be.
bool replay(const std::filesystem::path& folder, bool are_valid) {
  bool all_right = !std::filesystem::is_empty(folder);
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    std::ifstream file(entry.path(), std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    const std::string outcome = lockstep::test::refusal([&] { lockstep::fuzz::exercise(bytes); });
    const bool is_right = (outcome == "(accepted)") == are_valid;
    std::cout << (is_right ? "ok    " : "WRONG ") << entry.path() << ": " << outcome << '\n';
    all_right = all_right && is_right;
  }
  return all_right;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("give the folder of a corpus");
  const std::filesystem::path corpus = argv[1];
  const bool accepts = replay(corpus / "accepted", true);
  const bool refuses = replay(corpus / "refused", false);
  return accepts && refuses ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
