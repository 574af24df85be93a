// Conjugate gradients with the Jacobi preconditioner, written once over cg_kernels.hpp.
#pragma once

#include <functional>

#include "solve/cg_kernels.hpp"
#include "space/helmholtz.hpp"

namespace lockstep::internal {

/// All calls are collective.
class JacobiCg {
 public:
  /// `helmholtz` must outlive this. `diagonal` may be in any memory.
  JacobiCg(const AssembledHelmholtz& helmholtz, const Buffer<ShortDouble>& diagonal);
  JacobiCg(const JacobiCg&) = delete;
  JacobiCg& operator=(const JacobiCg&) = delete;

  /// Begins to solve A x = b on the free nodes from x = 0, and returns |b| over those nodes.
  /// `b` is in host memory, and scaled so that its squares neither overflow nor vanish.
  double start(const Buffer<double>& b);

  /// Iterates until |r| <= target, `max_iterations` are done, or no step is possible.
  CgState iterate(double target, int max_iterations,
                  const std::function<void(const CgState&)>& on_progress);

  /// In the backend's memory.
  const Buffer<double>& solution() const { return x_; }

  /// A u in host memory, for u in host memory. It ends the solve in progress, and the result lasts
  /// until the next one.
  Buffer<double> apply(const Buffer<double>& u);

 private:
  CgArrays arrays() const;
  void enqueue_iteration(const Execution& execution);
  void enqueue_updates(const Execution& execution);
  void take_totals(const Execution& execution, int rows);
  CgState read_state() const;

  const AssembledHelmholtz& helmholtz_;
  Execution execution_;
  Buffer<ShortDouble> diagonal_;
  Buffer<double> x_;
  Buffer<double> z_;
  Buffer<double> p_;
  Buffer<double> w_;
  Shares shares_;
  Buffer<CgState> state_;
  std::function<void()> run_batch_;
};

}  // namespace lockstep::internal
