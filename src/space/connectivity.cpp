#include "space/connectivity.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include <lockstep/error.hpp>

#include "comm/failure.hpp"
#include "mesh/disjoint_sets.hpp"
#include "mesh/share.hpp"

namespace lockstep::internal {
namespace {

/// A copy, on its way to the rank that puts its row together.
struct PartClaim {
  PartName name;
  std::int64_t element_number;
  std::int32_t rank;
  std::int32_t index;

  auto row() const { return std::pair(name.id, name.qualifier); }
  auto place() const { return std::tuple(row(), element_number, index); }
};

/// A copy, on its way to a rank that has one in the same row.
struct Placement {
  PartCopy copy;
  std::int32_t rank;
  std::int32_t index;
};

int home_of(const PartName& name, int ranks) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  return (static_cast<std::uint64_t>(name.id) * golden_ratio >> 32) % ranks;
}

/// The orientation from one copy to another, given those of both to a common frame.
Orientation between(Orientation from, Orientation to) {
  const auto agrees = [&](Orientation candidate, int corner) {
    return orient_corner(to, orient_corner(candidate, corner)) == orient_corner(from, corner);
  };
  Orientation found = 0;
  while (!agrees(found, 0) || !agrees(found, 1)) ++found;
  return found;
}

using ClaimsByRank = std::vector<std::vector<PartClaim>>;

void add_claim(const Connectivity& own, std::int32_t index, const PartName& name,
               ClaimsByRank& by_rank) {
  by_rank[home_of(name, own.ranks.size())].push_back(
      {name, own.numbers[index / parts_per_element], own.ranks.rank(), index});
}

void place_row(std::span<const PartClaim> row, std::vector<std::vector<Placement>>& by_rank) {
  for (auto first = row.begin(); first != row.end(); ++first) {
    if (first->name.checksum != row[0].name.checksum) {
      throw InputError(fmt::format(
          "elements {} and {} both have point id {}, but not on a corner, edge or face with all "
          "the same ids; the elements must be conforming",
          row[0].element_number, first->element_number, first->name.id));
    }
    if (std::ranges::find(row, first->rank, &PartClaim::rank) != first) continue;
    for (std::int32_t position = 0; position < std::ssize(row); ++position) {
      const PartClaim& claim = row[position];
      const PartCopy copy{first->index, static_cast<std::int32_t>(row.size()), position,
                          between(claim.name.orientation, row[0].name.orientation)};
      by_rank[first->rank].push_back({copy, claim.rank, claim.index});
    }
  }
}

std::vector<std::vector<Placement>> place_rows(const Communicator& ranks,
                                               const std::vector<PartClaim>& claims) {
  std::vector<std::vector<Placement>> by_rank(ranks.size());
  together(ranks, [&] {
    for (auto begin = claims.begin(); begin != claims.end();) {
      const auto end = std::find_if(
          begin, claims.end(), [&](const PartClaim& claim) { return claim.row() != begin->row(); });
      place_row({begin, end}, by_rank);
      begin = end;
    }
  });
  return by_rank;
}

/// Both sides list the copies that pass between them by the sender's index.
std::vector<Neighbour> list_neighbours(const std::vector<PartCopy>& copies,
                                       std::vector<Placement> remote) {
  std::ranges::sort(remote, {},
                    [](const Placement& one) { return std::pair(one.rank, one.index); });
  std::vector<Neighbour> neighbours;
  std::vector<std::pair<std::int32_t, int>> neighbours_by_row;
  for (const Placement& placement : remote) {
    if (neighbours.empty() || neighbours.back().rank != placement.rank) {
      neighbours.push_back({placement.rank, {}, {}});
    }
    const PartCopy& copy = placement.copy;
    neighbours.back().received.push_back({copy.first, copy.position});
    neighbours_by_row.emplace_back(copy.first, neighbours.size() - 1);
  }
  std::ranges::sort(neighbours_by_row);
  neighbours_by_row.erase(std::unique(neighbours_by_row.begin(), neighbours_by_row.end()),
                          neighbours_by_row.end());

  for (std::int32_t index = 0; index < std::ssize(copies); ++index) {
    const std::int32_t row = copies[index].first;
    auto entry = std::ranges::lower_bound(neighbours_by_row, std::pair(row, 0));
    for (; entry != neighbours_by_row.end() && entry->first == row; ++entry) {
      neighbours[entry->second].sent.push_back(index);
    }
  }
  return neighbours;
}

/// Sets the copies that are claimed, and the neighbours.
void join_claims(Connectivity& own, ClaimsByRank by_rank) {
  by_rank = all_to_all(own.ranks, by_rank);
  std::vector<PartClaim> claims = joined(std::exchange(by_rank, {}));
  std::ranges::sort(claims, {}, &PartClaim::place);
  std::vector<Placement> remote;
  for (const auto& placements : all_to_all(own.ranks, place_rows(own.ranks, claims))) {
    for (const Placement& placement : placements) {
      if (placement.rank == own.ranks.rank()) {
        own.copies[placement.index] = placement.copy;
      } else {
        remote.push_back(placement);
      }
    }
  }
  own.neighbours = list_neighbours(own.copies, std::move(remote));
}

}  // namespace

