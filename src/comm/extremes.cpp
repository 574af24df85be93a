#include "comm/extremes.hpp"

#include <array>
#include <bit>
#include <cstdint>

#include <lockstep/coop/operations.hpp>

#include "comm/collectives.hpp"

namespace lockstep::internal {

void all_reduce_max(const Communicator& ranks, std::span<double> values) {
  std::array<std::int64_t, 8> room{};
  for (std::size_t first = 0; first < values.size(); first += room.size()) {
    const std::span some = values.subspan(first, std::min(room.size(), values.size() - first));
    const std::span keys(room.data(), some.size());
    std::ranges::transform(some, keys.begin(), detail::order_key<double>);
    all_reduce(ranks, keys, Reduction::max);
    // On bits, the key is its own inverse.
    std::ranges::transform(keys, some.begin(), [](std::int64_t key) {
      return std::bit_cast<double>(detail::order_key(std::bit_cast<double>(key)));
    });
  }
}

Extremes extremes_of(const Communicator& ranks, std::span<const double> values) {
  double maxima[] = {-HUGE_VAL, -HUGE_VAL};
  for (const double value : values) {
    // Adding 0 leaves one zero, which the order of the values cannot change.
    maxima[0] = std::max(maxima[0], value + 0.0);
    maxima[1] = std::max(maxima[1], 0.0 - value);
  }
  all_reduce_max(ranks, maxima);
  return Extremes::of_maxima(maxima[0], maxima[1]);
}

}  // namespace lockstep::internal
