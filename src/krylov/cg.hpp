// Preconditioned conjugate gradients, with the scalars in the backend's memory. All components of
// the vectors form one system.
#pragma once

#include <functional>
#include <optional>

#include "field/vector_algebra.hpp"
#include "krylov/cg_state.hpp"
#include "runtime/buffer.hpp"

namespace lockstep::internal {

/// A symmetric positive operator on the free nodes.
struct LinearSystem {
  Diagonal diagonal;
  Vector product;
  /// Sets `product` from p, with its assembly deferred, and leaves p . product in the first sum.
  std::function<void(const NodeSpace& on, const Vector& p, const Reductions& energy)> multiply;
};

/// A symmetric positive operator, to rounding.
struct Preconditioning {
  Vector r;
  Vector z;
  /// Sets z from r, given |r|, and returns z . r. It may overwrite the system's product.
  std::function<double(double norm)> apply;
};

/// All calls are collective.
class ConjugateGradients {
 public:
  /// The sums that `set_residual` leaves.
  enum Sum : std::uint8_t { magnitudes, squares, products, sum_count };

  /// The diagonal preconditions it, unless something else is given.
  /// `batch` Jacobi iterations run between two looks from the host; 0 suits long solves.
  explicit ConjugateGradients(LinearSystem system, std::optional<Preconditioning> general = {},
                              int batch = 0);
  ConjugateGradients(const ConjugateGradients&) = delete;
  ConjugateGradients& operator=(const ConjugateGradients&) = delete;

  /// Only enqueues r = scale (b - product), or scale b. The scale must keep r's squares in range.
  /// `sums` gets the magnitudes before scaling and r . r; with Jacobi also r . z and the largest
  /// |z|.
  void set_residual(const Vector& b, bool less_product, double scale, const Reductions& sums) const;
  /// From x = 0, with the totals of those sums. With Jacobi it leaves the backend alone.
  CgState start(const CgGoal& goal, std::span<const double> totals);
  /// Does one iteration, or a few.
  CgState advance();
  /// With a general preconditioner: one iteration that adds its step to `x`, not to `solution()`.
  CgState advance_onto(const Vector& x);
  /// The same as the last one. It finds no new residual, and does not wait for the backend.
  void conclude_onto(const Vector& x);
  /// After a stop, sets a lower goal for rho, and perhaps another for |r|. The iteration goes on as
  /// if it had never stopped.
  CgState resume(double rho, std::optional<double> residual = {});

  bool is_jacobi() const { return !general_; }
  /// Until the first iteration, it is scratch for the caller.
  const Vector& solution() const { return x_; }
  /// z = M r. Once the goal for |r| is met, it may be that of the iteration before.
  const Vector& preconditioned_residual() const { return z_; }

 private:
  void enqueue_jacobi_iteration(Stream stream) const;
  void send_state();
  const Vector& find_step_length();
  void enqueue_last_step(const Vector& x, const Vector& direction) const;

  LinearSystem system_;
  std::optional<Preconditioning> general_;
  const NodeSpace& nodes_ = system_.product.space();
  int components_ = system_.product.components();
  Vector x_{nodes_, components_};
  Vector p_{nodes_, components_};
  Vector z_ = general_ ? general_->z : Vector(nodes_, components_);
  Reductions energy_{nodes_, 1, 0, components_};
  Reductions norms_{nodes_, general_ ? 1 : 2, 0, components_};  ///< r . r, and with Jacobi r . z
  Buffer<CgState> on_backend_{nodes_.execution(), 1};
  CgState state_{};
  bool is_state_newer_ = false;      ///< Than that on the backend.
  std::function<void()> run_batch_;  ///< Of Jacobi iterations.
};

}  // namespace lockstep::internal
