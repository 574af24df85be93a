// A case file's keys are the options of its command. These calls fill in what the parsed command
// line left out, after the `assignments` of --set have changed the case.
#pragma once

#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "request/run/run_request.hpp"

namespace lockstep::cli {

/// `name` is that of a mesh, or of a case file.
void take_mesh_or_case(CLI::App& command, const std::string& name,
                       const std::vector<std::string>& assignments, MeshRequest& request);

void take_flow_case(CLI::App& command, std::string name,
                    const std::vector<std::string>& assignments, RunRequest& request);

}  // namespace lockstep::cli
