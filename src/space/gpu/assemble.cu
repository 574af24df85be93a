#include "space/assemble.hpp"

#include "space/gpu/assemble.hpp"
#include "space/gpu/side.hpp"

namespace lockstep::internal {
namespace {

/// Traffic at order 7, in bytes an element: 2368 read and 1016 written.
struct AssembleKernel {
  static constexpr int subgroups = 4;
  static constexpr int max_threads = subgroups * lane::width;
  static constexpr int rounds = 4;

  LayoutView layout;
  const double* copies;
  double* nodes;

  LOCKSTEP_DEVICE void operator()() const {
    const int element = gpu::element_from_the_end<subgroups>(layout);
    if (element < 0) return;
    const Holding holding = layout.holdings[element];
    const int shared_nodes = holding.layer_size[0];
    for (int first = 0; first < shared_nodes; first += rounds * lane::width) {
      double sums[rounds];
      gpu::load_assembled(layout, holding, copies, nodes, first, shared_nodes, sums);
      LOCKSTEP_UNROLL
      for (int round = 0; round < rounds; ++round) {
        const int index = first + lane::id() + round * lane::width;
        if (index < shared_nodes) nodes[holding.first_node + index] = sums[round];
      }
    }
  }
};

}  // namespace

void assemble(const gpu::OnThisSide& on, const LayoutView& layout, const double* copies,
              double* nodes) {
  gpu::launch_over(on, layout.elements, AssembleKernel::subgroups, 0,
                   AssembleKernel{layout, copies, nodes});
}

}  // namespace lockstep::internal
