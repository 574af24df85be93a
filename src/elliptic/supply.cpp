#include "elliptic/supply.hpp"

#include <algorithm>
#include <cmath>

namespace lockstep::internal {

void Supply::compare_neighbours(std::span<const double> rhs, const Basis& basis,
                                std::bitset<6> outer) {
  const int n = basis.n;
  const auto compare = [&](int axis, int index, double here, double before) {
    const double left = std::abs(before) * basis.weights[index];
    const double right = std::abs(here) * basis.weights[index - 1];
    const bool is_flip = (here < 0 && before > 0) || (here > 0 && before < 0);
    if (here == before || (!is_flip && 1.9 * std::min(left, right) >= std::max(left, right)))
      return;
    // Rounding often leaves exact zeros, which count as much as their neighbours.
    const double size = (std::abs(here) + std::abs(before)) / (here == 0 || before == 0 ? 1 : 2);
    all_steps[axis] += size;
    if ((index == 1 && outer[2 * axis]) || (index == n - 1 && outer[2 * axis + 1])) return;
    steps[axis] += size;
    if (is_flip) flips[axis] += size;
  };
  for (int k = 0, point = 0; k < n; ++k) {
    for (int j = 0; j < n; ++j) {
      for (int i = 0; i < n; ++i, ++point) {
        if (i > 0) compare(0, i, rhs[point], rhs[point - 1]);
        if (j > 0) compare(1, j, rhs[point], rhs[point - n]);
        if (k > 0) compare(2, k, rhs[point], rhs[point - n * n]);
      }
    }
  }
}

void Supply::add_up(std::span<const double> rhs) {
  for (const double value : rhs) {
    net += value;
    gross += std::abs(value);
  }
  elements = 1;
  root = std::sqrt(gross);
}

/// Size alone cannot tell noise from a source in small units, but data that the mesh resolves do
/// not keep changing sign from point to point. The rounded slope of a constant may have one sign.
/// It is ragged all the same; and unlike a sharp peak it is in all elements, or else tiny.
bool Supply::is_noise(double volume) const {
  constexpr double often = 0.3;
  constexpr double tiny_flux = 1e-10;
  const double flux = gross / (elements * tiny_flux);
  const bool is_tiny = flux * flux * flux < (volume / elements) * (volume / elements);
  const bool is_spread = root * root > 0.6 * elements * gross;
  return std::ranges::max(is_tiny ? all_steps : is_spread ? steps : flips) > often * gross;
}

}  // namespace lockstep::internal
