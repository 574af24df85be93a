#include "solve/jacobi_cg.hpp"

#include <algorithm>
#include <limits>

#include "runtime/replay.hpp"

namespace lockstep::internal {
namespace {

/// A GPU runs a few milliseconds between two looks from the host: long against the cost of looking,
/// and short against the solve, as the rest of the last batch is wasted.
int iterations_per_batch(std::int64_t nodes) {
  constexpr std::int64_t nodes_per_batch = 100'000'000;

  return std::clamp<std::int64_t>(nodes_per_batch / nodes, 2, 25);
}

}  // namespace

JacobiCg::JacobiCg(const AssembledHelmholtz& helmholtz, const Buffer<ShortDouble>& diagonal)
    : helmholtz_(helmholtz),
      execution_(helmholtz.execution()),
      diagonal_(diagonal.on(execution_)),
      x_(execution_, diagonal.size()),
      z_(execution_, diagonal.size()),
      p_(execution_, diagonal.size()),
      w_(execution_, diagonal.size()),
      shares_(helmholtz.ranks(), execution_, helmholtz.layout().elements),
      state_(execution_, 1) {
  if (execution_.backend != Backend::cuda || helmholtz.ranks().size() > 1) {
    run_batch_ = [this] { enqueue_iteration(execution_); };
    return;
  }
  const int batch = iterations_per_batch(diagonal.size());
  run_batch_ = record(execution_, [this, batch](const Execution& execution) {
    for (int iteration = 0; iteration < batch; ++iteration) enqueue_iteration(execution);
  });
}

CgArrays JacobiCg::arrays() const {
  return {.layout = helmholtz_.layout(),
          .state = state_.data(),
          .x = x_.data(),
          .z = z_.data(),
          .p = p_.data(),
          .w = w_.data(),
          .copies = helmholtz_.copies().data(),
          .diagonal = diagonal_.data(),
          .shares = shares_.data(),
          .scratch = shares_.scratch()};
}

void JacobiCg::enqueue_iteration(const Execution& execution) {
  helmholtz_.apply_unassembled(execution, p_.data(), w_.data(), shares_.data());
  take_totals(execution, 1);
  enqueue_updates(execution);
}

void JacobiCg::enqueue_updates(const Execution& execution) {
  dispatch(execution, [&](const auto& on) { update_residual(on, arrays()); });
  take_totals(execution, 2);
  dispatch(execution, [&](const auto& on) { update_direction(on, arrays()); });
}

void JacobiCg::take_totals(const Execution& execution, int rows) {
  dispatch(execution, [&](const auto& on) {
    if constexpr (requires { update_state(on, arrays(), rows); }) {
      if (helmholtz_.ranks().size() == 1) return update_state(on, arrays(), rows);
    }
    const Shares::Totals totals = shares_.totals(rows, helmholtz_.halo());
    CgState state = read_state();
    state.take(rows, totals[0], totals[1]);
    state_.upload({&state, 1});
  });
}

CgState JacobiCg::read_state() const {
  CgState state{};
  state_.download({&state, 1});
  return state;
}

double JacobiCg::start(const Buffer<double>& b) {
  // An ordinary step does it: from zeros, with w = b, alpha = -1 and beta = rho / infinity, it
  // leaves r = b and p = z.
  if (b.data() != w_.data()) w_.upload(b.span());
  for (Buffer<double> vector : {x_, z_, p_, helmholtz_.copies()}) vector.clear();
  CgState state{};
  state.alpha = -1;
  state.rho = std::numeric_limits<double>::infinity();
  state.iterations = -1;
  state.active = true;
  state_.upload({&state, 1});
  enqueue_updates(execution_);
  return read_state().residual;
}

CgState JacobiCg::iterate(double target, int max_iterations,
                          const std::function<void(const CgState&)>& on_progress) {
  CgState state = read_state();
  state.target = target;
  state.max_iterations = max_iterations;
  state.decide();
  state_.upload({&state, 1});
  while (!state.stopped) {
    run_batch_();
    state = read_state();
    if (on_progress) on_progress(state);
  }
  return state;
}

Buffer<double> JacobiCg::apply(const Buffer<double>& u) {
  p_.upload(u.span());
  helmholtz_.apply(p_.data(), w_.data());
  Buffer<double> result = w_.on(host_side(execution_));
  helmholtz_.halo().check();
  return result;
}

}  // namespace lockstep::internal
