#include "multigrid/line_solver.hpp"

#include <cmath>

#include "comm/streams.hpp"
#include "field/assembly.hpp"
#include "field/geometry.hpp"
#include "multigrid/line_energies.hpp"
#include "space/gather.hpp"

namespace lockstep::internal {
namespace {

/// Along the layers the lines act as Jacobi does, whose eigenvalues are above those of Schwarz.
constexpr double damping = 0.6;

GatherScatter sum_of_ends(const Communicator& ranks, const Stacks& stacks, int lines,
                          const Execution& execution) {
  std::vector<std::int64_t> ids;
  for (const Stack& stack : stacks.own) {
    for (const Layer& layer : stack.layers) {
      for (int index = 0; index < 2 * lines; ++index)
        ids.push_back(2 * layer.number * lines + index);
    }
  }
  return {ranks, ids, std::vector<std::int64_t>(ids.size(), ranks.rank()), execution};
}

/// Of one line, whose energies begin at `first`. Pivots are built from what grounds them, by sums
/// alone, as the conductances may be 10^12 times as large.
void factorise_line(const LineEnergies& energies, std::int64_t first, bool is_ring,
                    const KnotChain& mode, KnotFactor* factors) {
  const std::int64_t lines = mode.lines;
  const auto conductance = [&](std::int64_t layer) {
    return layer < mode.layers ? energies.conductances[first + 2 * layer * lines] : 0.0;
  };
  const auto grounding = [&](std::int64_t knot) {
    return (knot > 0 ? energies.groundings[first + (2 * knot - 1) * lines] : 0.0) +
           (knot < mode.layers ? energies.groundings[first + 2 * knot * lines] : 0.0);
  };
  double from_before = 0;
  for (std::int64_t knot = 0; knot <= mode.layers; ++knot) {
    const bool is_cut = is_ring && knot % mode.layers == 0;
    const double held = is_cut ? HUGE_VAL : grounding(knot) + from_before;
    const double inverse_pivot = 1 / (held + conductance(knot));
    factors[knot * lines] = {conductance(knot) * inverse_pivot, inverse_pivot};
    from_before = conductance(knot) / (1 + conductance(knot) / held);
  }
  if (!is_ring) return;

  mode.knots[lines] += conductance(0);
  mode.knots[(mode.layers - 1) * lines] += conductance(mode.layers - 1);
  mode.solve([&](int knot) { return mode.knots[knot * lines]; });
  mode.knots[0] = mode.knots[mode.layers * lines] = 1;
  double energy = 0;
  for (std::int64_t knot = 0; knot <= mode.layers; ++knot) {
    const double value = mode.knots[knot * lines];
    const double drop = knot < mode.layers ? mode.knots[(knot + 1) * lines] - value : 0.0;
    energy += (value > 0 ? grounding(knot) * value * value : 0.0) + conductance(knot) * drop * drop;
  }
  for (std::int64_t knot = 0; knot <= mode.layers; ++knot)
    mode.knots[knot * lines] /= std::sqrt(energy);
}

}  // namespace

LineSolver::LineSolver(const HostOperator& host, const DiagonalAndMeans& sizes,
                       const Stacks& stacks, const Execution& execution)
    : n_(host.space.data().basis.n) {
  std::vector<double> hat;
  for (const double point : host.space.data().basis.points) hat.push_back((1 + point) / 2);
  hat_ = Buffer<double>::copy_of(execution, hat);
  place(host.space, stacks, execution);
  if (stacks.any_shared) sum_of_ends_ = sum_of_ends(host.space.ranks(), stacks, n_ * n_, execution);
  factorise(host, sizes, stacks, execution);
  ends_ = Buffer<double>(execution, 2 * layers_.size() * n_ * n_);
  knots_ = Buffer<double>(execution, factors_.size());
}

void LineSolver::place(const Space& space, const Stacks& stacks, const Execution& execution) {
  const Numbering& numbering = space.data().numbering;
  const int cube = space.points_per_element();
  const std::vector<std::int32_t> interface = elements_in(space, ElementSet::interface);
  std::vector<StackPlace> stack_places;
  std::vector<LayerPlace> layer_places;
  std::vector<std::int32_t> nodes;
  std::vector<std::uint32_t> slots;
  std::vector<std::int32_t> element_nodes(cube);
  std::vector<std::uint32_t> element_slots(cube);
  for (const Stack& stack : stacks.own) {
    const auto knots_before = static_cast<std::int32_t>(stack_places.size());
    stack_places.push_back({static_cast<std::int32_t>(layer_places.size()),
                            static_cast<std::int32_t>(stack.layers.size()), stack.is_ring});
    for (const Layer& layer : stack.layers) {
      layer_places.push_back(
          {layer.element < 0 ? -1 : static_cast<std::int32_t>(nodes.size() / cube),
           static_cast<std::int32_t>(layer_places.size()) + knots_before,
           &layer == &stack.layers.back() && !stack.is_ring,
           std::ranges::binary_search(interface, layer.element) ? ElementSet::interface : ElementSet::interior});
      if (layer.element < 0) continue;
      numbering.nodes_of(layer.element, element_nodes);
      for_each_point(
          n_, numbering.parts_of(layer.element),
          [&](Part part) { return part.owns() ? part.node() : numbering.nodes + part.copy(); },
          [&](std::ptrdiff_t point, std::int64_t slot) { element_slots[point] = slot; });
      for (const int point : points_along_lines(layer, n_)) {
        nodes.push_back(element_nodes[point]);
        slots.push_back(element_slots[point]);
      }
    }
  }
  stacks_ = Buffer<StackPlace>::copy_of(execution, stack_places);
  layers_ = Buffer<LayerPlace>::copy_of(execution, layer_places);
  nodes_ = Buffer<std::int32_t>::copy_of(execution, nodes);
  slots_ = Buffer<std::uint32_t>::copy_of(execution, slots);
}

void LineSolver::factorise(const HostOperator& host, const DiagonalAndMeans& sizes,
                           const Stacks& stacks, const Execution& execution) {
  const int lines = n_ * n_;
  LineEnergies energies = measure_lines(host, sizes, stacks, execution.threads);
  if (sum_of_ends_) {
    for (std::vector<double>* values : {&energies.conductances, &energies.groundings}) {
      const auto sums = Buffer<double>::copy_of(execution, *values);
      sum_of_ends_->apply(Combine::sum, sums.span());
      fetch(host.space.ranks(), execution, values->data(), sums.data(), sums.span().size_bytes());
    }
  }
  std::vector<KnotFactor> factors((layers_.size() + stacks_.size()) * lines);
  std::vector<double> modes(factors.size());
  std::int64_t end = 0;
  std::int64_t knot = 0;
  for (const Stack& stack : stacks.own) {
    const auto layers = static_cast<int>(stack.layers.size());
    for (int line = 0; line < lines; ++line) {
      KnotFactor* own = &factors[knot * lines + line];
      factorise_line(energies, end * lines + line, stack.is_ring,
                     {lines, layers, own, &modes[knot * lines + line]}, own);
    }
    end += 2 * layers;
    knot += layers + 1;
  }
  factors_ = Buffer<KnotFactor>::copy_of(execution, factors);
  if (std::ranges::any_of(stacks.own, &Stack::is_ring)) {
    ring_modes_ = Buffer<double>::copy_of(execution, modes);
  }
}

LineJob LineSolver::job() const {
  return {n_,
          stacks_.size(),
          layers_.size(),
          hat_.data(),
          stacks_.data(),
          layers_.data(),
          nodes_.data(),
          slots_.data(),
          ends_.data(),
          factors_.data(),
          ring_modes_.data(),
          knots_.data()};
}

void LineSolver::solve(const NodeSpace& on, const Vector& r) const {
  restrict_to_ends(on.execution(), job(), r.data());
  if (sum_of_ends_) {
    sum_of_ends_->set_stream(on.execution().stream);
    sum_of_ends_->apply(Combine::sum, ends_.span());
  }
  solve_for_knots(on.execution(), job());
}

void LineSolver::add(const NodeSpace& on, ElementSet set, double step, const Vector& x) const {
  add_from_knots(
      on.execution(), job(),
      {set, damping * step, static_cast<std::uint32_t>(on.ranges().nodes), x.data(), copies_of(x)});
}

}  // namespace lockstep::internal
