#include "io/checkpoint/mesh_identity.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>
#include <xxhash.h>

#include "comm/failure.hpp"
#include "space/space_data.hpp"

namespace lockstep::checkpoint {

using namespace internal;

namespace {

/// The inner one is off centre, to see an edge that is bent like an S.
constexpr std::array<double, 3> shape_nodes{-1, 0.21875, 1};
constexpr int points_per_shape = values_per_shape / 3;

/// Covers, for every part of every element, which part is its first copy.
std::uint64_t checksum_of_links(const Connectivity& connectivity, const ElementPlaces& elements) {
  const std::vector<std::int64_t> firsts = names_of_rows(connectivity, elements.places);
  std::uint64_t sum = 0;
  for (std::int64_t element = 0; element < connectivity.elements(); ++element) {
    std::array<std::int64_t, parts_per_element> links{};
    for (int part = 0; part < parts_per_element; ++part) {
      links[part] = firsts[connectivity.copy(element, part).first];
    }
    sum += XXH3_64bits_withSeed(links.data(), sizeof links, elements.places[element]);
  }
  return sum_over_ranks(connectivity.ranks, sum);
}

/// A map leaves the polynomial through the points of the space's order, which at order 1 is
/// straight.
bool is_sampled(const Space& space) {
  const bool here = std::ranges::any_of(space.mesh().nodal, [&](const NodalGeometry& nodal) {
    return !nodal.elements.empty() && std::ssize(nodal.nodes) == space.order() + 1;
  });
  return holds_anywhere(space.ranks(), here) || space.order() == 1;
}

/// Corners may differ by rounding, and the other points by `slack` times the element's size too.
bool are_alike(std::span<const double> own, std::span<const double> stored, double slack) {
  double size = 0;
  double reach = 0;
  for (std::size_t first = 0; first < own.size(); first += points_per_shape) {
    const auto [low, high] = std::ranges::minmax(own.subspan(first, points_per_shape));
    size = std::max(size, high - low);
    reach = std::max({reach, -low, high});
  }
  for (int index = 0; index < values_per_shape; ++index) {
    const bool is_corner = index % 3 != 1 && index / 3 % 3 != 1 && index / 9 % 3 != 1;
    const double allowed = 1e-13 * reach + (1e-11 + (is_corner ? 0 : slack)) * size;
    if (!(std::abs(own[index] - stored[index]) <= allowed)) return false;
  }
  return true;
}

/// How far two orders' polynomials for one map may be apart.
double slack_between(const Header& one, const Header& other) {
  if (one.order == other.order || one.is_sampled + other.is_sampled == 0) return 0;
  return std::ldexp(2.0, -static_cast<int>(std::min(one.order, other.order)));
}

}  // namespace

MeshIdentity::MeshIdentity(const Space& of, const ElementPlaces& elements, int threads)
    : space(of),
      header{.order = of.order(),
             .dimension = of.mesh().dimension,
             .elements = elements.total,
             .nodes = of.total_node_count(),
             .is_sampled = is_sampled(of) ? 1 : 0,
             .links_checksum = checksum_of_links(of.data().connectivity, elements)},
      shapes(of.element_count() * values_per_shape),
      records(elements, std::vector<std::int64_t>(of.element_count(), values_per_shape)) {
  for_each_range(threads, of.element_count(), [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t element = begin; element < end; ++element) {
      const auto along = [&](int axis) {
        return std::span(shapes).subspan((3 * element + axis) * points_per_shape, points_per_shape);
      };
      element_points(of.mesh(), element, shape_nodes, along(0), along(1), along(2));
    }
  });
}

void MeshIdentity::check(const InputFile& file, const Header& stored) const {
  together(space.ranks(), [&] {
    if (stored.elements == header.elements && stored.dimension == header.dimension) return;
    file.refuse_other_mesh(fmt::format("it has {} elements in {}-D, and this one {} in {}-D",
                                       stored.elements, stored.dimension, header.elements,
                                       header.dimension));
  });
  std::vector<double> stored_shapes(shapes.size());
  records.read(file, Offsets(stored).shapes, stored.shapes_checksum, "its mesh", stored_shapes);
  together(space.ranks(), [&] {
    const double slack = slack_between(header, stored);
    for (std::int64_t element = 0; element < space.element_count(); ++element) {
      const auto shape_in = [&](std::span<const double> all) {
        return all.subspan(element * values_per_shape, values_per_shape);
      };
      if (are_alike(shape_in(shapes), shape_in(stored_shapes), slack)) continue;
      file.refuse_other_mesh(fmt::format(
          "{} has another place or shape; give the same mesh and map as when it was written",
          space.data().domain->element_name(element)));
    }
  });
  together(space.ranks(), [&] {
    if (stored.links_checksum == header.links_checksum) return;
    file.refuse_other_mesh(
        "its elements are joined in another way; give the same periodic faces as when it was "
        "written");
  });
}

}  // namespace lockstep::checkpoint