/// Only the rows that have a copy on another rank travel.
Connectivity connect(const Communicator& ranks, const Mesh& mesh, const Topology& topology,
                     std::span<const std::int32_t> own) {
  Connectivity part{ranks, {}, std::vector<PartCopy>(own.size() * parts_per_element), {}};
  std::vector<std::int32_t> places(mesh.element_count(), -1);
  for (const std::int32_t element : own) {
    places[element] = static_cast<std::int32_t>(part.numbers.size());
    part.numbers.push_back(number_in_whole(mesh, element));
  }
  std::vector<bool> travels(places.size() * parts_per_element);
  for (std::int32_t element = 0; element < std::ssize(places); ++element) {
    for (int index = 0; places[element] < 0 && index < parts_per_element; ++index) {
      const PartLink link = topology.link(element, index);
      travels[link.element * parts_per_element + link.part] = true;
    }
  }

  ClaimsByRank claims(ranks.size());
  for (std::int32_t index = 0; index < std::ssize(part.copies); ++index) {
    const PartLink link = topology.link(own[index / parts_per_element], index % parts_per_element);
    if (travels[link.element * parts_per_element + link.part]) {
      const std::int64_t id = number_in_whole(mesh, link.element) * parts_per_element + link.part;
      add_claim(part, index, {.id = id, .orientation = link.orientation}, claims);
      part.copies[index].first = index;
      continue;
    }
    const std::int32_t first = places[link.element] * parts_per_element + link.part;
    part.copies[index] = {first, 0, part.copies[first].count, link.orientation};
    ++part.copies[first].count;
  }
  for (PartCopy& copy : part.copies) copy.count = part.copies[copy.first].count;
  join_claims(part, std::move(claims));
  return part;
}

Connectivity connect(const Communicator& ranks, std::vector<std::int64_t> numbers,
                     std::span<const PartName> names) {
  Connectivity own{ranks, std::move(numbers), std::vector<PartCopy>(names.size()), {}};
  ClaimsByRank claims(ranks.size());
  for (std::int32_t index = 0; index < std::ssize(names); ++index) {
    own.copies[index] = {index, 1, 0, 0};
    if (names[index].may_be_shared) add_claim(own, index, names[index], claims);
  }
  join_claims(own, std::move(claims));
  return own;
}

std::vector<std::int64_t> names_of_rows(const Connectivity& connectivity,
                                        std::span<const std::int64_t> numbers) {
  const auto name_of = [&](std::int32_t index) {
    return numbers[index / parts_per_element] * parts_per_element + index % parts_per_element;
  };
  std::vector<std::int64_t> names(connectivity.copies.size());
  for (std::int32_t index = 0; index < std::ssize(names); ++index) names[index] = name_of(index);
  connectivity.trade(name_of, [&](const RemoteCopy& copy, std::int64_t name) {
    if (copy.position == 0) names[copy.first] = name;
  });
  return names;
}

void spread_least(const Connectivity& connectivity,
                  const std::function<bool(std::int32_t index)>& linked,
                  std::vector<std::int64_t>& values) {
  constexpr std::int32_t none = -1;
  DisjointSets pieces(static_cast<std::int32_t>(values.size()));
  std::vector<std::int32_t> element_at(connectivity.copies.size(), none);  // At each row's first.
  for (std::int32_t index = 0; index < std::ssize(element_at); ++index) {
    if (!linked(index)) continue;
    std::int32_t& element = element_at[connectivity.copies[index].first];
    if (element == none) {
      element = index / parts_per_element;
    } else {
      pieces.join(element, index / parts_per_element);
    }
  }
  const auto least = [&](std::int32_t element) -> std::int64_t& {
    return values[pieces.lowest(element)];
  };
  for (std::int32_t element = 0; element < std::ssize(values); ++element) {
    least(element) = std::min(least(element), values[element]);
  }
  for (bool has_changed = true; holds_anywhere(connectivity.ranks, has_changed);) {
    has_changed = false;
    connectivity.trade(
        [&](std::int32_t index) {
          return linked(index) ? least(index / parts_per_element) : INT64_MAX;
        },
        [&](const RemoteCopy& copy, std::int64_t value) {
          if (element_at[copy.first] == none || value >= least(element_at[copy.first])) return;
          least(element_at[copy.first]) = value;
          has_changed = true;
        });
  }
  for (std::int32_t element = 0; element < std::ssize(values); ++element)
    values[element] = least(element);
}

}  // namespace lockstep::internal
