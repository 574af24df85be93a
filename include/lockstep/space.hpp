// The continuous piecewise polynomials of one order on a mesh.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lockstep/basis.hpp>
#include <lockstep/gather_scatter.hpp>
#include <lockstep/mesh.hpp>

namespace lockstep {

/// One rank's elements as a flow code has them. The arrays are element-local and in host memory.
struct OwnElements {
  int order = 0;
  /// Distinct over all ranks. Copies of a point are summed in ascending order of these.
  std::span<const std::int64_t> numbers;
  /// Equal where points are one, periodic images included. Those inside an element are not read.
  std::span<const std::int64_t> point_ids;
  std::span<const double> x;
  std::span<const double> y;
  std::span<const double> z;
};

/// The points of some faces on this rank, n^2 for each face, in the order of their element's.
struct FacePoints {
  std::vector<BoundaryFace> faces;
  std::vector<std::int64_t> indices;           ///< In an element-local array.
  std::array<std::vector<double>, 3> normals;  ///< Of length 1, and out of the element.
  std::vector<double> areas;                   ///< Their dot product with f is the integral of f.
};

/// Where a point lies.
struct Location {
  std::int64_t element = -1;  ///< Of this rank, or -1 if another has the point.
  Point reference{};          ///< Its r, s and t there.
};

/// A mesh with its Gauss-Lobatto points numbered. Immutable; copies share their data.
///
/// A *node vector* holds each distinct point once, in an order of the library's choosing. An
/// *element-local array* holds point (i, j, k) of element e at i + n (j + n (k + n e)), where
/// n = order + 1 and i runs along r.
///
/// On several ranks, elements and nodes are those of this rank unless a name says `total`, and a
/// node is on every rank that touches it.
class Space {
 public:
  /// Throws InputError for an order outside 1 to 15 and for an element whose Jacobian is not
  /// positive. `threads` = 0 uses the cores that this process may use.
  Space(Mesh mesh, int order, int threads = 0);

  /// Collective. Every rank gives the whole mesh, and keeps its own elements in the mesh's order.
  /// `partition` names each element's rank, and is read on rank 0; if it is empty, METIS chooses.
  Space(Mesh mesh, int order, const Communicator& ranks, std::span<const int> partition = {},
        int threads = 0);

  /// Collective. Keeps the caller's partition and order, and no pointer to the arrays. The outer
  /// faces have no label but `all`.
  explicit Space(const OwnElements& elements, const Communicator& ranks = {}, int threads = 0);

  const Communicator& ranks() const;
  /// On several ranks, or from OwnElements, it has only the geometry of this rank's elements.
  const Mesh& mesh() const;
  /// Of the whole mesh. Throws InputError unless the space was given one.
  const Topology& topology() const;
  int order() const;
  std::int64_t element_count() const;
  std::int64_t total_element_count() const;
  /// The element's place in the mesh, from 0, or the number that the caller gave it.
  std::int64_t element_number(std::int64_t element) const;
  std::int64_t points_per_element() const;
  /// Distinct points, those on the boundary included.
  std::int64_t node_count() const;
  std::int64_t total_node_count() const;
  /// False for a space from OwnElements.
  bool has_labels() const;
  /// What `count_labels` gives for the whole mesh.
  std::vector<std::pair<std::string, std::int64_t>> label_counts() const;
  /// Each region's name, and its elements on all ranks.
  std::vector<std::pair<std::string, std::int64_t>> region_counts() const;
  /// What `select_faces` gives for the whole mesh. Throws InputError for a space from OwnElements.
  std::vector<BoundaryFace> labelled_faces(std::string_view labels) const;
  /// The Gauss-Lobatto points and weights on [-1, 1].
  std::span<const double> reference_points() const;
  std::span<const double> reference_weights() const;
  /// Of all ranks' elements.
  double volume() const;

  // Element-local arrays in host memory.

  /// Along x, y and z.
  std::array<std::vector<double>, 3> coordinates() const;
  /// The quadrature weight times the Jacobian, so that its dot product with f is the integral of f.
  std::vector<double> mass() const;
  /// Collective. Equal where points are one, from 0 to `total_node_count()`, for any partition.
  std::vector<std::int64_t> point_ids() const;
  /// Collective. For a Solver: 0 on the faces that a comma list of labels names, and 1 elsewhere.
  std::vector<double> mask(std::string_view labels = "all") const;

  /// Collective. For element-local arrays; it adds copies in the order in which a solve does.
  GatherScatter gather_scatter(const Execution& execution = {}) const;

  /// Of the faces that a comma list of labels names.
  FacePoints face_points(std::string_view labels = "all") const;

  /// Collective, with the same points on all ranks. A point that several elements have goes to the
  /// one with the lowest number. Throws InputError, with the distance, for a point outside the
  /// mesh.
  std::vector<Location> locate(std::span<const Point> points, int threads = 0) const;

  /// Copies one element's values out of a node vector in host memory.
  void gather(std::span<const double> nodes, std::int64_t element, std::span<double> values) const;

  struct Data;
  /// For the library's own layers.
  explicit Space(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  const Data& data() const { return *data_; }

 private:
  std::shared_ptr<const Data> data_;
};

/// Collective. The space on the mesh that `load_periodic_mesh` would give, but no rank holds all of
/// a .re2, .nmsh or built-in mesh. Show the user `mesh().notes`.
Space load_space(const std::string& name, int order, const Communicator& ranks,
                 const std::vector<std::string>& links = {}, int threads = 0);

namespace detail {

/// Collective. `make` loads a rank's share of the mesh, and may map it and add regions and links.
/// None for one process, a format that is read whole, and unless all ranks name one mesh.
std::optional<Space> space_from_shares(const std::string& name, int order,
                                       const Communicator& ranks, int threads,
                                       const std::function<Mesh(const LoadShare&)>& make);

}  // namespace detail
}  // namespace lockstep
