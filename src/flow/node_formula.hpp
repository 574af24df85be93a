// A flow's formula at nodes. All calls are collective.
#pragma once

#include "flow/points_to_nodes.hpp"
#include "flow/variables.hpp"
#include "formula/sampling.hpp"
#include "monitors/point_formula.hpp"

namespace lockstep::internal {

/// u, v, w, p and the scalars, on one space.
using Fields = std::vector<Vector>;

/// At t = 0, in host memory. Throws InputError for a value that is not allowed.
std::vector<double> sample_at_start(const NamedFormula& named, const PointSet& points,
                                    Allowed allowed, int threads);

/// It is evaluated at each copy of a node and only then weighed, because its parts may jump there,
/// as x does across a periodic face.
class NodeFormula {
 public:
  /// At the listed nodes, or else at all.
  NodeFormula(const FlowSpace& space, const Vocabulary& vocabulary, const NamedFormula& named,
              const PointSet& points, Weighing weighing = Weighing::mean,
              const std::vector<std::int32_t>* listed = nullptr);

  bool varies_in_time() const { return varies_in_time_; }
  bool uses_fields() const { return uses_fields_; }

  /// In the backend's memory, until the next call. It overwrites the space's scratch.
  const Buffer<double>& at(double time, const Fields& fields = {});
  /// The same, if it is for all nodes.
  Vector vector_at(double time, const Fields& fields = {});
  /// Throws InputError if the last values are not all finite.
  void check() const;

 private:
  const FlowSpace& space_;
  std::string name_;
  bool varies_in_time_;
  bool uses_fields_;
  // A formula that cannot change keeps only its values.
  std::optional<PointFormula> formula_;
  std::optional<PointsToNodes> to_nodes_;
  Buffer<double> values_;
  std::optional<double> time_;  ///< Of the values.
};

}  // namespace lockstep::internal
