// The files named by --output.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <lockstep/space.hpp>
#include <lockstep/vtu.hpp>

namespace lockstep::cli {

/// Refuses, before any work is done, a file of unknown kind or one that cannot be written.
void check_outputs(const std::vector<std::string>& paths, const Communicator& ranks = {});

void write_outputs(const std::vector<std::string>& paths, const Space& space,
                   std::span<const VtuField> fields);

}  // namespace lockstep::cli
