// Finds from positions what a file does not say: which corners are the same.
#pragma once

#include <lockstep/mesh/mesh.hpp>

namespace lockstep {

/// Sets `mesh.vertices`. Two corners are one vertex if they are closer than a hundredth of the
/// shortest edge at either, so neither the unit of length nor thin layers matter.
void match_vertices(Mesh& mesh);

/// Pairs two faces of which one is a shifted copy of the other, or throws InputError.
PeriodicPair match_periodic_faces(const Mesh& mesh, ElementFace face, ElementFace partner);

}  // namespace lockstep
