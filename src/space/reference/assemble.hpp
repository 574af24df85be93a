#pragma once

#include "space/layout.hpp"

namespace lockstep::internal::reference {

/// The sum of all copies of the `index`-th node that an element holds.
inline double assembled(const LayoutView& layout, const Holding& holding, int index,
                        const double* copies, const double* nodes) {
  double sum = nodes[holding.first_node + index];
  const double* layer_start = copies + holding.first_copy;
  for (int layer = 0; index < holding.size_of_layer(layer, layout.deep_layers); ++layer) {
    sum += layer_start[index];
    layer_start += holding.size_of_layer(layer, layout.deep_layers);
  }
  return sum;
}

}  // namespace lockstep::internal::reference
