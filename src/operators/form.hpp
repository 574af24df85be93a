// An element operator has three steps, of which a *form* (forms/) supplies the middle one:
//   1. the gradients in r, s and t of some inputs, and the values of others, at each quadrature
//      point;
//   2. `form(site)`, which gives a number or a Triple there;
//   3. for a flux, its transposed derivatives, summed into the output. Other results are the
//      output, after the transposed interpolation if they are at Gauss points.
// Each contraction is a chain of fused multiply-adds in ascending index, starting from +0. For a
// flux, step 3 is a single chain through r, then s, then t; a form that `reacts` adds its term
// after that. Gauss points are reached along t, s and r, and left along r, s and t.
#pragma once

#include <cstdint>

#include "basis/basis.hpp"
#include "field/batch.hpp"
#include "operators/site.hpp"
#include "runtime/dispatch.hpp"
#include "space/layout.hpp"

namespace lockstep::internal {

/// What a form declares. It derives from this, and hides what differs.
template <class GeometryType, class StoredAs = double>
struct Form {
  /// Of the inputs and outputs. Arithmetic is in double precision.
  using Scalar = StoredAs;
  /// Says whether it is `stored`, and whether it comes with its `own_matrices` for r, s and t.
  using Geometry = GeometryType;

  static constexpr int gradients = 0;  ///< Inputs that are differentiated; at most three.
  static constexpr int values = 0;     ///< Other inputs; at most three.
  static constexpr int outputs = 1;    ///< One or three.
  /// If so, it has one output, and returns a vector along r, s and t.
  static constexpr bool gives_flux = false;
  /// A form with one gradient and one output is applied to so many of each, with the same values.
  static constexpr int components = 1;
  static constexpr Quadrature quadrature = Quadrature::lobatto;
  /// At Gauss points: if so, the inputs that it differentiates are its values, one a component.
  static constexpr bool differentiates_values = false;
  /// Whether GPUs get a kernel of its own for so many points a side. All share a slower one.
  static constexpr bool is_tuned_for(int /*side*/) { return true; }

  Geometry geometry;

  /// At Gauss points: what the form is given in place of its values, once for all components.
  template <class Site>
  LOCKSTEP_POINTWISE auto prepare(const Site& site) const {
    return site.value;
  }

  /// Visits the element-local arrays that it reads by itself, so that a kernel can ask early.
  template <class Visit>
  LOCKSTEP_POINTWISE void for_each_coefficient(Visit /*visit*/) const {}
};

/// Such a form also says whether it `reacts()`, and if so how: see HelmholtzForm.
template <class F>
inline constexpr bool is_second_order = F::gradients == 1 && F::gives_flux;

template <class Number>
LOCKSTEP_POINTWISE const Number& output_of(const Number& result, int /*output*/) {
  return result;  // NOLINT(bugprone-return-const-ref-from-parameter): it is used at once.
}
template <class Number>
LOCKSTEP_POINTWISE const Number& output_of(const Triple<Number>& result, int output) {
  return result[output];
}

/// The arrays of steps 1 and 3, in the order of the form's inputs and outputs, or of its
/// components.
template <class Scalar>
struct Operands {
  Triple<const Scalar*> differentiated = {};
  Triple<const Scalar*> values = {};
  Triple<Scalar*> out = {};
  /// With parts, the inputs or the outputs are node vectors; without, element-local arrays.
  const Part* in_parts = nullptr;
  const Part* out_parts = nullptr;
  Triple<Scalar*> copies = {};
  /// Of a second-order form, if given: for each element the sum of input times output, as a chain
  /// along each column and then `fold_plane`.
  Triple<double*> energies = {};
  /// With parts: the nodes that an element owns on average, from which kernels guess what to
  /// prefetch.
  int nodes_per_element = 0;
};

/// The arrays that a form takes to the Gauss points for all its components, each once.
template <class F>
struct GaussInputs {
  static_assert(!F::gives_flux, "at Gauss points, a form is tested with the basis itself");
  static_assert(!F::differentiates_values || F::gradients * F::components == F::values);

  static constexpr int differentiated = F::gradients * F::components;  ///< These come first.
  static constexpr int first_value = F::differentiates_values ? 0 : differentiated;
  static constexpr int count = first_value + F::values;

  template <class Scalar>
  LOCKSTEP_POINTWISE static const Scalar* array(const Operands<Scalar>& operands, int input) {
    return input < first_value ? operands.differentiated[input]
                               : operands.values[input - first_value];
  }
};

struct ElementJob {
  /// Along r, s and t. They differ only for a geometry with its `own_matrices`.
  const Basis* bases[3] = {};
  QuadratureView tables;
  Batch batch;

  int side() const { return bases[0]->n; }
};

template <class F>
struct FormJob : ElementJob {
  F form;
  Operands<typename F::Scalar> operands;
};

/// Of a rule with `m` points a side. Stored geometry has the weights in it, and needs no points.
template <class F>
LOCKSTEP_POINTWISE Column<double> column_at(const QuadratureView& tables, int m, std::int64_t slot,
                                            std::int64_t element, int i, int j) {
  Column<double> column{{slot, element, m * m * m}, i + m * j, 0, 0, 0};
  if constexpr (!F::Geometry::stored) {
    column.r = load<double>(tables.points + i);
    column.s = load<double>(tables.points + j);
    column.weight = load<double>(tables.weights + i) * load<double>(tables.weights + j);
  }
  return column;
}

template <class F, class Tables>
LOCKSTEP_POINTWISE KPlane plane_at(const Tables& tables, int m, int k) {
  if constexpr (F::Geometry::stored) return {m * m * k, 0, 0};
  return {m * m * k, tables.points[k], tables.weights[k]};
}

using detail::fold;

/// Folds each row of an n by n plane, then the rows' sums.
LOCKSTEP_POINTWISE double fold_plane(double* plane, int n) {
  for (int j = 0; j < n; ++j) plane[j] = fold(plane + n * j, n);
  return fold(plane, n);
}

// lockstep_add_form, in CMake, compiles these for a form.
template <class F>
void run_form(const OnReference& on, const FormJob<F>& job);
template <class F>
void run_form(const OnSimd& on, const FormJob<F>& job);
template <class F>
void run_form(const OnEmulator& on, const FormJob<F>& job);
template <class F>
void run_form(const OnCuda& on, const FormJob<F>& job);

template <class F>
void run_on(const Execution& execution, const FormJob<F>& job) {
  if (job.batch.count > 0) dispatch(execution, [&](const auto& on) { run_form(on, job); });
}

}  // namespace lockstep::internal
