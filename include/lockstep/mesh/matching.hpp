// Finds from positions what a file does not say: which corners are the same, and which way round
// its elements are.
#pragma once

#include <lockstep/mesh/mesh.hpp>

namespace lockstep {

/// Sets `mesh.vertices`. Two corners are one vertex if they are closer than a hundredth of the
/// shortest edge at either, so neither the unit of length nor thin layers matter. Beside thin
/// layers, faces that differ by more but still only by rounding are joined too.
void match_vertices(Mesh& mesh);

/// Pairs two faces of which one is a copy of the other, shifted or turned about a coordinate axis,
/// or throws InputError.
PeriodicPair match_periodic_faces(const Mesh& mesh, ElementFace face, ElementFace partner);

/// Reverses r in every left-handed element, keeps its curves, labels and periodic partners, and
/// adds a note. Throws InputError for an element that is tangled. The readers call this themselves.
void repair_left_handed(Mesh& mesh);

}  // namespace lockstep
