// Node vectors at a set of points, on the backend.
#pragma once

#include <span>

#include <lockstep/node_space.hpp>

#include "runtime/buffer.hpp"
#include "space/point_set.hpp"

namespace lockstep::internal {

class PointValues {
 public:
  PointValues(NodeSpace nodes, const PointSet& points, bool with_derivatives);

  /// Enqueues the values of one component, or with an `axis` of 0 to 2 each element's derivative
  /// along x, y or z.
  void sample(std::span<double> out, const NodeVector<double>& u, int axis = -1) const;

 private:
  /// Without a `metric`, the values.
  void sample_probes_on_cpu(std::span<double> out, const double* u, const double* metric) const;

  NodeSpace nodes_;
  PointSet::Kind kind_;
  int per_patch_;
  Buffer<ElementFace> patches_;
  /// The derivative matrix; or for each probe and axis, the basis's values and then its slopes.
  Buffer<double> table_;
  Buffer<double> inverse_metric_;
};

}  // namespace lockstep::internal
