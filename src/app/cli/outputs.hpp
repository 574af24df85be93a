// The files named by --output.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include <lockstep/communicator.hpp>

namespace lockstep::cli {

enum class OutputKind { vtu, field, nmsh };

struct Output {
  std::filesystem::path path;
  OutputKind kind;
};

/// Collective. Refuses, before any work is done, a file of unknown kind, one that cannot be
/// written, and one that would replace an input.
std::vector<Output> plan_outputs(const std::vector<std::string>& paths, bool allows_nmsh,
                                 std::span<const std::filesystem::path> inputs,
                                 const Communicator& ranks = {});

/// Those checks of a solve's outputs that need no other rank.
void check_output_names(const std::vector<std::string>& paths,
                        std::span<const std::filesystem::path> inputs);

}  // namespace lockstep::cli
