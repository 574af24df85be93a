#include "operators/pieces.hpp"

#include <algorithm>
#include <limits>

namespace lockstep::internal {
namespace {

/// Lower than any element's number, so it spreads over a whole piece.
constexpr std::int64_t anchored = std::numeric_limits<std::int64_t>::min();

bool is_anchored(const HostOperator& host, std::int64_t element) {
  const NodeRange& range = host.space.data().numbering.ranges[element];
  const auto held = host.fixed.span().subspan(range.first_node, range.nodes);
  if (std::ranges::find(held, true) != held.end() || host.reaction.constant > 0) return true;
  if (host.robin.touches(element)) return true;
  if (host.reaction.values.size() == 0) return false;
  const std::int64_t cube = host.space.points_per_element();
  return std::ranges::max(host.reaction.values.span().subspan(element * cube, cube)) > 0;
}

}  // namespace

Pieces find_unanchored_pieces(const HostOperator& host) {
  const Connectivity& connectivity = host.space.data().connectivity;
  const std::vector<std::int64_t>& numbers = connectivity.numbers;
  std::vector<std::int64_t> names = numbers;
  for (std::int64_t element = 0; element < std::ssize(names); ++element) {
    if (is_anchored(host, element)) names[element] = anchored;
  }
  spread_least(connectivity, [](std::int32_t /*index*/) { return true; }, names);

  Pieces pieces;
  for (std::size_t element = 0; element < names.size(); ++element) {
    if (names[element] == numbers[element]) pieces.names.push_back(numbers[element]);
  }
  pieces.names = all_gather(connectivity.ranks, pieces.names);
  std::ranges::sort(pieces.names);
  for (const std::int64_t name : names) {
    const auto found = std::ranges::lower_bound(pieces.names, name);
    pieces.of_element.push_back(name == anchored ? -1 : found - pieces.names.begin());
  }
  return pieces;
}

}  // namespace lockstep::internal
