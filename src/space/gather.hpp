// Moves one element between a node vector and a cube of n^3 values, on the CPU.
//
// `n` is an int, or an integral_constant so that every inner loop has a fixed length. The loops
// over parts stay rolled: unrolled, they would crowd the arithmetic out of the instruction cache.
#pragma once

#include <array>
#include <cstddef>

#include <lockstep/basis.hpp>

#include "space/layout.hpp"

namespace lockstep::internal {

/// A face, edge or corner in a cube: its first point, and the strides along its free axes.
struct CubePart {
  int part;
  int first;
  int strides[3];
};

/// The parts that have so many free axes, for each n.
template <int free_axes>
inline constexpr auto cube_parts = [] {
  constexpr int count = free_axes == 2 ? 6 : free_axes == 1 ? 12 : 8;
  std::array<std::array<CubePart, count>, max_order + 2> table{};
  for (int n = 2; n < std::ssize(table); ++n) {
    int found = 0;
    for (int part = 0; part < parts_per_element; ++part) {
      CubePart candidate{part, 0, {}};
      int free = 0;
      for (int zones = part, stride = 1; stride < n * n * n; zones /= 3, stride *= n) {
        candidate.first += stride * (zones % 3 == 2 ? n - 1 : zones % 3);
        if (zones % 3 == 1) candidate.strides[free++] = stride;
      }
      if (free == free_axes) table[n][found++] = candidate;
    }
  }
  return table;
}();

template <int free_axes, class Side, class Locate, class Visit>
void for_each_surface_point(Side n, const Part* parts, Locate locate, Visit visit) {
  const int inner = n - 2;
#pragma GCC unroll 1
  for (const CubePart in_cube : cube_parts<free_axes>[n]) {
    const Part part = parts[in_cube.part];
    const Walk walk = part.walk(inner);
    auto row = locate(part);
    std::ptrdiff_t point = in_cube.first;
#pragma GCC unroll 1
    for (int v = 0; v < (free_axes == 2 ? inner : 1); ++v) {
      for (std::ptrdiff_t u = 0; u < (free_axes >= 1 ? inner : 1); ++u) {
        visit(point + u * in_cube.strides[0], row + (v * walk.along_v + u * walk.along_u));
      }
      point += in_cube.strides[1];
    }
  }
}

/// Calls `visit(point, place)` for all points of an element. `locate(part)` gives the place of a
/// part's point (0, 0), as a pointer or an index.
template <class Side, class Locate, class Visit>
void for_each_point(Side n, const Part* parts, Locate locate, Visit visit) {
  if (n == 3) {  // Each part is one point.
#pragma GCC unroll 27
    for (int part = 0; part < parts_per_element; ++part) visit(part, locate(parts[part]));
    return;
  }
  const int last = n - 1;
  auto place = locate(parts[interior_part]);
#pragma GCC unroll 1
  for (int k = 1; k < last; ++k) {
    for (int j = 1; j < last; ++j) {
      for (int i = 1; i < last; ++i) visit(i + n * (j + n * k), place++);
    }
  }
  for_each_surface_point<2>(n, parts, locate, visit);
  for_each_surface_point<1>(n, parts, locate, visit);
  for_each_surface_point<0>(n, parts, locate, visit);
}

template <class Side, class T>
void gather_element(Side n, const Part* parts, const T* __restrict nodes, double* __restrict cube) {
  for_each_point(
      n, parts, [=](Part part) { return nodes + part.node(); },
      [=](std::ptrdiff_t point, const T* node) { cube[point] = *node; });
}

/// Of the difference of two vectors, in their own precision.
template <class Side, class T>
void gather_difference(Side n, const Part* parts, const T* __restrict nodes,
                       const T* __restrict less, double* __restrict cube) {
  for_each_point(
      n, parts, [](Part part) { return std::ptrdiff_t{part.node()}; },
      [=](std::ptrdiff_t point, std::ptrdiff_t node) { cube[point] = nodes[node] - less[node]; });
}

/// The first half of assembly: a value goes to its node if the element owns it, else to its copy.
template <class Side, class T>
void scatter_element(Side n, const Part* parts, const double* __restrict cube, T* nodes,
                     T* copies) {
  for_each_point(
      n, parts, [=](Part part) { return part.owns() ? nodes + part.node() : copies + part.copy(); },
      [=](std::ptrdiff_t point, T* target) { *target = static_cast<T>(cube[point]); });
}

/// The same, but an owner adds to its nodes.
template <class Side, class T>
void scatter_adding(Side n, const Part* parts, const double* __restrict cube, T* nodes, T* copies) {
  struct Target {
    T* at;
    bool adds;

    Target operator+(std::ptrdiff_t steps) const { return {at + steps, adds}; }
    Target operator++(int) { return {at++, true}; }  // Only the interior is stepped through.
  };
  for_each_point(
      n, parts,
      [=](Part part) {
        return Target{part.owns() ? nodes + part.node() : copies + part.copy(), part.owns()};
      },
      [=](std::ptrdiff_t point, Target target) {
        const auto value = static_cast<T>(cube[point]);
        *target.at = target.adds ? *target.at + value : value;
      });
}

}  // namespace lockstep::internal
