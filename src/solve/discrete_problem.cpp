#include "solve/discrete_problem.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include <lockstep/error.hpp>

#include "exchange/failure.hpp"
#include "runtime/parallel.hpp"
#include "solve/boundary.hpp"
#include "solve/dirichlet.hpp"
#include "solve/element_load.hpp"
#include "solve/sampling.hpp"
#include "space/node_sum.hpp"

namespace lockstep::internal {
namespace {

Buffer<ShortDouble> shorten_diagonal(const Buffer<double>& diagonal, int threads) {
  // Well inside the range of `reciprocal`, with room for the inner products.
  constexpr double smallest = 1e-200;
  constexpr double largest = 1e200;
  const Buffer<ShortDouble> result({Backend::cpu, threads}, diagonal.size());
  for_each_range(threads, diagonal.size(), [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t node = begin; node < end; ++node) {
      if (!(diagonal[node] >= smallest && diagonal[node] <= largest)) {
        throw InputError(fmt::format(
            "the operator has an entry of {:.3g}, outside {} to {}: rescale the diffusivity and "
            "the reaction",
            diagonal[node], smallest, largest));
      }
      result[node] = shorten(diagonal[node]);
    }
  });
  return result;
}

}  // namespace

DiscreteProblem discretize(const Space& space, const Problem& problem, int threads) {
  const Space::Data& data = space.data();
  std::optional<Boundary> boundary;
  DiscreteProblem discrete;
  together(space.ranks(), [&] {
    boundary.emplace(data, problem.boundary);
    discrete.diffusivity =
        Datum{data, "the diffusivity", problem.diffusivity, Allowed::positive}.tabulate(threads);
    discrete.reaction =
        Datum{data, "the reaction", problem.reaction, Allowed::non_negative}.tabulate(threads);
  });

  discrete.supplies.resize(space.element_count());
  const NodeSum load(data, threads);
  const NodeSum diagonal(data, threads);
  const auto contribute = [&, element_load = ElementLoad(data, problem, boundary.value()),
                           element_diagonal = ElementDiagonal(data.basis, discrete.diffusivity,
                                                              discrete.reaction)](
                              std::int64_t element, ElementGeometry& geometry) mutable {
    load.contribute(element, element_load.compute(element, geometry, discrete.supplies[element]));
    diagonal.contribute(element, element_diagonal.compute(element, geometry));
  };
  together(space.ranks(), [&] { for_each_element(data, threads, contribute); });
  discrete.load = load.total();
  const Buffer<double> full_diagonal = diagonal.total();
  together(space.ranks(), [&] { discrete.diagonal = shorten_diagonal(full_diagonal, threads); });
  discrete.u = Buffer<double>({Backend::cpu, threads}, space.node_count());
  for (const NodeRun& run : fix_nodes(data, boundary.value(), discrete.u, threads)) {
    std::fill_n(&discrete.diagonal[run.first], run.count, 0);
  }
  return discrete;
}

}  // namespace lockstep::internal
