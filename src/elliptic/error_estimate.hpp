// How far an iterate is from the discrete solution, and whether that is close enough.
#pragma once

#include <cmath>

#include "elliptic/conditioning.hpp"
#include "krylov/cg_state.hpp"

namespace lockstep::internal {

/// The largest magnitudes at any node, in the solution's unit.
struct Sizes {
  double preconditioned_residual = 0;
  double correction = 0;     ///< What this cycle has changed.
  double range = 0;          ///< Of the iterate: its greatest value less its least.
  double beside_offset = 0;  ///< Of the iterate less the constant that is kept apart.
  double magnitude = 0;      ///< Of the iterate.
};

/// The error is (M A)^-1 z, so about z over the lowest eigenvalue of M A at most. This z comes from
/// the recurrence, since the true residual is all rounding long before the error is. What the
/// recurrence has lost by its own rounding, the *drift*, is bounded and added.
class ErrorEstimate {
 public:
  ErrorEstimate(const Conditioning& conditioning, double tolerance, bool has_guess)
      : eigenvalue_(conditioning.lowest_eigenvalue),
        resistance_(conditioning.resistance),
        tolerance_(tolerance),
        has_guess_(has_guess) {}

  /// `size` is about the sum of the first residual's magnitudes.
  void start_cycle(double size, const CgState& first);
  /// Call it at each stop of the iteration.
  void take(const CgState& state, const Sizes& sizes);

  double error() const;
  /// What the rounding of the first residual moves u by, if only a reaction holds it.
  double of_first_rounding() const { return of_first_rounding_; }
  bool is_small_enough() const { return of_recurrence_ + drift_ <= target(0); }
  /// Whether the error is small enough, or only a new cycle can make it smaller.
  bool ends_cycle() const { return is_small_enough() || !(of_recurrence_ > restart_level()); }
  /// By what factor the residual must fall before the cycle could end.
  double fall_to_next_look() const;
  /// Whether this cycle started from a better iterate than the one before. The first does not
  /// count, as a smooth error can show less than the rounding that takes its place.
  bool has_gained() const { return cycles_ <= 2 || first_z_ < first_z_before_ / 2; }

 private:
  double target(double still_to_move) const;
  double restart_level() const;

  double eigenvalue_;
  double resistance_;
  double tolerance_;
  bool has_guess_;
  int cycles_ = 0;
  bool is_first_look_ = true;
  bool guess_is_exact_ = false;
  Sizes sizes_;
  double change_ = 0;
  double first_z_ = HUGE_VAL;
  double first_z_before_ = HUGE_VAL;
  double first_size_ = 0;
  double first_residual_ = 0;
  double of_recurrence_ = 0;
  double drift_ = 0;
  double of_first_rounding_ = 0;
};

}  // namespace lockstep::internal
