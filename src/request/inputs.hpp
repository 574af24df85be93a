// The files that a command reads.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <lockstep/field_file.hpp>

#include "request/request.hpp"

namespace lockstep::cli {

struct Inputs {
  std::optional<FieldFile> field;
  std::optional<FieldFile> geometry;
  /// All that no output may replace.
  std::vector<std::filesystem::path> paths;

  /// A field file that is written keeps the time, step and layer of those that were read.
  FieldFileOptions output_options() const;
};

/// Reads the headers of the field files, and adds them to `inputs`. Talks to no other rank.
Inputs open_inputs(const MeshRequest& request, Inputs inputs = {});

/// Checks the order, the threads and the backend. A missing GPU is worth knowing before a large
/// mesh is read. Talks to no other rank.
Execution execution_of(const MeshRequest& request, const std::string& backend, Execution execution);

/// Collective. With no rank holding the whole mesh, if the request and the mesh allow that. Once
/// the mesh is read, `notes` has its notes, which may explain why the rest of the set-up then
/// fails.
std::optional<Space> space_in_shares(const MeshRequest& request, const Communicator& ranks,
                                     int threads, std::vector<std::string>& notes);

// Otherwise these two, which are collective too. The space's mesh has the notes of the given one,
// and then its own.
Mesh read_mesh(const MeshRequest& request, const Communicator& ranks);
Space make_space(Mesh mesh, const MeshRequest& request, const Inputs& inputs,
                 const Communicator& ranks, int threads);

}  // namespace lockstep::cli
