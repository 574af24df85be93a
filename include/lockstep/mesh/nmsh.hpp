// Any mesh as a file for Neko.
#pragma once

#include <string>
#include <vector>

#include <lockstep/mesh/mesh.hpp>

namespace lockstep {

struct EncodedMesh {
  std::string bytes;
  /// What the format could not hold, and what stands in its place. Show these to the user.
  std::vector<std::string> notes;
};

/// A 3-D, little-endian .nmsh file. Labels become numbers, and curves other than arcs become
/// midside points. Throws InputError if the elements do not fit together, or if the file would not
/// give back the mesh's periodic pairs.
EncodedMesh encode_nmsh(const Mesh& mesh);

}  // namespace lockstep
