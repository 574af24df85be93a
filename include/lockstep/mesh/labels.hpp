// Boundary faces by name. Labels on inner and periodic faces have no effect.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lockstep/mesh/topology.hpp>

namespace lockstep {

/// Each label that has boundary faces, with their number, in the mesh's order. Faces without a
/// label come last, as `none`.
std::vector<std::pair<std::string, std::int64_t>> count_labels(const Mesh& mesh,
                                                               const Topology& topology);

/// The boundary faces named by a comma list of labels, their aliases, `none` or `all`; ascending,
/// and each once. An unknown label throws an InputError that lists the known ones.
std::vector<BoundaryFace> select_faces(const Mesh& mesh, const Topology& topology,
                                       std::string_view labels);

}  // namespace lockstep
