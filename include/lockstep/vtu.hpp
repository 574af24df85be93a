// Output for ParaView, VisIt and VTK.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include <lockstep/space.hpp>

namespace lockstep {

struct VtuField {
  std::string name;
  /// Gives the values at an element's points, r fastest. It is called twice for each element.
  std::function<void(std::int64_t element, std::span<double> values)> element_values;
};

/// Writes one Lagrange hexahedron for each element. `nodes` are the ascending points in [-1, 1] at
/// which the fields are given along each axis.
///
/// VTK takes a cell's points to be equally spaced in the reference element. So the point array
/// NAME holds the field's polynomial at such points, which makes probes and slices exact, and the
/// cell array NAME_gll holds the given values unchanged.
///
/// The bytes are the same on every machine. The file appears under `path` only once it is whole.
void write_vtu(const std::filesystem::path& path, const Mesh& mesh, std::span<const double> nodes,
               std::span<const VtuField> fields);

/// The same, collectively: each rank gives and writes its own elements, at the points of the space.
void write_vtu(const std::filesystem::path& path, const Space& space,
               std::span<const VtuField> fields);

/// Throws InputError if an output file cannot be made at `path`. Leaves nothing behind.
void check_writable(const std::filesystem::path& path, const Communicator& ranks = {});

}  // namespace lockstep
