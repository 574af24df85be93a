// One rank's part of a mesh, whatever the order: its elements' geometry, and how they are joined.
#pragma once

#include <memory>
#include <string_view>

#include <lockstep/space.hpp>

#include "space/connectivity.hpp"

namespace lockstep {
class FaceLabels;
}

namespace lockstep::internal {

struct Domain {
  Mesh mesh;
  Connectivity connectivity;
  std::int64_t total_elements = 0;
  std::int64_t total_boundary_faces = 0;
  std::unique_ptr<const Topology> topology;  ///< Only if every rank was given the whole mesh.
  /// Of the whole mesh. A caller's own elements have none.
  std::shared_ptr<const FaceLabels> labels;
  bool is_numbered_in_order = false;                                ///< From 0, without gaps.
  std::vector<std::pair<std::string, std::int64_t>> region_counts;  ///< Of the whole mesh.
  /// For messages, a periodic face whose partner is not just a shifted copy, if there is one.
  std::string turned_link;

  /// For messages: "element 5", with the file's tag if it has one.
  std::string element_name(std::int64_t element) const;
  /// The number by which a message names an element.
  std::int64_t shown(std::int64_t global_number) const { return global_number + (labels ? 1 : 0); }

  /// Throws InputError for a caller's own elements.
  void check_is_from_mesh() const;

  /// This rank's among faces of the whole mesh, with elements counted on this rank.
  std::vector<BoundaryFace> own_faces(std::span<const BoundaryFace> faces) const;
  /// This rank's faces among those that `select_faces` gives.
  std::vector<BoundaryFace> select_faces(std::string_view list) const;
  std::vector<std::pair<std::string, std::int64_t>> label_counts() const;

  /// Collective. How many elements of all ranks have a lower number, for each of this rank's.
  std::vector<std::int64_t> places_in_order() const;
};

// These are collective, and take what the constructors of Space take, or a share.
Domain domain_of(Mesh mesh, const Communicator& ranks, std::span<const int> partition);
Domain domain_of(Mesh share, const Topology& topology, const Communicator& ranks);
Domain domain_of(const OwnElements& elements, const Communicator& ranks);

/// Collective. Some of each rank's elements, ascending, of a domain that was made from a mesh. They
/// keep their numbers.
Domain part_of(const Domain& whole, std::span<const std::int32_t> elements);

}  // namespace lockstep::internal
