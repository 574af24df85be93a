// Adds the case file's line to errors in the values that came from it.
#pragma once

#include <functional>
#include <string>

#include "app/cli/commands.hpp"

namespace lockstep::cli {

/// Runs `check`, which talks to no other rank, and puts `origin` before its InputError.
void check_at(const std::string& origin, const std::function<void()>& check);

/// The same with the line of `key`, if its value came from the case file.
void check_key(const MeshRequest& request, const std::string& key,
               const std::function<void()>& check);

/// Collective. For the solver's own errors, which begin by naming the value at fault.
void with_case_lines(const SolveRequest& request, const Communicator& ranks,
                     const std::function<void()>& work);

}  // namespace lockstep::cli
