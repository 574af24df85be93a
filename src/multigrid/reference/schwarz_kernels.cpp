#include "multigrid/schwarz_kernels.hpp"

#include <algorithm>

#include "field/contraction.hpp"
#include "runtime/parallel.hpp"
#include "space/gather.hpp"

namespace lockstep::internal {
namespace {

template <class T>
void solve_element(const SchwarzJob<T>& job, std::int64_t element) {
  const int n = job.n;
  const int points = n * n * n;
  const LocalProblem& problem = job.problems[element];
  const LineModes modes[3] = {job.modes(problem, 0), job.modes(problem, 1), job.modes(problem, 2)};
  const Part* parts = job.parts + element * parts_per_element;
  const ShortDouble* weights = job.weights + element * points;
  double cube[max_side * max_side * max_side];
  const auto contract = [&](int axis, const double* matrix) {
    const int inner = stride_along(axis, n);
    double result[max_side * max_side * max_side];
    reference::contract(matrix, n, n, {inner, n * n / inner}, cube, result);
    std::copy_n(result, points, cube);
  };

  if (job.product != nullptr) {
    gather_difference(n, parts, job.in, job.product, cube);
  } else {
    gather_element(n, parts, job.in, cube);
  }
  for (int point = 0; point < points; ++point) cube[point] *= widen(weights[point]);
  for (const int axis : {0, 1, 2}) contract(axis, modes[axis].to_modes);
  for (int point = 0; point < points; ++point) {
    const double column = column_eigenvalue(problem, modes[0].eigenvalues[point % n],
                                            modes[1].eigenvalues[point / n % n]);
    cube[point] = solve_mode(problem, column, modes[2].eigenvalues[point / (n * n)], cube[point]);
  }
  for (const int axis : {2, 0, 1}) contract(axis, modes[axis].to_points);
  for (int point = 0; point < points; ++point) {
    cube[point] = job.step * (cube[point] * widen(weights[point]));
  }
  if (job.add) return scatter_adding(n, parts, cube, job.out, job.copies);
  scatter_element(n, parts, cube, job.out, job.copies);
}

}  // namespace

template <class T>
void solve_local_problems(const OnReference& on, const SchwarzJob<T>& job) {
  for_each_range(on.threads, job.batch.count, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t slot = begin; slot < end; ++slot) solve_element(job, job.batch.element(slot));
  });
}

template void solve_local_problems(const OnReference&, const SchwarzJob<float>&);
template void solve_local_problems(const OnReference&, const SchwarzJob<double>&);

}  // namespace lockstep::internal
