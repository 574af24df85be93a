// Meshes from files, and built-in ones. Bad input throws InputError.
#pragma once

#include <filesystem>
#include <string>

#include <lockstep/mesh/mesh.hpp>

namespace lockstep {

/// `name` is a .re2 or .nmsh file, `box:NXxNYxNZ` or `kershaw:N:EPS`.
Mesh load_mesh(const std::string& name);

/// Reads a 3-D Nek5000 mesh.
Mesh read_re2(const std::filesystem::path& path);

/// Reads a 3-D Neko mesh.
Mesh read_nmsh(const std::filesystem::path& path);

/// The unit cube in equal elements, x fastest. Its sides are labelled 1 to 6, or xmin to zmax.
Mesh box_mesh(int nx, int ny, int nz);

/// The cube [-1/2, 1/2]^3 in n^3 elements, uniform for `epsilon` = 1 and ever more sheared as
/// `epsilon` falls towards 0. It is labelled as a box.
Mesh kershaw_mesh(int n, double epsilon);

}  // namespace lockstep
