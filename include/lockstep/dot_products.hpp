// Exact weighted dot products of arrays that are spread over ranks.
#pragma once

#include <span>
#include <vector>

#include <lockstep/communicator.hpp>
#include <lockstep/execution.hpp>

namespace lockstep {

/// This rank's terms of one dot product: (a[i] * b[i]) * weights[i], each product rounded to T.
template <class T>
struct DotProduct {
  std::span<const T> a;
  std::span<const T> b;
  std::span<const T> weights = {};  ///< None stands for ones.
};

/// The exact sum of each product's terms on all ranks, rounded once, so no partition changes a bit.
/// All products share one all-reduce, and every rank gets the results. The arrays are in the GPU's
/// memory for `cuda`, which waits for its stream, and else in the host's.
std::vector<double> dot_products(const Communicator& communicator,
                                 const std::vector<DotProduct<double>>& products,
                                 const Execution& execution);
std::vector<float> dot_products(const Communicator& communicator,
                                const std::vector<DotProduct<float>>& products,
                                const Execution& execution);

}  // namespace lockstep
