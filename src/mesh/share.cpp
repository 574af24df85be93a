#include "mesh/share.hpp"

#include <algorithm>

#include <lockstep/mesh/survey.hpp>

namespace lockstep {

std::int64_t total_element_count(const Mesh& mesh) {
  return mesh.share ? mesh.share->total : mesh.element_count();
}

std::int64_t number_in_whole(const Mesh& mesh, std::int64_t element) {
  return mesh.share ? mesh.share->numbers[element] : element;
}

std::int32_t element_with_number(const Mesh& mesh, std::int64_t number) {
  if (!mesh.share) return static_cast<std::int32_t>(number);
  const std::vector<std::int32_t>& numbers = mesh.share->numbers;
  return static_cast<std::int32_t>(std::ranges::lower_bound(numbers, number) - numbers.begin());
}

std::int64_t shown_number(const Mesh& mesh, std::int64_t element) {
  if (mesh.share) {
    const std::scoped_lock lock(mesh.share->naming);
    mesh.share->named.push_back(mesh.share->numbers[element]);
  }
  return number_in_whole(mesh, element) + 1;
}

Tally tally(const Mesh& mesh, std::span<const std::int32_t> elements) {
  Tally own;
  for (const std::int32_t element : elements) {
    if (mesh.share && !std::ranges::binary_search(mesh.share->own, element)) continue;
    ++own.count;
    own.first = std::min(own.first, number_in_whole(mesh, element));
  }
  if (own.count > 0) own.first_name = element_name(mesh, element_with_number(mesh, own.first));
  return mesh.share ? mesh.share->add_up(own) : own;
}

}  // namespace lockstep
