// The connected pieces of a mesh that nothing holds in place, across all ranks.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "space/connectivity.hpp"

namespace lockstep::internal {

struct Pieces {
  /// The lowest global element number in each piece, ascending. The same on all ranks.
  std::vector<std::int64_t> names;
  /// Negative for an element that is connected to an anchored one.
  std::vector<int> of_element;
};

/// Collective.
Pieces find_floating_pieces(const Connectivity& connectivity,
                            const std::function<bool(std::int64_t element)>& is_anchored);

}  // namespace lockstep::internal
