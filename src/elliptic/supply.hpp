// What a right-hand side puts into elements, and whether that looks like a source or like noise.
#pragma once

#include <array>
#include <bitset>
#include <span>

#include "basis/basis.hpp"

namespace lockstep::internal {

/// Every member adds up over elements.
struct Supply {
  double elements = 0;
  double net = 0;
  double gross = 0;  ///< Of the magnitudes.
  double root = 0;   ///< Of each element's `gross`, which tells how evenly that is spread.
  /// Along r, s and t, the magnitudes of the neighbouring points between which the source changes
  /// sign; between which it does that or at least halves; and the latter with those on outer faces.
  std::array<double, 3> flips{};
  std::array<double, 3> steps{};
  std::array<double, 3> all_steps{};

  /// Takes an element's own integrals. On its `outer` faces they may hold a boundary flux.
  void compare_neighbours(std::span<const double> rhs, const Basis& basis,
                          std::bitset<6> outer = {});
  void add_up(std::span<const double> rhs);

  bool is_noise(double volume) const;
};

}  // namespace lockstep::internal
