// Readers for the bodies of sections. The Gmsh reference manual has the layouts.
#pragma once

#include "mesh/gmsh/contents.hpp"
#include "mesh/gmsh/input.hpp"

namespace lockstep::gmsh {

void read_entities(Input& input, Contents& contents, bool partitioned);
void read_nodes_v2(Input& input, Contents& contents, bool parametric);
void read_nodes_v4(Input& input, Contents& contents);
void read_elements_v2(Input& input, Contents& contents);
void read_elements_v4(Input& input, Contents& contents);

}  // namespace lockstep::gmsh
