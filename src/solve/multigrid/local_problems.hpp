// Approximates each element's part of the operator by one that separates along r, s and t.
#pragma once

#include <vector>

#include "solve/host_operator.hpp"
#include "solve/multigrid/line_problem.hpp"
#include "solve/multigrid/schwarz_kernels.hpp"

namespace lockstep::internal {

struct LocalProblems {
  /// In host memory. Each is scaled so that its largest number is 1.
  Buffer<LocalProblem> of_element;
  std::vector<LineProblem> lines;  ///< The distinct ones, which the elements name by their places.
};

/// Collective.
LocalProblems describe_local_problems(const HostOperator& host, const OperatorSizes& sizes,
                                      int threads);

}  // namespace lockstep::internal
