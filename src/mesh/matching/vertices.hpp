// The first step of `match_vertices`.
#pragma once

#include "mesh/points.hpp"

namespace lockstep {

double shortest_edge_at(const Corners& corners, int corner);

/// Sets `mesh.vertices` by the distances between corners alone.
void match_close_corners(Mesh& mesh);

}  // namespace lockstep
