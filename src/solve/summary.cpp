#include "solve/summary.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include <fmt/format.h>
#include <xxhash.h>

#include "runtime/parallel.hpp"
#include "solve/sampling.hpp"
#include "space/space_data.hpp"

namespace lockstep {

using namespace internal;

static_assert(std::endian::native == std::endian::little, "the digest hashes little-endian values");

void internal::summarize(Solution& solution, int threads) {
  const Space::Data& space = solution.space.data();
  const std::int64_t elements = space.mesh.element_count();
  std::vector<double> integrals(elements);
  std::vector<double> lows(elements);
  std::vector<double> highs(elements);
  std::vector<XXH128_canonical_t> hashes(elements);
  for_each_element(space, threads,
                   [&, u = std::vector<double>(space.basis.cube())](
                       std::int64_t element, ElementGeometry& geometry) mutable {
                     space.numbering.gather(solution.nodes().data(), element, u.data());
                     double integral = 0;
                     for (int point = 0; point < std::ssize(u); ++point) {
                       integral += geometry.mass(point) * u[point];
                     }
                     integrals[element] = integral;
                     lows[element] = std::ranges::min(u);
                     highs[element] = std::ranges::max(u);
                     XXH128_canonicalFromHash(&hashes[element],
                                              XXH3_128bits(u.data(), u.size() * sizeof(double)));
                   });
  solution.integral = exact_total(integrals);
  solution.min = std::ranges::min(lows);
  solution.max = std::ranges::max(highs);
  const XXH128_hash_t hash = XXH3_128bits(hashes.data(), hashes.size() * sizeof(hashes[0]));
  solution.digest = fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

namespace {

/// Null `nodes` stand for zero.
double largest_difference(const Space::Data& space, const double* nodes,
                          const SpatialFunction& exact, int threads) {
  const Datum datum{"the exact solution", exact};
  std::vector<double> errors(space.mesh.element_count());
  for_each_range(
      resolve_threads(threads), std::ssize(errors), [&](std::int64_t begin, std::int64_t end) {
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
  return errors.empty() ? 0.0 : std::ranges::max(errors);
}

}  // namespace

double max_error(const Solution& solution, const SpatialFunction& exact, int threads) {
  return largest_difference(solution.space.data(), solution.nodes().data(), exact, threads);
}

void check_exact(const Space& space, const SpatialFunction& exact, int threads) {
  largest_difference(space.data(), nullptr, exact, threads);
}

}  // namespace lockstep
