#include "elliptic/error_estimate.hpp"

#include <algorithm>
#include <limits>

namespace lockstep::internal {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();
/// About what the operator's own rounding moves a solution by, over its size.
constexpr double operator_noise = 32 * epsilon;

}  // namespace

void ErrorEstimate::start_cycle(double size, const CgState& first) {
  first_residual_ = first.residual;
  if (++cycles_ == 1) of_first_rounding_ = epsilon * size * resistance_;
  first_size_ = size;
  first_z_before_ = first_z_;
  is_first_look_ = true;
}

void ErrorEstimate::take(const CgState& state, const Sizes& sizes) {
  const double z = sizes.preconditioned_residual;
  sizes_ = sizes;
  change_ = std::max(change_, sizes.correction);
  if (is_first_look_) {
    first_z_ = z;
    is_first_look_ = false;
  }
  guess_is_exact_ =
      change_ == 0 && z <= operator_noise * sizes.beside_offset + epsilon * sizes.magnitude;
  if (state.ritz.reciprocal > 0) eigenvalue_ = std::min(eigenvalue_, 1 / state.ritz.reciprocal);

  of_recurrence_ = z / eigenvalue_;
  const double growth = state.peak_residual / first_residual_;
  drift_ = 4 * epsilon * growth * std::max(first_z_ / eigenvalue_, first_size_ * resistance_) +
           operator_noise * sizes.correction;
}

double ErrorEstimate::error() const {
  return std::min(of_recurrence_ + drift_ + operator_noise * sizes_.beside_offset +
                      epsilon / 2 * sizes_.magnitude,
                  std::numeric_limits<double>::max());
}

double ErrorEstimate::fall_to_next_look() const {
  // The norm that the iteration watches falls only roughly as z does.
  constexpr double margin = 0.7;
  return margin * std::min(1.0, std::max(target(of_recurrence_), restart_level()) / of_recurrence_);
}

/// Below the drift, the recurrence gains nothing. Its bound can be far too high, though.
double ErrorEstimate::restart_level() const {
  constexpr double least_fall = 1e-8;
  return std::min(drift_, least_fall * first_z_ / eigenvalue_);
}

/// At most, if the iterate has so far to move yet.
double ErrorEstimate::target(double still_to_move) const {
  constexpr double part_of_change = 0.01;
  double wanted = tolerance_ * (sizes_.range + still_to_move);
  if (has_guess_ && !guess_is_exact_) {
    wanted = std::min(wanted, part_of_change * (change_ + still_to_move));
  }
  return std::max(wanted, 2 * epsilon * sizes_.magnitude);
}

}  // namespace lockstep::internal
