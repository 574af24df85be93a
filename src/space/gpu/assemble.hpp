// A sub-group's walk over the nodes that one element holds, with their copies added.
#pragma once

#include <lockstep/coop.hpp>

#include "space/forms/number.hpp"
#include "space/layout.hpp"

namespace lockstep::internal::gpu {

/// Later elements were written last and may still be in cache, so sub-groups take them first.
/// Negative for a sub-group with nothing to do.
template <int subgroups>
LOCKSTEP_DEVICE int element_from_the_end(const LayoutView& layout) {
  return layout.elements - 1 - (block::id() * subgroups + lane::subgroup_id());
}

/// Loads the second copy of a node, or -0, which adds nothing.
LOCKSTEP_DEVICE double second_copy(const Holding& holding, const double* copies, int index) {
  return index < holding.layer_size[0] ? load<double>(copies + holding.first_copy + index) : -0.0;
}

/// The third and later copies, which only nodes of edges and corners have. They are loaded apart
/// from being added, so that all loads are in flight together.
class LaterCopies {
 public:
  LOCKSTEP_DEVICE LaterCopies(const Holding& holding, const double* copies, int index)
      : next_(copies + holding.first_copy + holding.layer_size[0] + index) {
    LOCKSTEP_UNROLL
    for (int layer = 1; layer < Holding::inline_layers; ++layer) {
      values_[layer - 1] = index < holding.layer_size[layer] ? load<double>(next_) : -0.0;
      next_ += holding.layer_size[layer];
    }
  }

  LOCKSTEP_DEVICE double added_to(double sum, const LayoutView& layout, const Holding& holding,
                                  int index) {
    LOCKSTEP_UNROLL
    for (const double value : values_) sum += value;
    const std::uint16_t* deep = layout.deep_layers + holding.first_deep_layer;
    for (int size = holding.deep_size; index < size; size = *++deep) {
      sum += load<double>(next_);
      next_ += size;
    }
    return sum;
  }

 private:
  double values_[Holding::inline_layers - 1];
  const double* next_;
};

/// The assembled values of nodes `first + lane + 32 round`, for those below `end`.
template <int rounds>
LOCKSTEP_DEVICE void load_assembled(const LayoutView& layout, const Holding& holding,
                                    const double* copies, const double* nodes, int first, int end,
                                    double (&sums)[rounds]) {
  const int own = first + lane::id();
  double seconds[rounds];
  LOCKSTEP_UNROLL
  for (int round = 0; round < rounds; ++round) {
    const int index = own + round * lane::width;
    sums[round] = index < end ? nodes[holding.first_node + index] : 0.0;
    seconds[round] = second_copy(holding, copies, index);
  }
  LOCKSTEP_UNROLL
  for (int round = 0; round < rounds; ++round) {
    const int index = own + round * lane::width;
    if (index < holding.layer_size[1]) {
      LaterCopies later(holding, copies, index);
      sums[round] = later.added_to(sums[round] + seconds[round], layout, holding, index);
    } else {
      sums[round] += seconds[round];
    }
  }
}

}  // namespace lockstep::internal::gpu
