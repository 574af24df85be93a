// The passes that several layers need. `on` is the vectors' space, on the stream to use. A
// `diagonal` is 0 at the nodes whose values are given, and so serves as a mask.
#pragma once

#include <lockstep/node_pass.hpp>

#include "field/short_double.hpp"

namespace lockstep::internal {

using Vector = NodeVector<double>;
using Diagonal = NodeVector<ShortDouble>;

void clear(const NodeSpace& on, const Vector& x);
void copy(const NodeSpace& on, const Vector& to, const Vector& from);

/// y += a x
void add_scaled(const NodeSpace& on, const Vector& y, double a, const Vector& x);

/// Leaves x . y in the first sum.
void dot(const NodeSpace& on, const Reductions& sums, const Vector& x, const Vector& y);

/// r = b - product at the free nodes, and 0 at the others. The product's assembly was deferred.
template <Real T>
void subtract_product(const NodeSpace& on, const NodeVector<T>& r, const NodeVector<T>& b,
                      const NodeVector<T>& product, const Diagonal& diagonal);

/// to = scale from
void narrow(const NodeSpace& on, const NodeVector<float>& to, double scale, const Vector& from);

/// The way back, for a vector whose assembly was deferred.
/// The sums get `to . y` and `to . (diagonal to)`.
void widen_and_dot(const NodeSpace& on, const Reductions& sums, const Vector& to, double scale,
                   const NodeVector<float>& from, const Vector& y, const Diagonal& diagonal);

/// x = length r / diagonal, or with `add` x += that; 0 at the fixed nodes.
void jacobi_step(const NodeSpace& on, const Vector& x, double length, const Vector& r,
                 const Diagonal& diagonal, bool add);

}  // namespace lockstep::internal
