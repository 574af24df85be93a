// The cells of the highest dimension, as the elements of a Mesh.
#pragma once

#include <cstdint>
#include <vector>

#include "mesh/gmsh/contents.hpp"

namespace lockstep::gmsh {

/// Gives the named, empty `mesh` its elements, or refuses a file that has other kinds than it can
/// take. Returns each node's vertex, as before `make_layer`, or -1 if it is no element's corner.
std::vector<std::int32_t> build_body(const Contents& contents, Mesh& mesh);

}  // namespace lockstep::gmsh
