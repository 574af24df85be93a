#include "elliptic/summary.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <vector>

#include <fmt/format.h>
#include <xxhash.h>

#include <lockstep/coop/exact_sum.hpp>

#include "comm/collectives.hpp"
#include "space/space_data.hpp"

namespace lockstep {

using namespace internal;

static_assert(std::endian::native == std::endian::little, "the digest hashes little-endian values");

namespace {

struct ElementSummary {
  std::int64_t place;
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
  const std::vector<std::int64_t> places = space.domain->places_in_order();
  std::vector<ElementSummary> summaries(places.size());
  for_each_element(space, threads,
                   [&, u = std::vector<double>(space.basis.cube())](
                       std::int64_t element, ElementGeometry& geometry) mutable {
                     space.numbering.gather(solution.nodes().data(), element, u.data());
                     ElementSummary& summary = summaries[element];
                     summary.place = places[element];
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

/// On rank 0, which sees one window of the mesh's elements at a time.
Summary combine(const Space& space, std::vector<ElementSummary> own) {
  constexpr std::int64_t window = 1 << 16;
  std::ranges::sort(own, {}, &ElementSummary::place);
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> hash(XXH3_createState(),
                                                                      XXH3_freeState);
  XXH3_128bits_reset(hash.get());
  ExactSum integral{};
  Summary all{};
  for (std::int64_t first = 0; first < space.total_element_count(); first += window) {
    const auto from = [&](std::int64_t place) {
      return std::ranges::lower_bound(own, place, {}, &ElementSummary::place);
    };
    std::vector<ElementSummary> elements =
        gather(space.ranks(), std::vector(from(first), from(first + window)));
    std::ranges::sort(elements, {}, &ElementSummary::place);
    for (const ElementSummary& element : elements) {
      integral.add(element.integral);
      all.low = element.place == 0 ? element.low : std::min(all.low, element.low);
      all.high = element.place == 0 ? element.high : std::max(all.high, element.high);
      XXH3_128bits_update(hash.get(), &element.hash, sizeof element.hash);
    }
  }
  return {integral.round(), all.low, all.high, XXH3_128bits_digest(hash.get())};
}

}  // namespace

void internal::summarize(Solution& solution, int threads) {
  std::vector whole{combine(solution.space, summarize_elements(solution, threads))};
  broadcast(solution.space.ranks(), whole);
  solution.integral = whole[0].integral;
  solution.min = whole[0].low;
  solution.max = whole[0].high;
  solution.digest = fmt::format("{:016x}{:016x}", whole[0].hash.high64, whole[0].hash.low64);
}

}  // namespace lockstep
