#include "flow/face_nodes.hpp"

#include <algorithm>
#include <utility>

#include "formula/variables.hpp"
#include "mesh/points.hpp"

namespace lockstep::internal {

PointSet faces_of(const Space& space, std::span<const ConditionOnFaces> conditions,
                  FlowCondition::Kind kind) {
  PointSet all = PointSet::of_faces(space);
  for (const auto& [condition, faces] : conditions) {
    if (condition.kind != kind) continue;
    all.patches.insert(all.patches.end(), faces.patches.begin(), faces.patches.end());
  }
  std::sort(all.patches.begin(), all.patches.end());
  return all;
}

Normals normals_of(const PointSet& faces, int threads) {
  Normals normals;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name = axis < faces.space.mesh().dimension ? normal_names[axis] : "0";
    normals[axis] = sample_part(faces, "the normal", Formula(name, normal_names), threads);
  }
  return normals;
}

NodeAreas::NodeAreas(const PointSet& faces, int threads) {
  const std::vector<double> areas = faces.weights(threads);
  Normals normals = normals_of(faces, threads);
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::transform(normals[axis], areas, normals[axis].begin(), std::multiplies());
    along_[axis] = sum_at_nodes(faces, normals[axis], threads);
  }
}

Buffer<double> NodeAreas::areas_at(const Execution& on,
                                   const std::vector<std::int32_t>& nodes) const {
  std::vector<double> values;
  for (const std::int32_t node : nodes) std::ranges::copy(at(node), std::back_inserter(values));
  return Buffer<double>::copy_of(on, values);
}

Buffer<double> NodeAreas::normals_at(const Execution& on,
                                     const std::vector<std::int32_t>& nodes) const {
  std::vector<double> values;
  for (const std::int32_t node : nodes) {
    std::ranges::copy(unit(at(node)), std::back_inserter(values));
  }
  return Buffer<double>::copy_of(on, values);
}

std::vector<std::int32_t> take_nodes(const PointSet& faces, const Buffer<bool>& taken,
                                     int threads) {
  const Buffer<double> votes = sum_at_nodes(faces, std::vector(faces.size(), 1.0), threads);
  std::vector<std::int32_t> nodes;
  for (std::int32_t node = 0; node < votes.size(); ++node) {
    if (votes[node] > 0 && !std::exchange(taken[node], true)) nodes.push_back(node);
  }
  return nodes;
}

}  // namespace lockstep::internal
