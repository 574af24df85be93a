// Subcycling: the old levels are first carried along by the flow, in Runge-Kutta steps of their
// own, so that a step may be several times as long as extrapolated advection allows. The sum of the
// levels is carried as one, since advection by a given velocity is linear. All calls are
// collective.
#pragma once

#include "flow/flow_space.hpp"
#include "flow/passes.hpp"

namespace lockstep::internal {

/// The velocity at the old levels, and their places in time.
struct Carrier {
  const TimeScheme& scheme;
  int order;
  LevelWeights steps;  ///< The new one, and those before it.
  const std::array<Vector, 3>& velocity;
  double crossing_rate;

  /// Of the velocity's levels. All times count from the latest one.
  std::array<double, 3> times() const { return {0, -steps[1], -steps[1] - steps[2]}; }
};

class Subcycler {
 public:
  /// So many Runge-Kutta steps go to a step; with 0, as many as its CFL number needs.
  Subcycler(const FlowSpace& space, int substeps) : space_(space), substeps_(substeps) {}

  /// What carrying adds to the old levels' part of the time derivative, for one component or all
  /// that are active. It lasts until the next call.
  Vector change(const Carrier& carrier, const std::array<Vector, 3>& levels) const;

 private:
  void carry(const Carrier& carrier, const Vector& q, double from, double length) const;
  const Vector& velocity_at(const Carrier& carrier, double time) const;

  const FlowSpace& space_;
  int substeps_;
  Vector carried_ = space_.new_vector();
  Vector stage_ = space_.new_vector();
  Vector sum_ = space_.new_vector();
  Vector velocity_ = space_.new_vector();
  mutable double time_of_velocity_ = 0;
};

}  // namespace lockstep::internal
