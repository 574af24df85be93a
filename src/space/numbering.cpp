#include "space/numbering.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>

#include <lockstep/error.hpp>

#include "space/gather.hpp"

namespace lockstep::internal {
namespace {

int points_in_part(int part, int n) {
  int points = 1;
  for (const int zone : {part % 3, part / 3 % 3, part / 9}) points *= zone == 1 ? n - 2 : 1;
  return points;
}

std::int64_t first_copy_of(const PartLink& link) {
  return std::int64_t{link.element} * parts_per_element + link.part;
}

/// How often each part occurs in the mesh, at its first copy; 0 at the others.
std::vector<std::int32_t> count_copies(const Topology& topology, std::int64_t elements) {
  std::vector<std::int32_t> counts(elements * parts_per_element);
  for (std::int64_t element = 0; element < elements; ++element) {
    for (int part = 0; part < parts_per_element; ++part) {
      ++counts[first_copy_of(topology.link(element, part))];
    }
  }
  return counts;
}

void check_size(const std::vector<std::int32_t>& counts, std::int64_t elements, int n) {
  std::int64_t nodes = 0;
  for (std::size_t index = 0; index < counts.size(); ++index) {
    if (counts[index] > 0) nodes += points_in_part(index % parts_per_element, n);
  }
  const std::int64_t copies = elements * n * n * n - nodes;
  if (nodes > Part::max_nodes || copies >= Part::max_copies) {
    throw InputError(fmt::format(
        "{} elements of order {} have {} nodes and {} further copies of them; the limits are {} "
        "and {}",
        elements, n - 1, nodes, copies, Part::max_nodes, Part::max_copies - 1));
  }
}

/// Hands out nodes and copies, element by element in ascending order.
class Numberer {
 public:
  Numberer(const Topology& topology, std::vector<std::int32_t> counts, Numbering& numbering)
      : topology_(topology), counts_(std::move(counts)), numbering_(numbering) {}

  void number(std::int64_t element) {
    place_owned_parts(element);
    for (int part = 0; part < parts_per_element; ++part) place_copy(element, part);
  }

  const std::vector<std::uint16_t>& deep_layers() const { return deep_layers_; }

 private:
  void place_owned_parts(std::int64_t element) {
    std::int32_t* const counts = &counts_[element * parts_per_element];
    std::array<int, parts_per_element> order{};
    for (int part = 0; part < parts_per_element; ++part) order[part] = part;
    std::sort(order.begin(), order.end(), [&](int left, int right) {
      return counts[left] != counts[right] ? counts[left] > counts[right] : left < right;
    });

    Holding& holding = numbering_.holdings[element];
    holding.first_node = numbering_.nodes;
    holding.first_copy = numbering_.copies;
    sizes_.assign(std::max(counts[order[0]] - 1, Holding::inline_layers) + 1, 0);
    for (const int part : order) {
      if (counts[part] == 0) break;
      const int points = points_in_part(part, numbering_.n);
      numbering_.parts[element * parts_per_element + part] = Part(numbering_.nodes);
      for (int layer = 0; layer + 1 < counts[part]; ++layer) sizes_[layer] += points;
      holding.nodes += points;
      numbering_.nodes += points;
      numbering_.copies += std::int64_t{points} * (counts[part] - 1);
      counts[part] = 0;  // From here on it counts the copies placed.
    }

    std::copy_n(sizes_.begin(), Holding::inline_layers, holding.layer_size);
    holding.deep_size = sizes_[Holding::inline_layers];
    if (holding.deep_size > 0) {
      holding.first_deep_layer = deep_layers_.size();
      deep_layers_.insert(deep_layers_.end(), sizes_.begin() + Holding::inline_layers,
                          sizes_.end());
    }
  }

  void place_copy(std::int64_t element, int part) {
    const PartLink link = topology_.link(element, part);
    const std::int64_t index = element * parts_per_element + part;
    const std::int64_t first = first_copy_of(link);
    if (first == index) return;

    const Holding& owner = numbering_.holdings[link.element];
    const int inner = std::max(numbering_.n - 2, 1);
    const auto [u, v] = orient(link.orientation, 0, 0, inner);
    const std::int32_t node = numbering_.parts[first].node() + u + inner * v;
    std::int32_t copy = owner.first_copy + (node - owner.first_node);
    for (int layer = 0; layer < counts_[first]; ++layer) {
      copy += owner.size_of_layer(layer, deep_layers_.data());
    }
    ++counts_[first];
    numbering_.parts[index] = Part(node, copy, link.orientation);
  }

  const Topology& topology_;
  std::vector<std::int32_t> counts_;
  Numbering& numbering_;
  std::vector<std::uint16_t> sizes_;
  /// Starts with the empty run that all elements without deep layers share.
  std::vector<std::uint16_t> deep_layers_{0};
};

}  // namespace

Numbering number_nodes(const Topology& topology, std::int64_t elements, int n, int threads) {
  std::vector<std::int32_t> counts = count_copies(topology, elements);
  check_size(counts, elements, n);

  const Execution host{Backend::cpu, threads};
  Numbering numbering;
  numbering.n = n;
  numbering.parts = Buffer<Part>(host, elements * parts_per_element);
  numbering.holdings = Buffer<Holding>(host, elements);
  Numberer numberer(topology, std::move(counts), numbering);
  for (std::int64_t element = 0; element < elements; ++element) numberer.number(element);
  numbering.deep_layers = Buffer<std::uint16_t>::copy_of(host, numberer.deep_layers());
  return numbering;
}

Numbering Numbering::on(const Execution& execution) const {
  return {n, nodes, copies, parts.on(execution), holdings.on(execution), deep_layers.on(execution)};
}

LayoutView Numbering::view() const {
  return {n,
          static_cast<std::int32_t>(holdings.size()),
          static_cast<std::int32_t>(nodes),
          parts.data(),
          holdings.data(),
          deep_layers.data()};
}

void Numbering::nodes_of(std::int64_t element, std::span<std::int32_t> nodes_out) const {
  for_each_point(
      n, parts_of(element), [](Part part) { return std::ptrdiff_t{part.node()}; },
      [&](std::ptrdiff_t point, std::ptrdiff_t node) { nodes_out[point] = node; });
}

void Numbering::gather(const double* nodes_in, std::int64_t element, double* values) const {
  gather_element(n, parts_of(element), nodes_in, values);
}

void Numbering::scatter(const double* values, std::int64_t element, double* nodes_out,
                        double* copies_out) const {
  scatter_element(n, parts_of(element), values, nodes_out, copies_out);
}

}  // namespace lockstep::internal
