// The element operators of a flow code, on element-local arrays (see Space).
//
// Arrays are in the backend's memory: the GPU's for cuda, else the host's. On the GPU a call only
// enqueues work on the execution's stream. No output may overlap another array of the call; that,
// or a wrong size, throws InputError. Results have the same bits on every backend.
//
// Below, D_a differentiates along reference axis a, W is the quadrature weight, J the Jacobian
// determinant, and d_a is J times the derivative of a along one physical axis. Sums are over a, b.
//
// The build binds the operators of Operators and RawOperators to C, Fortran and Python from their
// declarations here (src/bindings/Operators.cmake). So their parameters' names are public, and the
// first line of each one's comment is its help.
#pragma once

#include <array>
#include <concepts>
#include <memory>
#include <optional>
#include <span>

#include <lockstep/execution.hpp>
#include <lockstep/node_space.hpp>
#include <lockstep/space.hpp>

namespace lockstep {

using Field = std::span<double>;
using ConstField = std::span<const double>;
/// The x, y and z components.
using VectorField = std::array<Field, 3>;
using ConstVectorField = std::array<ConstField, 3>;

enum class Axis { x, y, z };

/// One number for all points, or an element-local array.
struct PointwiseCoefficient {
  PointwiseCoefficient(double everywhere) : constant(everywhere) {}
  template <std::convertible_to<ConstField> Array>
  PointwiseCoefficient(const Array& at_each_point) : values(at_each_point) {}

  double constant = 0;
  std::optional<ConstField> values;
};

/// The operators on a Space. They recompute the geometry of elements that are not curved.
/// Copies are cheap, and several threads may use one object.
class Operators {
 public:
  /// Puts the geometry into the backend's memory, and waits for that.
  explicit Operators(const Space& space, const Execution& execution = {});
  /// The same, but it shares the geometry of everything else on those nodes.
  explicit Operators(const NodeSpace& nodes);

  /// The same operators on another stream.
  Operators on(Stream stream) const;
  const Execution& execution() const { return execution_; }

  /// The integrals of x against each basis function's derivative along the x, y or z axis.
  /// That is the sum of D_a^T (W d_a x).
  void cdtp(Field out, ConstField x, Axis axis) const;
  /// The sum of cdtp over a vector's three components, in one pass.
  void weak_divergence(Field out, const ConstVectorField& vector) const;
  /// The three components of the gradient, times the mass. cdtp is its transpose.
  /// Each is W times the sum of d_a D_a u.
  void weak_gradient(const VectorField& out, ConstField u) const;
  /// The derivative of u along the x, y or z axis.
  void derivative(Field out, ConstField u, Axis axis) const;
  /// The derivatives along x, y and z, in one pass.
  void gradient(const VectorField& out, ConstField u) const;
  /// The three components of the curl.
  void curl(const VectorField& out, const ConstVectorField& vector) const;

  /// velocity . grad u, with no mass matrix.
  void convect(Field out, ConstField u, const ConstVectorField& velocity) const;
  /// The integrals of velocity . grad q against each basis function, without aliasing.
  /// It takes 3/2 as many Gauss points a side. The first call puts the geometry of curved elements
  /// at those points, and waits for that.
  void advect(Field out, ConstField q, const ConstVectorField& velocity) const;

  /// The sum of D_a^T (h1 G_ab D_b u), plus h2 W J u, where G_ab = W (d_a . d_b) / J.
  void helmholtz(Field out, ConstField u, const PointwiseCoefficient& h1,
                 const PointwiseCoefficient& h2) const;
  /// The same bits for each of three components, in one pass.
  void helmholtz(const VectorField& out, const ConstVectorField& u, const PointwiseCoefficient& h1,
                 const PointwiseCoefficient& h2) const;

 private:
  friend class NodeOperators;
  struct Geometry;

  Execution execution_;
  std::shared_ptr<const Geometry> geometry_;
};

/// The same operators on node vectors, which have one component or, where a vector is meant, three.
/// Weak results are assembled. The others may jump between elements, and so are element-local.
/// Calls are collective, and coefficients are element-local as before.
class NodeOperators {
 public:
  using Vector = NodeVector<double>;

  explicit NodeOperators(const NodeSpace& nodes) : nodes_(nodes), local_(nodes) {}

