#include "multigrid/cycle.hpp"

#include <cmath>

#include "basis/polynomials.hpp"
#include "field/assembly.hpp"
#include "multigrid/coarsening.hpp"
#include "multigrid/interpolation.hpp"
#include "runtime/replay.hpp"

namespace lockstep::internal {
namespace {

/// With a mask, the owners add to the free nodes of `to`. Without, all elements contribute to it
/// from the nodes that they own, which is the transpose.
template <Real From, Real To>
void transfer(const NodeSpace& on, const NodeVector<To>& to, const std::vector<double>& matrix,
              const NodeVector<From>& from, double scale = 1, const ShortDouble* mask = nullptr) {
  const bool restricts = mask == nullptr;
  const Interpolation<From, To> job{
      on.ranges().elements,
      {from.space().ranges().side, from.data(), parts_of(from.space()), restricts},
      matrix.data(),
      {on.ranges().side, to.data(), parts_of(on), restricts ? copies_of(to) : nullptr, mask},
      scale};
  dispatch(on.execution(), [&](const auto& side) { interpolate(side, job); });
  exchange(on, to);
  if (restricts) add_copies(on, to);
}

/// A vector of doubles has room for two of floats.
NodeVector<float> half_of(const Vector& room, int half) {
  float* const first = reinterpret_cast<float*>(room.data()) + half * room.space().stride();
  return {room.space(), {std::make_shared<Vector>(room), first}, 1};
}

}  // namespace

Cycle::Cycle(HostOperator host, DiagonalAndMeans sizes, const MaskedOperator& finest,
             const CycleNeeds& needs, const CycleEffort& effort, const Cycle* before)
    : energies_(finest.nodes(), 2) {
  const Execution& execution = finest.nodes().execution();
  levels_ = before != nullptr ? before->levels_
                              : std::vector<Level>{{host.without_coefficients(), finest}};
  levels_.front().masked = finest;
  for (std::size_t next = 1; host.space.order() > 1; ++next) {
    Level& level = levels_[next - 1];
    const Stacks stacks = next == 1 || needs.smoother != Smoother::schwarz
                              ? needs.stacks
                              : find_stacks(host.space, sizes.means, execution.threads);
    level.smoothing.emplace(host, sizes, level.masked, needs.smoother, stacks, level.vectors(),
                            next == 1 ? effort.on_finest : effort.on_coarser);

    const bool is_new = next == levels_.size();
    host = with_averaged_coefficients(
        is_new ? coarser_shape(host, execution.threads) : levels_[next].shape, host,
        execution.threads);
    sizes = measure_operator(host, execution.threads);
    if (is_new) {
      add_level(host, sizes);
    } else {
      levels_[next].masked = {host, sizes, levels_[next].masked.scratch};
    }
  }
  coarse_.emplace(host, execution);

  in_double_ = recorded(levels_.front().vectors(), Assembly::now);
  if (!needs.single_scale) return;
  single_ = {half_of(finest.scratch, 0), half_of(finest.scratch, 1), half_of(output(), 0),
             *needs.single_scale};
  copies_of(single_->x);  // A recording must not allocate.
  in_single_ = recorded(*single_, Assembly::deferred);
}

double Cycle::run(double norm) const {
  const NodeSpace& on = input().space();
  if (single_) {
    const double size = std::isnormal(norm) ? std::scalbn(1.0, std::ilogb(norm)) : 1;
    narrow(on, single_->b, 1 / size, input());
    in_single_();
    widen_and_dot(on, energies_, output(), size / single_->scale, single_->x, input(),
                  levels_.front().masked.diagonal);
    // CycleNeeds foresees most failures of this test, but not those from a narrow neck in the mesh.
    const std::span<const double> energies = energies_.totals();
    if (energies[1] < 4 * most_gain_in_single * energies[0]) return energies[0];
  }
  in_double_();
  dot(on, energies_, output(), input());
  return energies_.totals()[0];
}

void Cycle::add_level(const HostOperator& host, const DiagonalAndMeans& sizes) {
  const Execution execution = levels_.back().masked.nodes().execution();
  const Basis& coarse = host.space.data().basis;
  const std::vector<double> prolongation =
      interpolation_matrix(coarse.points, levels_.back().shape.space.data().basis.points);
  levels_.push_back({.shape = host.without_coefficients(),
                     .masked = {host, sizes, Vector(NodeSpace(host.space, execution))},
                     .restriction = transpose(prolongation, coarse.n),
                     .prolongation = prolongation});
}

template <Real T>
std::function<void()> Cycle::recorded(const LevelVectors<T>& finest, Assembly last) const {
  const NodeSpace& nodes = input().space();
  const auto cycle = [this, finest, last](Stream stream) { enqueue(stream, 0, finest, last); };
  if (nodes.space().ranks().size() == 1) return record(nodes.execution(), cycle);
  // Exchanges may pass through the host, which a graph cannot record.
  return [cycle, stream = nodes.execution().stream] { cycle(stream); };
}

template <Real T>
void Cycle::enqueue(Stream stream, std::size_t depth, const LevelVectors<T>& vectors,
                    Assembly last) const {
  const Level& level = levels_[depth];
  const NodeSpace on = level.masked.nodes().on(stream);
  if (!level.smoothing)
    return coarse_.value().solve(on.execution(), level.b.data(), level.x.data());

  const Level& below = levels_[depth + 1];
  level.smoothing->run(on, vectors, true);
  vectors.find_residual(on, level.masked);
  transfer(below.b.space().on(stream), below.b, below.restriction, vectors.product);
  enqueue(stream, depth + 1, below.vectors(), Assembly::now);
  transfer(on, vectors.x, below.prolongation, below.x, vectors.scale, level.masked.diagonal.data());
  level.smoothing->run(on, vectors, false, last);
}

Preconditioning preconditioning_by(const std::shared_ptr<const Cycle>& cycle) {
  return {cycle->input(), cycle->output(), [cycle](double norm) { return cycle->run(norm); }};
}

}  // namespace lockstep::internal
