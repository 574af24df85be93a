// Only + - * / are used, so the tables are the same with every C library.
#include "space/basis.hpp"

#include <utility>

#include <fmt/format.h>

#include <lockstep/error.hpp>
#include <lockstep/space.hpp>

namespace lockstep::internal {
namespace {

struct Legendre {
  double value;
  double slope;
};

Legendre legendre(int degree, double x) {
  Legendre before{1, 0};
  Legendre now{x, 1};
  for (int k = 1; k < degree; ++k) {
    const Legendre next{((2 * k + 1) * x * now.value - k * before.value) / (k + 1),
                        before.slope + (2 * k + 1) * now.value};
    before = now;
    now = next;
  }
  return now;
}

/// Bisects down to neighbouring doubles, and takes the one where the slope is nearer to zero.
double extremum_between(int degree, double low, double high) {
  const bool rises = legendre(degree, low).slope > 0;
  while (true) {
    const double middle = (low + high) / 2;
    if (middle == low || middle == high) break;
    ((legendre(degree, middle).slope > 0) == rises ? low : high) = middle;
  }
  const double imbalance = legendre(degree, low).slope + legendre(degree, high).slope;
  return (imbalance > 0) == rises ? high : low;
}

std::vector<double> lobatto_points(int order) {
  // At order 15 the closest points are 0.03 apart, so no cell of this grid holds two.
  constexpr int cells = 256;
  std::vector<double> points(order + 1, 0.0);
  points.front() = -1;
  int found = 1;
  for (int cell = 0; 2 * found < order; ++cell) {
    const double low = -1 + static_cast<double>(cell) / cells;
    const double high = low + 1.0 / cells;
    if ((legendre(order, low).slope > 0) != (legendre(order, high).slope > 0)) {
      points[found++] = extremum_between(order, low, high);
    }
  }
  for (int i = 0; i < found; ++i) points[order - i] = -points[i];
  return points;
}

std::vector<double> transpose(const std::vector<double>& matrix, int n) {
  std::vector<double> result(n * n);
  for (int entry = 0; entry < n * n; ++entry) result[entry] = matrix[entry % n * n + entry / n];
  return result;
}

}  // namespace

int checked_order(int order) {
  if (order < 1 || order > max_order) {
    throw InputError(fmt::format("the order must be 1 to {}, not {}", max_order, order));
  }
  return order;
}

Basis::Basis(int order)
    : n(order + 1), points(lobatto_points(order)), weights(n), derivative(n * n) {
  std::vector<double> values(n);
  for (int i = 0; i < n; ++i) {
    values[i] = legendre(order, points[i]).value;
    weights[i] = 2 / (order * n * values[i] * values[i]);
  }
  for (int i = 0; i < n; ++i) {
    // A diagonal that cancels the rest of its row keeps the slope of a constant near zero.
    double rest = 0;
    for (int l = 0; l < n; ++l) {
      if (l == i) continue;
      derivative[i * n + l] = values[i] / (values[l] * (points[i] - points[l]));
      rest += derivative[i * n + l];
    }
    derivative[i * n + i] = -rest;
  }
  transposed = transpose(derivative, n);
}

Basis::Basis(int order, std::vector<double> matrix)
    : n(order + 1), derivative(std::move(matrix)), transposed(transpose(derivative, n)) {}

}  // namespace lockstep::internal
