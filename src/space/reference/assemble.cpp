#include "space/reference/assemble.hpp"

#include "runtime/parallel.hpp"
#include "space/assemble.hpp"

namespace lockstep::internal {

void assemble(const OnReference& on, const LayoutView& layout, const double* copies,
              double* nodes) {
  for_each_range(on.threads, layout.holding_count, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t element = begin; element < end; ++element) {
      const Holding& holding = layout.holdings[element];
      for (int index = 0; index < holding.layer_size[0]; ++index) {
        nodes[holding.first_node + index] =
            reference::assembled(layout, holding, index, copies, nodes);
      }
    }
  });
}

}  // namespace lockstep::internal
