#include "solve/node_update.hpp"

#include "runtime/parallel.hpp"
#include "space/forms/fold.hpp"
#include "space/reference/assemble.hpp"

namespace lockstep::internal {

void update_nodes(const OnReference& on, const LayoutView& layout, const NodeUpdate& update,
                  double* shares) {
  for_each_range(on.threads, layout.holding_count, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t number = begin; number < end; ++number) {
      const Holding& holding = layout.holdings[number];
      double chains[chains_per_element] = {};
      for (int index = 0; index < holding.nodes; ++index) {
        const std::int32_t node = holding.first_node + index;
        NodeValues<double> values;
        values.load_from(update, node);
        if (update.term != nullptr) values.term = update.term[node];
        if (update.copies != nullptr) {
          values.term = reference::assembled(layout, holding, index, update.copies, update.term);
        }
        values.finish(update, update.scale_in(number), node, chains[index % chains_per_element]);
      }
      if (update.measure != Measure::nothing && number < layout.elements) {
        shares[number] = fold(chains, chains_per_element);
      }
    }
  });
}

}  // namespace lockstep::internal
