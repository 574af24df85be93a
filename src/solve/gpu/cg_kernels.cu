#include "solve/cg_kernels.hpp"

#include <algorithm>

#include "space/gpu/assemble.hpp"
#include "space/gpu/side.hpp"

namespace lockstep::internal {
namespace {

/// One sub-group an element, each lane one of its chains.
struct ResidualKernel {
  static_assert(chains_per_element == lane::width);
  static constexpr int subgroups = 4;
  static constexpr int max_threads = subgroups * lane::width;
  static constexpr int rounds = 4;

  CgArrays arrays;

  LOCKSTEP_DEVICE void operator()() const {
    const int element = gpu::element_from_the_end<subgroups>(arrays.layout);
    if (element < 0) return;
    const Holding holding = arrays.layout.holdings[element];
    const double alpha = arrays.state->alpha;
    if (!arrays.state->active) return;

    double rho = 0;
    double norm_squared = 0;
    for (int first = 0; first < holding.nodes; first += rounds * lane::width) {
      const int own = first + lane::id();
      double* const z = arrays.z + holding.first_node + own;
      const ShortDouble* const diagonal = arrays.diagonal + holding.first_node + own;
      double old_z[rounds];
      ShortDouble d[rounds];
      LOCKSTEP_UNROLL
      for (int round = 0; round < rounds; ++round) {
        const bool inside = own + round * lane::width < holding.nodes;
        old_z[round] = inside ? z[round * lane::width] : 0.0;
        d[round] = inside ? diagonal[round * lane::width] : 0;
      }
      double w[rounds];
      gpu::load_assembled(arrays.layout, holding, arrays.copies, arrays.w, first, holding.nodes, w);
      LOCKSTEP_UNROLL
      for (int round = 0; round < rounds; ++round) {
        if (own + round * lane::width >= holding.nodes) break;
        step_residual(alpha, w[round], widen(d[round]), old_z[round], rho, norm_squared);
        z[round * lane::width] = old_z[round];
      }
    }

    rho = lane::butterfly<lane::full>(rho, Sum{});
    norm_squared = lane::butterfly<lane::full>(norm_squared, Sum{});
    if (lane::id() < 2) {
      arrays.shares[lane::id() * arrays.layout.elements + element] =
          lane::id() == 0 ? rho : norm_squared;
    }
  }
};

struct DirectionKernel {
  static constexpr int max_threads = 256;
  static constexpr int rounds = 4;

  CgArrays arrays;

  LOCKSTEP_DEVICE void operator()() const {
    const std::int64_t first =
        std::int64_t{block::id()} * (rounds * max_threads) + block::thread_id();
    double z[rounds];
    double p[rounds];
    double x[rounds];
    LOCKSTEP_UNROLL
    for (int round = 0; round < rounds; ++round) {
      const std::int64_t node = first + round * max_threads;
      const bool inside = node < arrays.layout.nodes;
      z[round] = inside ? arrays.z[node] : 0.0;
      p[round] = inside ? arrays.p[node] : 0.0;
      x[round] = inside ? arrays.x[node] : 0.0;
    }
    const CgState state = *arrays.state;
    LOCKSTEP_UNROLL
    for (int round = 0; round < rounds; ++round) {
      const std::int64_t node = first + round * max_threads;
      step_direction(state.alpha, state.beta, z[round], p[round], x[round]);
      if (state.active && node < arrays.layout.nodes) {
        arrays.p[node] = p[round];
        arrays.x[node] = x[round];
      }
    }
  }
};

/// Blocks add shares into exact sums of their own and merge these; the last to do so rounds them.
struct StateKernel {
  static constexpr int max_threads = 256;

  CgArrays arrays;
  int rows;

  LOCKSTEP_DEVICE void operator()() const {
    SumScratch& own = *block::shared_memory<SumScratch>();
    const int thread = block::thread_id();
    const int row = thread / ExactSum::words;
    const int word = thread % ExactSum::words;
    if (row < rows) own.sums[row].state[word] = 0;
    block::barrier();

    const std::int64_t elements = arrays.layout.elements;
    for (std::int64_t index = grid::thread_id(); index < rows * elements;
         index += grid::thread_count()) {
      own.sums[index < elements ? 0 : 1].add_atomic(arrays.shares[index]);
    }
    block::barrier();

    SumScratch& all = *arrays.scratch;
    if (row < rows) all.sums[row].merge_word_atomic(own.sums[row], word);
    memory_fence();
    block::barrier();
    if (thread == 0) own.finished_blocks = atomic_add(&all.finished_blocks, 1) + 1;
    block::barrier();
    if (own.finished_blocks != static_cast<std::uint32_t>(grid::size())) return;

    memory_fence();
    if (row < rows) own.sums[row].state[word] = atomic_exchange(&all.sums[row].state[word], 0);
    block::barrier();
    if (lane::subgroup_id() == 0) finish(own);
  }

  LOCKSTEP_DEVICE void finish(const SumScratch& own) const {
    const double total = lane::id() < rows ? own.sums[lane::id()].round() : 0.0;
    const double second = lane::shuffle<lane::full>(total, 1);
    if (lane::id() != 0) return;
    arrays.scratch->finished_blocks = 0;
    if (rows == 1) return arrays.state->take_energy(total);
    arrays.state->take_residual(total, second);
  }
};

}  // namespace

void update_residual(const gpu::OnThisSide& on, const CgArrays& arrays) {
  gpu::launch_over(on, arrays.layout.elements, ResidualKernel::subgroups, 0,
                   ResidualKernel{arrays});
}

void update_direction(const gpu::OnThisSide& on, const CgArrays& arrays) {
  gpu::launch_over(on, arrays.layout.nodes, DirectionKernel::rounds * DirectionKernel::max_threads,
                   0, DirectionKernel{arrays});
}

void update_state(const gpu::OnThisSide& on, const CgArrays& arrays, Shares shares) {
  // More blocks would only queue at the same few words.
  constexpr std::int64_t most_threads = 256 * StateKernel::max_threads;
  const int rows = shares == Shares::energy ? 1 : 2;
  gpu::launch_over(on, std::min(std::int64_t{rows} * arrays.layout.elements, most_threads),
                   StateKernel::max_threads, sizeof(SumScratch), StateKernel{arrays, rows});
}

}  // namespace lockstep::internal
