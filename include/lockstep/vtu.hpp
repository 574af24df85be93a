// Output for ParaView, VisIt and VTK.
#pragma once

#include <filesystem>
#include <span>

#include <lockstep/output.hpp>
#include <lockstep/space.hpp>

namespace lockstep {

/// Writes one Lagrange hexahedron for each element. `nodes` are the ascending points in [-1, 1] at
/// which the fields are given along each axis.
///
/// VTK takes a cell's points to be equally spaced in the reference element. So the point array
/// NAME holds the field's polynomial at such points, which makes probes and slices exact, and the
/// cell array NAME_gll holds the given values unchanged, one component after another.
///
/// The bytes are the same on every machine. The file appears under `path` only once it is whole.
void write_vtu(const std::filesystem::path& path, const Mesh& mesh, std::span<const double> nodes,
               std::span<const OutputField> fields);

/// The same, collectively: each rank gives and writes its own elements, at the points of the space.
void write_vtu(const std::filesystem::path& path, const Space& space,
               std::span<const OutputField> fields);

/// Collective. The mesh to look at. For each label, the point array "label NAME" is 1 on its faces,
/// and the cell array of that name counts them. The cell array `element` numbers the elements as
/// messages do, and `shape` is 0, 1 or 2 for affine, trilinear or curved. If there are regions, the
/// cell array "region NAME" is 1 in that one, and `region` counts from 1 to an element's last, or
/// is 0.
void write_mesh_vtu(const std::filesystem::path& path, const Space& space);

}  // namespace lockstep
