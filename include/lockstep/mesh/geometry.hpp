// The map from the reference element to each element. All of it is thread-safe, allocates nothing
// and gives the same bits on every machine.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include <lockstep/mesh/mesh.hpp>

namespace lockstep {

enum class Shape : std::uint8_t { affine, trilinear, curved };

/// The simplest shape that describes the element to within the rounding of its coordinates.
Shape classify(const Mesh& mesh, std::int64_t element);

/// For each of x, y and z, the coefficients of 1, r, s, rs, t, rt, st and rst.
using TrilinearMap = std::array<std::array<double, 8>, 3>;

/// The map through the element's corners. Curved edges play no part.
TrilinearMap trilinear_map(const Mesh& mesh, std::int64_t element);

/// The element's points at the tensor product of `nodes` in [-1, 1], r fastest, curved edges
/// included. Each of `x`, `y` and `z` needs room for `nodes.size()` cubed. Corners are exact.
void element_points(const Mesh& mesh, std::int64_t element, std::span<const double> nodes,
                    std::span<double> x, std::span<double> y, std::span<double> z);

}  // namespace lockstep
