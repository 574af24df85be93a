#include "multigrid/line_kernels.hpp"

#include <lockstep/for_each.hpp>

namespace lockstep::internal {
namespace {

/// What a point of a line has, and the hats of its layer's two ends there.
struct UnderHats {
  double value;
  double low;
  double high;
};

struct Restrict {
  LineJob job;
  const double* r;

  LOCKSTEP_DEVICE void operator()(std::int64_t index) const {
    const int n = job.n;
    const int lines = n * n;
    const auto at = static_cast<std::uint32_t>(index);
    const std::int64_t line = at % lines;
    const LayerPlace layer = job.layers[at / lines];
    const std::int64_t first = std::int64_t{layer.own} * n * lines + line;
    const int points = layer.own < 0 ? 0 : layer.has_last_point ? n : n - 1;
    double low = 0;
    double high = 0;
    with_loads_ahead(
        points,
        [&](int k) {
          return UnderHats{r[job.nodes[first + k * lines]], job.hat[n - 1 - k], job.hat[k]};
        },
        [&](int /*k*/, const UnderHats& point) {
          low = mul_add(point.low, point.value, low);
          high = mul_add(point.high, point.value, high);
        });
    // The sum over ranks would turn -0 into +0.
    job.ends[2 * index - line] = low + 0.0;
    job.ends[2 * index - line + lines] = high + 0.0;
  }
};

/// A ring is solved with its first knot fixed. Its *mode*, which is harmonic but there and has an
/// energy of 1, then brings the rest.
struct Solve {
  LineJob job;

  LOCKSTEP_DEVICE void operator()(std::int64_t index) const {
    const std::int64_t lines = job.n * job.n;
    const StackPlace stack = job.stacks[index / lines];
    const std::int64_t first = stack.first_layer * lines + index;
    const double* ends = job.ends + 2 * lines * stack.first_layer + index % lines;
    double* knots = job.knots + first;
    const auto rhs = [&](int knot) {
      return (knot > 0 ? ends[(2 * knot - 1) * lines] : 0.0) +
             (knot < stack.layers ? ends[2 * knot * lines] : 0.0);
    };
    KnotChain{lines, stack.layers, job.factors + first, knots}.solve(rhs);
    if (!stack.is_ring) return;

    const double* mode = job.ring_modes + first;
    double amount = 0;
    for (int knot = 0; knot <= stack.layers; ++knot) {
      amount = mul_add(mode[knot * lines], rhs(knot), amount);
    }
    with_loads_ahead(
        stack.layers + 1,
        [&](int knot) { return mul_add(amount, mode[knot * lines], knots[knot * lines]); },
        [&](int knot, double value) { knots[knot * lines] = value; });
  }
};

struct Prolong {
  LineJob job;
  LineTarget to;

  LOCKSTEP_DEVICE void operator()(std::int64_t index) const {
    const int n = job.n;
    const int lines = n * n;
    const auto at = static_cast<std::uint32_t>(index);
    const LayerPlace layer = job.layers[at / lines];
    if (layer.own < 0 || layer.set != to.set) return;
    const double* knots = job.knots + std::int64_t{layer.first_knot} * lines + at % lines;
    const std::uint32_t* slots = job.slots + std::int64_t{layer.own} * n * lines + at % lines;
    const double low = to.step * knots[0];
    const double high = to.step * knots[lines];
    struct Change {
      double* place;
      double value;
    };
    with_loads_ahead(
        layer.has_last_point ? n : n - 1,
        [&](int k) {
          const std::uint32_t slot = slots[k * lines];
          double* place = slot < to.node_count ? to.out + slot : to.copies + (slot - to.node_count);
          return Change{place, *place + mul_add(job.hat[k], high, job.hat[n - 1 - k] * low)};
        },
        [](int /*k*/, const Change& change) { *change.place = change.value; });
  }
};

}  // namespace

void restrict_to_ends(const Execution& on, const LineJob& job, const double* r) {
  for_each(on, job.layer_count * job.n * job.n, Restrict{job, r});
}

void solve_for_knots(const Execution& on, const LineJob& job) {
  for_each(on, job.stack_count * job.n * job.n, Solve{job});
}

void add_from_knots(const Execution& on, const LineJob& job, const LineTarget& target) {
  for_each(on, job.layer_count * job.n * job.n, Prolong{job, target});
}

}  // namespace lockstep::internal
