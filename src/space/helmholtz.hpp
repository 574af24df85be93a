// The operator -div(a grad u) + c u in weak form, on any backend.
#pragma once

#include "space/shape_batches.hpp"

namespace lockstep::internal {

/// Holds the geometry, and applies the operator element by element.
class ElementHelmholtz {
 public:
  explicit ElementHelmholtz(ShapeBatches batches);

  /// Curved elements have their masses only after this.
  void prepare_for_reaction();

  void apply(const Execution& execution, const Operands& operands, Coefficient diffusivity,
             Coefficient reaction) const;

 private:
  ShapeBatches batches_;
  Buffer<double> affine_factors_;
  Buffer<double> trilinear_maps_;
  Buffer<double> curved_factors_;
  Buffer<double> curved_masses_;
};

/// A coefficient that owns its element-local values, if it has any.
struct CoefficientField {
  double constant = 0;
  Buffer<double> values;

  Coefficient view() const { return {constant, values.data()}; }
  CoefficientField on(const Execution& execution) const { return {constant, values.on(execution)}; }
  double at(std::int64_t index) const { return values.size() == 0 ? constant : values[index]; }
};

/// The operator on node vectors in the backend's memory. All calls are collective. On one rank or
/// over NVSHMEM, none waits for the device.
class AssembledHelmholtz {
 public:
  /// `execution` must be resolved.
  AssembledHelmholtz(const Space& space, const Execution& execution,
                     const CoefficientField& diffusivity, const CoefficientField& reaction,
                     GeometryUse use = GeometryUse::recomputed);

  /// Copies share their arrays, but each has its own coefficients.
  void set_coefficients(const CoefficientField& diffusivity, const CoefficientField& reaction);

  void apply(const double* in, double* out) const;

  /// Leaves out the second half of assembly, for a caller that fuses it into its next pass over
  /// `out` and `copies()`. `energies`, if given, receives each element's share of in . A in.
  void apply_unassembled(const Execution& execution, const double* in, double* out,
                         double* energies) const;

  const Execution& execution() const { return execution_; }
  LayoutView layout() const { return numbering_.view(); }
  Buffer<double> copies() const { return copies_; }
  const Communicator& ranks() const { return ranks_; }
  const Halo& halo() const { return halo_; }

 private:
  Communicator ranks_;
  Execution execution_;
  Numbering numbering_;
  CoefficientField diffusivity_;
  CoefficientField reaction_;
  ElementHelmholtz rim_;
  ElementHelmholtz inside_;
  Buffer<double> copies_;
  Halo halo_;
};

/// The diagonal of one element's matrix. The coefficients are in host memory.
class ElementDiagonal {
 public:
  ElementDiagonal(const Basis& basis, CoefficientField diffusivity, CoefficientField reaction);

  /// The values last until the next call.
  const double* compute(std::int64_t element, const ElementGeometry& geometry);

  /// The sums over the last element's points of a G_aa, and of c W J.
  double stiffness_integral(int axis) const;
  double mass_integral() const { return mass_integral_; }

 private:
  const Basis* basis_;
  CoefficientField diffusivity_;
  CoefficientField reaction_;
  std::vector<double> squares_;
  std::array<std::vector<double>, 3> principal_;
  std::vector<double> diagonal_;
  double mass_integral_ = 0;
};

}  // namespace lockstep::internal
