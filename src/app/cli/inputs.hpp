// The files that a command reads.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <lockstep/field_file.hpp>

#include "app/cli/commands.hpp"

namespace lockstep::cli {

struct Inputs {
  std::optional<FieldFile> field;
  std::optional<FieldFile> geometry;
  /// All that no output may replace.
  std::vector<std::filesystem::path> paths;

  /// A field file that is written keeps the time, step and layer of those that were read.
  FieldFileOptions output_options() const;
};

/// Reads the headers of the field files. Talks to no other rank.
Inputs open_inputs(const MeshRequest& request);

/// Collective. Reads the mesh, and prints its notes on the first rank.
Space load_space(const MeshRequest& request, const Inputs& inputs, const Communicator& ranks = {},
                 int threads = 0);

void print_notes(std::span<const std::string> notes);

}  // namespace lockstep::cli
