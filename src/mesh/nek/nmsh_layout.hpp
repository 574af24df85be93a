// The numbers of Neko's .nmsh format; docs/mesh-formats.md has the layout.
#pragma once

#include <array>

#include "mesh/binary_reader.hpp"

namespace lockstep::nmsh {

constexpr int element_bytes(int dimension) { return 4 + (28 << dimension); }
inline constexpr int zone_bytes = 36;
inline constexpr int curve_bytes = 532;

inline constexpr int periodic_zone = 5;
inline constexpr int labelled_zone = 7;
inline constexpr int straight_edge = 0;
inline constexpr int arc_edge = 3;
inline constexpr int midside_edge = 4;

/// For each of a periodic record's merged ids, which of `corners_of_face` it belongs to.
constexpr std::array<int, 4> merged_id_places(int face) {
  return face < 2 ? std::array{0, 2, 3, 1} : std::array{0, 1, 3, 2};
}

/// Whether a file starts as a .nmsh file of its size does. The format has no signature.
bool is_plausible(BinaryReader& file);

}  // namespace lockstep::nmsh
