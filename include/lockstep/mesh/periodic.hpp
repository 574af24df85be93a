// Periodic faces that a mesh's file does not give, or should not have.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <lockstep/mesh/mesh.hpp>

namespace lockstep {

/// A link "A=B" joins the outer faces of two labels, or comma lists of labels, and finds the shift
/// or turn that takes one to the other. Faces that are already joined to each other stay so.
/// "none", wherever it stands, first drops the mesh's own periodic pairs; a 2-D mesh keeps its
/// layer. Throws InputError, and changes nothing, if a label is unknown or the two sides do not
/// match.
void make_periodic(Mesh& mesh, const std::vector<std::string>& links);

/// `load_mesh` and then `make_periodic`. With "none", the file's own links need not even match.
Mesh load_periodic_mesh(const std::string& name, const std::vector<std::string>& links);

namespace detail {

/// The same with a name that is settled, for a whole mesh or a rank's share of it.
using LoadShare = std::function<Mesh(const std::vector<std::string>& links)>;

}  // namespace detail
}  // namespace lockstep
