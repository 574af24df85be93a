// Moves one element between a node vector and a cube of n^3 values, on the CPU.
#pragma once

#include <type_traits>
#include <utility>

#include "space/layout.hpp"

namespace lockstep::internal {

/// Calls `visit` with each part's number. Where n is an integral_constant that number is one too,
/// so that every loop below has a fixed length.
template <class Side, class Visit>
void for_each_part(Side /*n*/, Visit visit) {
  if constexpr (std::is_integral_v<Side>) {
    for (int part = 0; part < parts_per_element; ++part) visit(part);
  } else {
    [&]<int... part>(std::integer_sequence<int, part...>) {
      (visit(std::integral_constant<int, part>{}), ...);
    }(std::make_integer_sequence<int, parts_per_element>{});
  }
}

/// Calls `visit(point, offset)` for the points of a part. The point lies at `offset` from the
/// node or copy of `place`.
template <class Side, class PartNumber, class Visit>
void for_each_point_of(Side n, PartNumber part, Part place, Visit visit) {
  const int inner = n - 2;
  const int a = part % 3;
  const int b = part / 3 % 3;
  const int c = part / 9;
  const Walk walk = part == interior_part ? Walk{1, inner} : place.walk(inner);
  const int along_j = a == 1 ? walk.along_v : walk.along_u;
  const int along_k = a == 1 && b == 1 ? inner * inner : b == 1 ? walk.along_v : along_j;
  const auto start = [&](int zone) { return zone == 2 ? n - 1 : zone; };
  const auto length = [&](int zone) { return zone == 1 ? inner : 1; };
  const int first = start(a) + n * (start(b) + n * start(c));
  for (int k = 0; k < length(c); ++k) {
    for (int j = 0; j < length(b); ++j) {
      for (int i = 0; i < length(a); ++i) {
        visit(first + i + n * (j + n * k), i * walk.along_u + j * along_j + k * along_k);
      }
    }
  }
}

template <class Side>
void gather_element(Side n, const Part* parts, const double* __restrict nodes,
                    double* __restrict cube) {
  for_each_part(n, [&](auto part) {
    const double* source = nodes + parts[part].node();
    for_each_point_of(n, part, parts[part],
                      [&](int point, int offset) { cube[point] = source[offset]; });
  });
}

/// The first half of assembly: a value goes to its node if the element owns it, else to its copy.
template <class Side>
void scatter_element(Side n, const Part* parts, const double* __restrict cube, double* nodes,
                     double* copies) {
  for_each_part(n, [&](auto part) {
    const Part place = parts[part];
    double* target = place.owns() ? nodes + place.node() : copies + place.copy();
    for_each_point_of(n, part, place, [&](int point, int offset) { target[offset] = cube[point]; });
  });
}

}  // namespace lockstep::internal
