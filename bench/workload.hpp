// The meshes and data that the operator and solver benchmarks share.
#pragma once

#include <cstdint>
#include <vector>

#include <lockstep/mesh.hpp>

namespace lockstep::bench {

/// The unit cube in side^3 elements, every vertex moved at random so that all are trilinear.
Mesh perturbed_box(int side);

/// The side of the box that has nearest to 2^24 element points: 32 at order 7.
int standard_side(int order);

/// Seeded, and uniform in [-1, 1).
std::vector<double> random_values(std::int64_t count, std::uint64_t seed = 1);

}  // namespace lockstep::bench
