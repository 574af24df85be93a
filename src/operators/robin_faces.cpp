#include <algorithm>

#include "operators/robin.hpp"

namespace lockstep::internal {
namespace {

std::size_t first_of(const std::vector<ElementFace>& faces, std::int64_t element) {
  const ElementFace lowest{static_cast<std::int32_t>(element), 0};
  return std::lower_bound(faces.begin(), faces.end(), lowest) - faces.begin();
}

}  // namespace

void RobinFaces::add(ElementFace face, std::span<const double> values) {
  if (!(*std::max_element(values.begin(), values.end()) > 0)) return;
  faces.push_back(face);
  transfer.insert(transfer.end(), values.begin(), values.end());
}

bool RobinFaces::touches(std::int64_t element) const {
  return first_of(faces, element) < first_of(faces, element + 1);
}

std::array<double, faces_per_element> RobinFaces::add_entries(const Basis& basis,
                                                              std::int64_t element,
                                                              const ElementGeometry& geometry,
                                                              std::span<double> cube) const {
  std::array<double, faces_per_element> integrals{};
  const int plane = basis.n * basis.n;
  const std::size_t end = first_of(faces, element + 1);
  for (std::size_t next = first_of(faces, element); next < end; ++next) {
    const int face = faces[next].face;
    const std::vector<double> areas = face_areas(basis, geometry, face);
    for (int index = 0; index < plane; ++index) {
      const double entry = transfer[next * plane + index] * areas[index];
      cube[point_on_face(basis.n, face, index)] += entry;
      integrals[face] += entry;
    }
  }
  return integrals;
}

}  // namespace lockstep::internal
