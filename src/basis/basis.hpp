// Lagrange polynomials on the Gauss-Lobatto-Legendre points.
#pragma once

#include <vector>

#include <lockstep/basis.hpp>

namespace lockstep::internal {

/// The points a side at the default order. Some kernels are tuned for that alone.
inline constexpr int default_side = 8;
inline constexpr int max_side = max_order + 1;

struct Basis {
  explicit Basis(int order);
  /// A caller's derivative matrix, in the layout of `derivative`, with no points or weights.
  Basis(int order, std::vector<double> matrix);

  int n;                       ///< Points a side: the order plus one.
  std::vector<double> points;  ///< Ascending, and symmetric about 0 in every bit.
  std::vector<double> weights;
  std::vector<double> derivative;  ///< [i * n + l] is the slope of polynomial l at point i.
  std::vector<double> transposed;  ///< The same at [l * n + i].

  int cube() const { return n * n * n; }

  /// The quadrature weight of a point of the element, rounded as the kernels round it.
  double weight(int i, int j, int k) const { return weights[i] * weights[j] * weights[k]; }
};

/// Enough Gauss points a side to integrate a product of three polynomials of a basis exactly.
constexpr int gauss_side(int n) { return 3 * n / 2; }

struct GaussRule {
  explicit GaussRule(const Basis& basis);

  int m;  ///< Points a side.
  std::vector<double> points;
  std::vector<double> weights;
  std::vector<double> values;  ///< [a * n + l] is polynomial l of the basis at point a.
  std::vector<double> slopes;  ///< Likewise.
};

}  // namespace lockstep::internal
