// Which rank gets which element. The choice changes the speed of a solve, and none of its bits.
#pragma once

#include <cstdint>
#include <vector>

#include <lockstep/mesh/topology.hpp>

namespace lockstep {

/// Each element's part, from 0. METIS makes parts of equal size with few faces between them; with
/// only a few elements a part, they are dealt out as in `partition_in_blocks`.
std::vector<int> partition_mesh(const Mesh& mesh, const Topology& topology, int parts);

/// Runs of elements in the mesh's order, the first ones longer by one, as in Neko.
std::vector<int> partition_in_blocks(std::int64_t elements, int parts);

/// The worst case for an exchange: each element's part is drawn at random.
std::vector<int> partition_at_random(std::int64_t elements, int parts, std::uint64_t seed);

}  // namespace lockstep
