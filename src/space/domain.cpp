#include "space/domain.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <lockstep/error.hpp>
#include <lockstep/mesh/partition.hpp>

#include "comm/failure.hpp"
#include "mesh/face_labels.hpp"
#include "mesh/matching/periodic.hpp"
#include "mesh/refuse.hpp"
#include "space/same_mesh.hpp"

namespace lockstep::internal {
namespace {

void check_partition(std::span<const int> partition, std::int64_t elements, int ranks) {
  if (std::ssize(partition) != elements) {
    throw InputError(
        fmt::format("the partition names the ranks of {} elements, but the mesh has {}",
                    partition.size(), elements));
  }
  for (std::int64_t element = 0; element < elements; ++element) {
    if (partition[element] >= 0 && partition[element] < ranks) continue;
    throw InputError(
        fmt::format("the partition gives element {} to rank {}, but there are {} ranks",
                    element + 1, partition[element], ranks));
  }
}

std::vector<std::int32_t> own_elements(const Mesh& mesh, const Topology& topology,
                                       const Communicator& ranks, std::span<const int> given) {
  std::vector<int> partition(given.begin(), given.end());
  together(ranks, [&] {
    if (ranks.rank() != 0) return;
    if (given.empty()) partition = partition_mesh(mesh, topology, ranks.size());
    check_partition(partition, mesh.element_count(), ranks.size());
  });
  broadcast(ranks, partition);
  std::vector<std::int32_t> own;
  for (std::int32_t element = 0; element < std::ssize(partition); ++element) {
    if (partition[element] == ranks.rank()) own.push_back(element);
  }
  return own;
}

/// From a whole mesh or a share.
Domain domain_with(Mesh mesh, const Topology& topology, const Communicator& ranks,
                   std::span<const std::int32_t> own) {
  Domain domain;
  domain.total_elements = total_element_count(mesh);
  domain.total_boundary_faces = std::ssize(topology.boundary());
  domain.is_numbered_in_order = true;
  const auto labels = std::make_shared<FaceLabels>(mesh, topology.boundary());
  labels->renumber(mesh);
  domain.labels = labels;
  const auto turned = std::ranges::find_if(
      mesh.periodic_pairs, [&](const PeriodicPair& pair) { return is_turned(mesh, pair); });
  if (turned != mesh.periodic_pairs.end()) domain.turned_link = describe(mesh, turned->face);
  for (const Region& region : mesh.regions) {
    const std::int64_t count = tally(mesh, region.elements).count;
    if (count > 0) domain.region_counts.emplace_back(region.name, count);
  }
  domain.connectivity = connect(ranks, mesh, topology, own);
  if (ranks.size() == 1) {
    domain.mesh = std::move(mesh);
    return domain;
  }
  domain.mesh = select_elements(mesh, own);
  domain.mesh.notes = mesh.notes;
  // With the labels' names, `select_regions` has the same message as on one rank.
  for (const Label& label : mesh.labels)
    domain.mesh.labels.push_back({label.name, label.aliases, {}});
  return domain;
}

/// Collective. Ascending.
std::vector<ElementFace> faces_of_all(const Communicator& ranks,
                                      const std::vector<ElementFace>& own) {
  std::vector<ElementFace> all = all_gather(ranks, own);
  sort_unique(all);
  return all;
}

}  // namespace

Domain domain_of(Mesh mesh, const Communicator& ranks, std::span<const int> partition) {
  check_same_mesh(ranks, mesh);
  std::unique_ptr<const Topology> topology;
  together(ranks, [&] { topology = std::make_unique<Topology>(mesh); });
  const std::vector<std::int32_t> own = own_elements(mesh, *topology, ranks, partition);
  Domain domain = domain_with(std::move(mesh), *topology, ranks, own);
  domain.topology = std::move(topology);
  return domain;
}

Domain domain_of(Mesh share, const Topology& topology, const Communicator& ranks) {
  const std::vector<std::int32_t> own = share.share->own;
  return domain_with(std::move(share), topology, ranks, own);
}

Domain part_of(const Domain& whole, std::span<const std::int32_t> elements) {
  const Connectivity& before = whole.connectivity;
  const Communicator& ranks = before.ranks;
  const std::vector<std::int64_t> rows = names_of_rows(before, before.numbers);
  std::vector<std::int64_t> numbers;
  std::vector<PartName> names;
  for (const std::int32_t element : elements) {
    numbers.push_back(before.numbers[element]);
    for (int part = 0; part < parts_per_element; ++part) {
      const PartCopy& copy = before.copy(element, part);
      names.push_back({.id = rows[copy.first],
                       .orientation = static_cast<Orientation>(copy.orientation),
                       .may_be_shared = copy.count > 1});
    }
  }
  Domain part;
  part.mesh = select_elements(whole.mesh, elements);
  part.connectivity = connect(ranks, std::move(numbers), names);
  part.total_elements = std::ssize(elements);
  all_reduce(ranks, {&part.total_elements, 1}, Reduction::sum);
  part.turned_link = whole.turned_link;

  const auto in_whole = [&](std::int32_t element, int face) {
    return ElementFace{static_cast<std::int32_t>(before.numbers[element]), face};
  };
  std::vector<ElementFace> bared;
  for (std::size_t kept = 0; kept < elements.size(); ++kept) {
    for (int face = 0; face < 6; ++face) {
      const int count = part.connectivity.copy(kept, face_part(face)).count;
      if (count < before.copy(elements[kept], face_part(face)).count) {
        bared.push_back(in_whole(elements[kept], face));
      }
    }
  }
  std::vector<ElementFace> gone;
  for (const auto& [element, face] : whole.own_faces(whole.labels->faces())) {
    if (!std::ranges::binary_search(elements, element)) gone.push_back(in_whole(element, face));
  }
  bared = faces_of_all(ranks, bared);
  part.labels =
      std::make_shared<FaceLabels>(whole.labels->without(faces_of_all(ranks, gone), bared));
  part.total_boundary_faces = std::ssize(part.labels->boundary()) + std::ssize(bared);
  return part;
}

void Domain::check_is_from_mesh() const {
  if (labels) return;
  throw InputError(
      "a space made from the caller's own elements has no Topology, labels or regions");
}

std::string Domain::element_name(std::int64_t element) const {
  const std::string name = fmt::format("element {}", shown(connectivity.numbers[element]));
  return mesh.element_tags.empty() ? name
                                   : fmt::format("{} (tag {})", name, mesh.element_tags[element]);
}

std::vector<BoundaryFace> Domain::own_faces(std::span<const BoundaryFace> faces) const {
  const std::vector<std::int64_t>& numbers = connectivity.numbers;
  std::vector<BoundaryFace> own;
  for (const BoundaryFace& face : faces) {
    const auto found = std::ranges::lower_bound(numbers, face.element);
    if (found == numbers.end() || *found != face.element) continue;
    own.push_back({static_cast<std::int32_t>(found - numbers.begin()), face.face});
  }
  return own;
}

std::vector<BoundaryFace> Domain::select_faces(std::string_view list) const {
  if (labels) return own_faces(labels->select(list));
  if (list != "all" && list != "none") {
    throw InputError(fmt::format(
        "unknown label '{}'; the outer faces of the caller's own elements have no label but all",
        list));
  }
  std::vector<BoundaryFace> own;
  for (std::int32_t element = 0; element < connectivity.elements(); ++element) {
    for (int face = 0; face < 6; ++face) {
      if (connectivity.copy(element, face_part(face)).count == 1) own.push_back({element, face});
    }
  }
  return own;
}

std::vector<std::pair<std::string, std::int64_t>> Domain::label_counts() const {
  if (labels) return labels->counts();
  if (total_boundary_faces == 0) return {};
  return {{"none", total_boundary_faces}};
}

std::vector<std::int64_t> Domain::places_in_order() const {
  const std::vector<std::int64_t>& numbers = connectivity.numbers;
  if (is_numbered_in_order) return numbers;
  return sums_before(connectivity.ranks, numbers, std::vector<std::int64_t>(numbers.size(), 1));
}

}  // namespace lockstep::internal
