// The three passes of LineSolver. A thread takes one line, of one layer or of one stack.
#pragma once

#include <lockstep/execution.hpp>

#include "field/batch.hpp"
#include "runtime/number.hpp"

namespace lockstep::internal {

/// Calls `use(index, load(index))` in ascending order. A GPU loads for several indices at once, so
/// no `use` may change what a later `load` reads.
template <class Load, class Use>
LOCKSTEP_POINTWISE void with_loads_ahead(int count, const Load& load, const Use& use) {
#ifdef __CUDA_ARCH__
  constexpr int ahead = 8;
#else
  constexpr int ahead = 1;
#endif
  for (int first = 0; first < count; first += ahead) {
    decltype(load(0)) held[ahead];
    LOCKSTEP_UNROLL
    for (int step = 0; step < ahead; ++step) {
      held[step] = load(first + step < count ? first + step : first);
    }
    LOCKSTEP_UNROLL
    for (int step = 0; step < ahead; ++step) {
      if (first + step < count) use(first + step, held[step]);
    }
  }
}

struct StackPlace {
  std::int32_t first_layer;
  std::int32_t layers;
  bool is_ring;
};

struct LayerPlace {
  std::int32_t own;  ///< Among this rank's; negative if it is another's.
  std::int32_t first_knot;
  bool has_last_point;  ///< Else that is the first of the next layer.
  ElementSet set;
};

/// A knot's row of the factorisation.
struct KnotFactor {
  double onward;  ///< The part of its value that passes to the next knot, and back.
  double inverse_pivot;
};

/// The tridiagonal system of one line, whose knots are `lines` apart.
struct KnotChain {
  std::int64_t lines;
  int layers;
  const KnotFactor* factors;
  double* knots;

  /// `rhs(knot)` may read that knot.
  template <class Rhs>
  LOCKSTEP_POINTWISE void solve(const Rhs& rhs) const {
    struct Row {
      KnotFactor factor;
      double value;
    };
    double carried = 0;
    with_loads_ahead(
        layers + 1, [&](int knot) { return Row{factors[knot * lines], rhs(knot)}; },
        [&](int knot, const Row& row) {
          const double total = row.value + carried;
          carried = row.factor.onward * total;
          knots[knot * lines] = row.factor.inverse_pivot * total;
        });
    double next = 0;
    const auto from_top = [&](int steps) { return (layers - steps) * lines; };
    with_loads_ahead(
        layers + 1,
        [&](int steps) { return Row{factors[from_top(steps)], knots[from_top(steps)]}; },
        [&](int steps, const Row& row) {
          next = mul_add(row.factor.onward, next, row.value);
          knots[from_top(steps)] = next;
        });
  }
};

struct LineJob {
  int n;
  std::int64_t stack_count;
  std::int64_t layer_count;
  const double* hat;  ///< At each point of a layer, the function that rises from 0 to 1.
  const StackPlace* stacks;
  const LayerPlace* layers;
  // [own layer][point][line]. A slot is the node, or beyond the nodes the copy, that a point
  // writes.
  const std::int32_t* nodes;
  const std::uint32_t* slots;
  double* ends;  ///< [layer][end][line]
  // [knot][line]
  const KnotFactor* factors;
  const double* ring_modes;
  double* knots;
};

/// From the residual to `ends`, with 0 in other ranks' layers.
void restrict_to_ends(const Execution& on, const LineJob& job, const double* r);
/// From `ends` to `knots`.
void solve_for_knots(const Execution& on, const LineJob& job);

struct LineTarget {
  ElementSet set;
  double step;
  std::uint32_t node_count;
  double* out;
  double* copies;
};

void add_from_knots(const Execution& on, const LineJob& job, const LineTarget& target);

}  // namespace lockstep::internal