  NodeOperators on(Stream stream) const;

  void weak_divergence(const Vector& out, const Vector& vector,
                       Assembly assembly = Assembly::now) const;
  void weak_gradient(const Vector& out, const Vector& u, Assembly assembly = Assembly::now) const;
  void advect(const Vector& out, const Vector& q, const Vector& velocity,
              Assembly assembly = Assembly::now) const;
  /// `advect` of the first `out.components()` (2 or 3) components of the velocity by itself.
  void self_advect(const Vector& out, const Vector& velocity,
                   Assembly assembly = Assembly::now) const;
  /// On one component or three.
  void helmholtz(const Vector& out, const Vector& u, const PointwiseCoefficient& h1,
                 const PointwiseCoefficient& h2, Assembly assembly = Assembly::now) const;

  void gradient(const VectorField& out, const Vector& u) const;
  void curl(const VectorField& out, const Vector& vector) const;

 private:
  NodeSpace nodes_;
  Operators local_;
};

/// d_r, d_s and d_t for one physical axis: Neko's drdx, dsdx and dtdx for x.
using Cofactors = std::array<ConstField, 3>;
/// The same for x, y and z.
using AllCofactors = std::array<Cofactors, 3>;

/// G, with the weights in it.
struct MetricFactors {
  /// Six element-local arrays: Neko's G11, G22, G33, G12, G13 and G23.
  static MetricFactors separate(ConstField rr, ConstField ss, ConstField tt, ConstField rs,
                                ConstField rt, ConstField st) {
    return {{rr, ss, tt, rs, rt, st}, {}};
  }

  /// Six values for each point. `positions` says where rr, ss, tt, rs, rt and st are among them;
  /// the default suits the order rr, rs, rt, ss, st, tt.
  static MetricFactors interleaved(ConstField factors,
                                   const std::array<int, 6>& positions = {0, 3, 5, 1, 2, 4}) {
    return {{factors}, positions};
  }

  std::array<ConstField, 6> arrays;
  std::optional<std::array<int, 6>> positions;
};

/// A caller's own reference element. These arrays are copied; for cuda they may be in host or
/// device memory.
struct ReferenceElement {
  int order = 0;
  /// For r, s and t, the slope of polynomial l at point i, at i + n l: Neko's dx, dy and dz.
  std::array<ConstField, 3> derivatives;
  /// True if they are given at l + n i instead: Neko's dxt, dyt and dzt.
  bool transposed = false;
  /// W at the n^3 points: Neko's w3.
  ConstField weights;
};

/// The operators of `Operators` with the caller's own geometry, for any number of elements: the
/// size of the output says how many.
class RawOperators {
 public:
  explicit RawOperators(const ReferenceElement& element, const Execution& execution = {});

  RawOperators on(Stream stream) const;
  const Execution& execution() const { return execution_; }

  /// As on a space, with the three cofactors of one axis, such as drdx, dsdx and dtdx.
  void cdtp(Field out, ConstField x, const Cofactors& cofactors) const;
  /// As on a space, with three cofactors for each of x, y and z.
  void weak_divergence(Field out, const ConstVectorField& vector,
                       const AllCofactors& cofactors) const;
  /// As on a space, with three cofactors for each of x, y and z.
  void weak_gradient(const VectorField& out, ConstField u, const AllCofactors& cofactors) const;
  /// As on a space, with the three cofactors of one axis.
  void derivative(Field out, ConstField u, const Cofactors& cofactors,
                  ConstField inverse_jacobian) const;
  /// As on a space, with three cofactors for each of x, y and z.
  void convect(Field out, ConstField u, const ConstVectorField& velocity,
               const AllCofactors& cofactors, ConstField inverse_jacobian) const;
  /// With no h2 term.
  void helmholtz(Field out, ConstField u, const MetricFactors& factors,
                 const PointwiseCoefficient& h1) const;
  /// `mass` is W J: Neko's B.
  void helmholtz(Field out, ConstField u, const MetricFactors& factors,
                 const PointwiseCoefficient& h1, const PointwiseCoefficient& h2,
                 ConstField mass) const;

  struct Tables;
  /// For the library's own layers.
  const Tables& tables() const { return *tables_; }

 private:
  Execution execution_;
  std::shared_ptr<const Tables> tables_;
};

}  // namespace lockstep
