#include "amg/lanczos.hpp"

#include <cmath>
#include <utility>

#include "krylov/chebyshev.hpp"
#include "space/space_data.hpp"

namespace lockstep::internal {

double largest_eigenvalue_of(const DistributedMatrix& matrix, const Import& import,
                             const std::vector<double>& weights) {
  constexpr int iterations = 15;
  constexpr double solved = 1e-16;
  const std::int32_t rows = matrix.entries.rows();
  std::vector<double> r(rows);
  std::vector<double> p(rows);
  std::vector<double> product(rows);
  std::vector<double> terms(rows);
  const auto sum_over_rows = [&](const auto& term) {
    for (std::int32_t row = 0; row < rows; ++row) terms[row] = term(row);
    return exact_total(matrix.ranks, terms);
  };
  const auto find_rho = [&] {
    return sum_over_rows([&](std::int32_t row) { return r[row] * (weights[row] * r[row]); });
  };

  for (std::int32_t row = 0; row < rows; ++row) {
    if (weights[row] > 0) r[row] = noise_at(matrix.rows[row].key) / std::sqrt(weights[row]);
  }
  const double first_rho = find_rho();
  std::vector<CgStep> steps;
  for (double rho = first_rho, beta = 0; steps.size() < iterations && rho > solved * first_rho;) {
    for (std::int32_t row = 0; row < rows; ++row) p[row] = weights[row] * r[row] + beta * p[row];
    const std::vector<double> x = import(p);
    const double energy = sum_over_rows([&](std::int32_t row) {
      double sum = 0;
      matrix.entries.for_each_in(
          row, [&](std::int32_t column, double value) { sum += value * x[column]; });
      return p[row] * (product[row] = sum);
    });
    if (!(energy > 0)) break;
    steps.push_back({rho / energy, beta});
    for (std::int32_t row = 0; row < rows; ++row) r[row] -= steps.back().alpha * product[row];
    const double before = std::exchange(rho, find_rho());
    beta = rho / before;
  }
  return largest_eigenvalue(steps);
}

}  // namespace lockstep::internal
