// A rank's own elements and those that touch them, joined by nothing but their corners. It refuses
// nothing: what it cannot join is on the surface, where every rank will look at it.
#pragma once

#include <lockstep/communicator.hpp>

#include "mesh/scan.hpp"

namespace lockstep::internal {

/// All numbers are those in the whole mesh, and all lists ascend.
class Neighbourhood {
 public:
  /// Collective. It partitions the scanned elements, and takes them from the scan.
  Neighbourhood(const Communicator& ranks, MeshScan& scan);

  const std::vector<std::int32_t>& elements() const { return elements_; }
  const std::vector<std::int32_t>& own() const { return own_; }
  /// The faces of its own elements that may be outer ones.
  const std::vector<ElementFace>& open_faces() const { return open_faces_; }

  /// Its own elements that have a vertex of one of these faces.
  std::vector<std::int32_t> own_touching(std::span<const ElementFace> faces) const;

 private:
  void find_open_faces(int dimension, const std::vector<bool>& is_loose);

  std::vector<std::int32_t> elements_;
  std::vector<std::int32_t> own_;
  std::vector<ElementFace> open_faces_;
  std::vector<bool> is_own_;
  std::vector<std::array<std::int32_t, 8>> vertices_;
};

}  // namespace lockstep::internal
