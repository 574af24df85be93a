// A scalar that the flow carries: explicit advection, and implicit diffusion in fluid and solids
// together. All calls are collective.
#pragma once

#include "flow/diffusion_solver.hpp"
#include "flow/filter.hpp"
#include "flow/fingerprint.hpp"
#include "flow/scalar_data.hpp"
#include "flow/subcycler.hpp"

namespace lockstep::internal {

/// What a step gives all scalars. The fields are those before it.
struct ScalarStep {
  const Carrier& carrier;
  double from;
  double to;
  double tolerance;
  const Fields& fields;  ///< On the whole mesh; empty if no source uses them.
  const Filter* filter;
  const Subcycler* subcycler;
};

class CarriedScalar {
 public:
  CarriedScalar(const FlowDomain& domain, const Vocabulary& vocabulary, const FlowScalar& given,
                const std::vector<ConditionOnFaces>& conditions);

  const std::string& name() const { return name_; }
  ScalarData& data() { return data_; }
  const ScalarData& data() const { return data_; }
  Levels& levels() { return levels_; }
  const Vector& values() const { return levels_.values[0]; }
  /// It lasts until the next call.
  Vector values_in_fluid() { return domain_.in_fluid(values(), in_fluid_[0]); }

  /// Makes the values meet the conditions, and the only level.
  void start(double time);
  /// Leaves the result in the oldest level, so that others can still read the latest.
  SolveResult step(const ScalarStep& step);

  /// Takes the fingerprint of the latest level, by which the next step's tolerance goes.
  void look(const NodeVector<std::uint32_t>& keys);
  const ScalarFingerprint& fingerprint() const { return fingerprint_; }

 private:
  Vector weighed(const std::optional<Vector>& per_unit);

  const FlowDomain& domain_;
  const FlowSpace& space_ = domain_.whole();
  std::string name_;
  ScalarData data_;
  DiffusionSolver solver_{space_, data_.host(), data_.mass()};
  Levels levels_{space_.nodes(), 1, 1};
  Vector advection_{domain_.fluid().nodes()};
  Vector rhs_{space_.nodes()};
  std::array<std::optional<Vector>, 3> in_fluid_;
  std::optional<Vector> in_whole_;
  Reductions totals_{space_.nodes(), ScalarFingerprint::sums, ScalarFingerprint::maxima};
  ScalarFingerprint fingerprint_{};
};

}  // namespace lockstep::internal
