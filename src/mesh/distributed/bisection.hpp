// A partition that needs no rank to know more than its own elements.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <lockstep/communicator.hpp>
#include <lockstep/mesh/survey.hpp>

namespace lockstep::internal {

/// Collective. Recursive coordinate bisection: each element's rank. The ranks hold runs of all
/// `total` elements, and get as many as they have.
std::vector<int> bisect(const Communicator& ranks, std::span<const BoundingBox> boxes,
                        std::int64_t total);

}  // namespace lockstep::internal
