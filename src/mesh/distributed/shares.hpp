// Reads a mesh so that each rank holds only its share (mesh/share.hpp).
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <lockstep/communicator.hpp>
#include <lockstep/mesh/periodic.hpp>

namespace lockstep::internal {

using detail::LoadShare;

/// Collective. Calls `use`, which talks to no other rank but through the share that it loads. If it
/// throws on any rank, all throw what one process would. Returns false, and calls nothing, for one
/// process, for a format that can only be read whole, and unless all ranks name one mesh.
bool with_share(const std::string& name, const Communicator& ranks,
                const std::function<void(const LoadShare&)>& use);

}  // namespace lockstep::internal
