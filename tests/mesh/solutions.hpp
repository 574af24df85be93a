// Solves that show whether a mesh was joined, labelled and shaped correctly.
#pragma once

#include <functional>

#include <lockstep/solve.hpp>

namespace lockstep::test {

inline Solution solve_tightly(const Mesh& mesh, int order, const Problem& problem = {}) {
  return solve(Space(mesh, order, 1), problem, {.tolerance = 1e-13, .execution = {.threads = 1}});
}

/// The largest error for -laplace(u) = `source`, with u = `exact` on the faces of `labels`.
inline double dirichlet_error(const Mesh& mesh, int order, const std::string& labels, double source,
                              const std::function<double(double, double, double)>& exact) {
  const Problem problem{.source = source,
                        .boundary = {{BoundaryCondition::Kind::dirichlet, labels, exact}}};
  return max_error(solve_tightly(mesh, order, problem), exact, 1);
}

/// For a mesh of the unit cube with its sides labelled 1 to 6. Sides 3 to 6 get zero flux.
inline double channel_error(const Mesh& mesh, int order) {
  return dirichlet_error(mesh, order, "1,2", 1,
                         [](double x, double, double) { return x * (3 - x) / 2; });
}

}  // namespace lockstep::test
