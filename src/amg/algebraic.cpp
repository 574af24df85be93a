#include "amg/algebraic.hpp"

#include "amg/aggregation.hpp"
#include "amg/lanczos.hpp"
#include "krylov/chebyshev.hpp"

namespace lockstep::internal {

AlgebraicMultigrid::AlgebraicMultigrid(DistributedMatrix matrix, const Execution& execution) {
  constexpr std::int32_t most_rows_to_invert = 300;
  constexpr double lowest_fraction = 0.15;
  const int threads = execution.threads;
  // An empty vector would be null, which a job takes for zeros on all ranks.
  const auto new_vector = [&] { return Buffer<double>(execution, matrix.entries.rows() + 1); };
  while (matrix.total_rows() > most_rows_to_invert) {
    const std::vector<double> weights = matrix.jacobi_weights();
    const Import import(matrix.ranks, matrix.columns);
    const auto [aggregates, prolongation] = coarsen(matrix, import, threads);
    const DistributedMatrix restriction = transposed(prolongation, aggregates);
    levels_.push_back({.b = new_vector(),
                       .x = new_vector(),
                       .matrix = store(matrix, execution),
                       .spare = new_vector(),
                       .weights = Buffer<double>::copy_of(execution, weights),
                       .steps = chebyshev_steps(2, largest_eigenvalue_of(matrix, import, weights),
                                                lowest_fraction),
                       .restriction = store(restriction, execution),
                       .prolongation = store(prolongation, execution)});
    const DistributedMatrix half = product(matrix, import, prolongation, threads);
    matrix = product(restriction, Import(matrix.ranks, restriction.columns), half, threads);
  }
  levels_.push_back({new_vector(), new_vector(), store(inverse(matrix), execution)});
}

StoredMatrix AlgebraicMultigrid::store(const DistributedMatrix& matrix,
                                       const Execution& execution) {
  entries_ += std::ssize(matrix.entries.values);
  return {matrix, execution};
}

void AlgebraicMultigrid::run(const Execution& on) const {
  cycle(on, 0, true);
  // A second cycle costs little beside the higher orders, and keeps large meshes from needing more
  // of those.
  if (levels_.size() > 1) cycle(on, 0, false);
}

void AlgebraicMultigrid::cycle(const Execution& on, std::size_t depth, bool from_zero) const {
  const Level& level = levels_[depth];
  double* const x = level.x.data();
  if (depth + 1 == levels_.size()) return level.matrix.run(on, {.out = x, .x = level.b.data()});
  const Level& below = levels_[depth + 1];
  double* const residual = level.spare.data();
  smooth(on, level, from_zero);
  level.matrix.run(on, {.out = residual, .step = -1, .x = x, .b = level.b.data()});
  level.restriction.run(on, {.out = below.b.data(), .x = residual});
  cycle(on, depth + 1, true);
  level.prolongation.run(on, {.out = x, .base = x, .x = below.x.data()});
  smooth(on, level, false);
}

/// Two steps, there and back, as none can work in place.
void AlgebraicMultigrid::smooth(const Execution& on, const Level& level, bool from_zero) {
  const auto step = [&](double length, const double* from, double* to) {
    level.matrix.run(on, {to, from, -length, level.weights.data(), from, level.b.data()});
  };
  step(level.steps[0], from_zero ? nullptr : level.x.data(), level.spare.data());
  step(level.steps[1], level.spare.data(), level.x.data());
}

}  // namespace lockstep::internal
