// The passes of a time step. A `weak` vector's assembly was deferred, and it may have more
// components than the pass.
#pragma once

#include <algorithm>
#include <optional>

#include "field/vector_algebra.hpp"
#include "flow/time_scheme.hpp"

namespace lockstep::internal {

/// From the latest level to the oldest.
struct Levels {
  std::array<Vector, 3> values;
  std::array<Vector, 2> explicit_terms;  ///< Those of the two older values.

  /// Of zeros. The terms have no more components than the space has dimensions.
  Levels(const NodeSpace& nodes, int components, int of_terms)
      : values{Vector(nodes, components), Vector(nodes, components), Vector(nodes, components)},
        explicit_terms{Vector(nodes, of_terms), Vector(nodes, of_terms)} {}

  /// After a step, whose results have taken the place of the oldest.
  void rotate() {
    std::rotate(values.begin(), values.end() - 1, values.end());
    std::swap(explicit_terms[0], explicit_terms[1]);
  }
  /// Keeps the latest value alone.
  void forget() const;
};

/// With N = -weak_advection / mass, or else 0, sets `known` to the extrapolated N less the old
/// levels' part of the time derivative, and `recent` to the short extrapolation of the velocity.
/// The oldest levels become N, and the extrapolated velocity.
void extrapolate(const TimeScheme& scheme, const Levels& levels,
                 const std::optional<Vector>& weak_advection, const Vector& mass,
                 const Vector& known, const Vector& recent);

/// The same for a scalar, whose `terms` are integrals against the basis, as is `rhs`.
void extrapolate_scalar(const TimeScheme& scheme, const Levels& levels, const Vector& terms,
                        const Vector& mass, const Vector& rhs);
/// terms += values, and known += weight values
void add_explicit(const Vector& terms, double weight, const Vector& known, const Vector& values);
/// weak = capacity (mass damping - weak), where damping may be absent.
void weigh_advection(const Vector& weak, const Vector& capacity, const Vector& mass,
                     const std::optional<Vector>& damping);

/// out = base + factor weak / mass
void add_over_mass(const Vector& out, const std::optional<Vector>& base, double factor,
                   const Vector& weak, const Vector& mass);
/// The largest second derivative in time, from three levels that are so far apart.
double largest_bend(const Reductions& largest, const Levels& levels,
                    const std::array<double, 2>& steps);
/// The largest x / y.
double largest_quotient(const Reductions& largest, const Vector& x, const Vector& y);
/// Sets `change` to 0 at fixed nodes, and adds it to x.
void add_where_free(const Vector& x, const Vector& change, const Diagonal& diagonal);
/// With r = rhs - weak at the free nodes, adds r / diagonal to u, and returns the largest |r /
/// mass|.
double relax(const Reductions& largest, const Vector& u, const Vector& rhs, const Vector& weak,
             const Diagonal& diagonal, const Vector& mass);
/// f = mass f - weak
void weigh_and_subtract(const Vector& f, const Vector& mass, const Vector& weak);
/// The largest |z diagonal / mass|.
double largest_residual(const Reductions& largest, const Vector& z, const Diagonal& diagonal,
                        const Vector& mass);
/// out = factor x + offset
void rescale(const Vector& out, double factor, const Vector& x, double offset);
inline void add_constant(const Vector& x, double value) { rescale(x, 1, x, value); }
/// out = x y
void multiply(const Vector& out, const Vector& x, const Vector& y);
/// mean += part (x y - mean), or with no y, part (x - mean).
void move_mean(const Vector& mean, double part, const Vector& x, const std::optional<Vector>& y);
/// out = factor x, for any arrays in the backend's memory.
void scale_array(const Execution& on, std::span<double> out, double factor, const double* x);
/// y += x, likewise.
void add_arrays(const Execution& on, std::span<double> y, const double* x);

}  // namespace lockstep::internal
