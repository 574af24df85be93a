// Places at which fields are looked at: the points of some elements, those of some faces, or
// probes.
#pragma once

#include <string_view>
#include <vector>

#include "space/faces.hpp"

namespace lockstep::internal {

/// This rank's part of them.
struct PointSet {
  enum class Kind : std::uint8_t { elements, faces, probes };

  struct Probe {
    std::int64_t number;  ///< Among those of all ranks.
    Point position;
    Point reference;
  };

  static PointSet of_elements(const Space& space);
  static PointSet of_faces(const Space& space, std::vector<ElementFace> patches = {});

  // These are collective, and throw InputError for an unknown name or a point outside the mesh.
  static PointSet in_regions(const Space& space, std::string_view regions);
  /// Those faces, as seen from the elements of these regions.
  static PointSet on_faces(const Space& space, std::string_view labels, std::string_view regions);
  static PointSet at(const Space& space, std::span<const Point> positions, int threads);
  /// The same, but it leaves out those that are outside.
  static PointSet inside(const Space& space, std::span<const Point> positions, int threads);

  std::int64_t size() const { return std::ssize(patches) * per_patch; }
  /// Of the quadrature. Probes have none.
  std::vector<double> weights(int threads) const;
  /// For each of x, y and z in turn, an array of the derivatives of r, one of s and one of t.
  std::vector<double> inverse_metric(int threads) const;

  Space space;
  Kind kind;
  int per_patch;
  /// The element, and for faces which one.
  std::vector<ElementFace> patches;
  std::vector<Probe> probes = {};
};

/// An element's polynomial at r, s and t.
double interpolate_at(const Basis& basis, const Point& reference, const double* cube);

}  // namespace lockstep::internal
