// The continuous piecewise polynomials of one order on a mesh.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <lockstep/mesh.hpp>

namespace lockstep {

inline constexpr int max_order = 15;

/// A mesh with its Gauss-Lobatto points numbered. Immutable; copies share their data.
///
/// A *node vector* holds each distinct point once, in an order of the library's choosing. An
/// *element-local array* holds point (i, j, k) of element e at i + n (j + n (k + n e)), where
/// n = order + 1 and i runs along r.
class Space {
 public:
  /// Throws InputError for an order outside 1 to 15 and for an element whose Jacobian is not
  /// positive. `threads` = 0 uses the cores that this process may use.
  Space(Mesh mesh, int order, int threads = 0);

  const Mesh& mesh() const;
  const Topology& topology() const;
  int order() const;
  std::int64_t element_count() const;
  std::int64_t points_per_element() const;
  /// Distinct points, those on the boundary included.
  std::int64_t node_count() const;
  /// The Gauss-Lobatto points and weights on [-1, 1].
  std::span<const double> reference_points() const;
  std::span<const double> reference_weights() const;
  double volume() const;

  /// Copies one element's values out of a node vector in host memory.
  void gather(std::span<const double> nodes, std::int64_t element, std::span<double> values) const;

  struct Data;
  /// For the library's own layers.
  const Data& data() const { return *data_; }

 private:
  std::shared_ptr<const Data> data_;
};

}  // namespace lockstep
