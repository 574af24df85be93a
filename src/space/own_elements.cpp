// A Domain from a flow code's own arrays.
#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>
#include <xxhash.h>

#include <lockstep/error.hpp>
#include <lockstep/mesh/nodal.hpp>

#include "comm/failure.hpp"
#include "space/domain.hpp"
#include "space/layout.hpp"

namespace lockstep::internal {
namespace {

std::uint64_t checksum_of(std::span<const std::int64_t> ids) {
  return XXH3_64bits(ids.data(), ids.size_bytes());
}

void check_arrays(const OwnElements& own) {
  const std::size_t n = own.order + 1;
  const std::size_t points = own.numbers.size() * n * n * n;
  if (std::ssize(own.numbers) > max_element_count) {
    throw InputError(
        fmt::format("a rank can have {} elements, not {}", max_element_count, own.numbers.size()));
  }
  const auto check_size = [&](const char* name, std::size_t size) {
    if (size == points) return;
    throw InputError(fmt::format("{} has {} values, but {} elements of order {} have {} points",
                                 name, size, own.numbers.size(), own.order, points));
  };
  check_size("point_ids", own.point_ids.size());
  for (const auto& [name, values] : {std::pair("x", own.x), {"y", own.y}, {"z", own.z}}) {
    check_size(name, values.size());
    const auto bad = std::ranges::find_if_not(values, [](double at) { return std::isfinite(at); });
    if (bad == values.end()) continue;
    throw InputError(fmt::format("element {} has a coordinate {} = {}",
                                 own.numbers[(bad - values.begin()) / (n * n * n)], name, *bad));
  }
}

/// Collective. Refuses a value that occurs twice, on any ranks, with `message`, which has a {} for
/// it.
void check_distinct(const Communicator& ranks, std::span<const std::int64_t> values,
                    fmt::format_string<const std::int64_t&> message) {
  std::vector<std::vector<std::int64_t>> by_rank(ranks.size());
  for (const std::int64_t value : values)
    by_rank[checksum_of({&value, 1}) % ranks.size()].push_back(value);
  std::vector<std::int64_t> received = joined(all_to_all(ranks, by_rank));
  std::ranges::sort(received);
  together(ranks, [&] {
    const auto twice = std::adjacent_find(received.cbegin(), received.cend());
    if (twice != received.cend()) throw InputError(fmt::format(message, *twice));
  });
}

/// Only curved elements keep their points: the others' follow from their corners.
Mesh geometry_of(const OwnElements& own) {
  const int n = own.order + 1;
  const std::size_t cube = n * n * n;
  Mesh mesh;
  mesh.name = "the given elements";
  NodalGeometry curved{.nodes = lobatto_nodes(own.order), .elements = {}, .points = {}};
  Mesh one;
  one.corners.resize(1);
  for (std::int32_t element = 0; element < std::ssize(own.numbers); ++element) {
    const std::size_t first = element * cube;
    set_element_points(one, own.order, own.x.subspan(first, cube), own.y.subspan(first, cube),
                       own.z.subspan(first, cube));
    mesh.corners.push_back(one.corners[0]);
    if (classify(one, 0) != Shape::curved) continue;
    curved.elements.push_back(element);
    for (std::size_t point = first; point < first + cube; ++point) {
      curved.points.push_back({own.x[point], own.y[point], own.z[point]});
    }
  }
  if (!curved.elements.empty()) add_nodal_geometry(mesh, std::move(curved));
  return mesh;
}

/// Names a part by its lowest id, in the frame that puts its ids in the lowest order.
PartName name_by_points(std::span<const std::int64_t> ids, int free_axes, int inner) {
  const auto placed = [&](Orientation orientation, int point) {
    const auto [u, v] = orient(orientation, point % inner, point / inner, inner);
    return u + inner * v;
  };
  PartName name{.id = std::ranges::min(ids)};
  std::vector<std::int64_t> lowest;
  std::vector<std::int64_t> turned(ids.size());
  const Orientation orientations = free_axes == 2 ? 8 : free_axes + 1;
  for (Orientation orientation = 0; orientation < orientations; ++orientation) {
    for (int point = 0; point < std::ssize(ids); ++point)
      turned[placed(orientation, point)] = ids[point];
    if (orientation > 0 && turned >= lowest) continue;
    lowest = turned;
    name.orientation = orientation;
  }
  name.checksum = checksum_of(lowest) + free_axes;
  return name;
}

/// At order 1 only corners have points, but faces must still be told from outer ones.
PartName name_by_corners(std::span<const std::int64_t> element_ids, int part) {
  const PartCorners corners = part_corners(part);
  if (corners.count != 4) return {.may_be_shared = false};
  std::array<std::int64_t, 4> ids{};
  for (int k = 0; k < 4; ++k) ids[k] = element_ids[corners.corners[k]];
  std::ranges::sort(ids);
  return {.id = ids[0], .qualifier = checksum_of(ids) | 1};
}

std::vector<PartName> name_parts(const OwnElements& own) {
  const int n = own.order + 1;
  const std::size_t cube = n * n * n;
  std::array<std::vector<int>, parts_per_element> points_in_part;
  for (std::size_t point = 0; point < cube; ++point) {
    points_in_part[part_of_point(point, n)].push_back(point);
  }

  std::vector<PartName> names(own.numbers.size() * parts_per_element, {.may_be_shared = false});
  std::vector<std::int64_t> ids;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const int part = index % parts_per_element;
    if (part == interior_part) continue;
    const auto element_ids = own.point_ids.subspan(index / parts_per_element * cube, cube);
    ids.clear();
    for (const int point : points_in_part[part]) ids.push_back(element_ids[point]);
    const int free_axes = part_corners(part).count / 2;
    names[index] = ids.empty() ? name_by_corners(element_ids, part)
                               : name_by_points(ids, free_axes, std::max(n - 2, 1));
  }
  return names;
}

/// One copy of the ids of corners, edges and outer faces. Where parts that should be one have
/// different lowest ids, their other ids are here twice.
std::vector<std::int64_t> ids_at_possible_cracks(const OwnElements& own,
                                                 const Connectivity& connectivity) {
  const int n = own.order + 1;
  const int cube = n * n * n;
  std::vector<std::int64_t> ids;
  for (int point = 0; point < cube; ++point) {
    const int part = part_of_point(point, n);
    if (part == interior_part) continue;
    const bool on_face = part_corners(part).count == 4;
    for (std::int64_t element = 0; element < connectivity.elements(); ++element) {
      const PartCopy& copy = connectivity.copy(element, part);
      if (on_face ? copy.count == 1 : copy.position == 0)
        ids.push_back(own.point_ids[element * cube + point]);
    }
  }
  return ids;
}

}  // namespace

Domain domain_of(const OwnElements& elements, const Communicator& ranks) {
  Domain domain;
  together(ranks, [&] {
    check_arrays(elements);
    domain.mesh = geometry_of(elements);
  });
  check_distinct(ranks, elements.numbers, "two elements have the number {}");
  domain.connectivity =
      connect(ranks, {elements.numbers.begin(), elements.numbers.end()}, name_parts(elements));
  check_distinct(ranks, ids_at_possible_cracks(elements, domain.connectivity),
                 "point id {} is on corners, edges or faces whose other ids differ; the elements "
                 "must be conforming");

  std::array<std::int64_t, 2> totals{std::ssize(elements.numbers),
                                     std::ssize(domain.select_faces("all"))};
  all_reduce(ranks, totals, Reduction::sum);
  domain.total_elements = totals[0];
  domain.total_boundary_faces = totals[1];
  return domain;
}

}  // namespace lockstep::internal
