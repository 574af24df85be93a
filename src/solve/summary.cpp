#include "solve/summary.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include <fmt/format.h>
#include <xxhash.h>

#include "exchange/failure.hpp"
#include "runtime/parallel.hpp"
#include "solve/sampling.hpp"
#include "solve/shares.hpp"
#include "space/space_data.hpp"

namespace lockstep {

using namespace internal;

static_assert(std::endian::native == std::endian::little, "the digest hashes little-endian values");

namespace {

struct ElementSummary {
  std::int64_t number;
  double integral;
  double low;
  double high;
  XXH128_canonical_t hash;
};

struct Summary {
  double integral;
  double low;
  double high;
  XXH128_hash_t hash;
};

std::vector<ElementSummary> summarize_elements(const Solution& solution, int threads) {
  const Space::Data& space = solution.space.data();
  std::vector<ElementSummary> summaries(space.mesh.element_count());
  for_each_element(space, threads,
                   [&, u = std::vector<double>(space.basis.cube())](
                       std::int64_t element, ElementGeometry& geometry) mutable {
                     space.numbering.gather(solution.nodes().data(), element, u.data());
                     ElementSummary& summary = summaries[element];
                     summary.number = space.connectivity.numbers[element];
                     for (int point = 0; point < std::ssize(u); ++point) {
                       summary.integral += geometry.mass(point) * u[point];
                     }
                     summary.low = std::ranges::min(u);
                     summary.high = std::ranges::max(u);
                     XXH128_canonicalFromHash(&summary.hash,
                                              XXH3_128bits(u.data(), u.size() * sizeof(double)));
                   });
  return summaries;
}

Summary combine(std::vector<ElementSummary> elements) {
  std::ranges::sort(elements, {}, &ElementSummary::number);
  ExactSum integral{};
  std::vector<XXH128_canonical_t> hashes;
  for (const ElementSummary& element : elements) {
    integral.add(element.integral);
    hashes.push_back(element.hash);
  }
  return {integral.round(), std::ranges::min(elements, {}, &ElementSummary::low).low,
          std::ranges::max(elements, {}, &ElementSummary::high).high,
          XXH3_128bits(hashes.data(), hashes.size() * sizeof(hashes[0]))};
}

/// Null `nodes` stand for zero.
void find_errors(const Space::Data& space, const double* nodes, const SpatialFunction& exact,
                 int threads, std::vector<double>& errors) {
  const Datum datum{space, "the exact solution", exact};
  for_each_range(threads, std::ssize(errors), [&](std::int64_t begin, std::int64_t end) {
    ElementGeometry geometry(space.mesh, space.basis);
    std::vector<double> u(space.basis.cube());
    std::vector<double> expected(u.size());
    for (std::int64_t element = begin; element < end; ++element) {
      if (nodes != nullptr) space.numbering.gather(nodes, element, u.data());
      datum.sample(element, geometry, expected);
      for (std::size_t point = 0; point < u.size(); ++point) {
        errors[element] = std::max(errors[element], std::abs(u[point] - expected[point]));
      }
    }
  });
}

double largest_difference(const Space::Data& space, const double* nodes,
                          const SpatialFunction& exact, int threads) {
  std::vector<double> errors(space.mesh.element_count());
  together(space.ranks(), [&] {
    find_errors(space, nodes, exact, space.resolve({Backend::cpu, threads}).threads, errors);
  });
  return largest_everywhere(space.ranks(), errors.empty() ? 0.0 : std::ranges::max(errors));
}

}  // namespace

void internal::summarize(Solution& solution, int threads) {
  const Communicator& ranks = solution.space.ranks();
  std::vector<ElementSummary> elements = gather(ranks, summarize_elements(solution, threads));
  std::vector<Summary> whole;
  if (ranks.rank() == 0) whole.push_back(combine(std::move(elements)));
  broadcast(ranks, whole);
  solution.integral = whole[0].integral;
  solution.min = whole[0].low;
  solution.max = whole[0].high;
  solution.digest = fmt::format("{:016x}{:016x}", whole[0].hash.high64, whole[0].hash.low64);
}

double max_error(const Solution& solution, const SpatialFunction& exact, int threads) {
  return largest_difference(solution.space.data(), solution.nodes().data(), exact, threads);
}

void check_exact(const Space& space, const SpatialFunction& exact, int threads) {
  largest_difference(space.data(), nullptr, exact, threads);
}

}  // namespace lockstep
