#include "solve/floating_pieces.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include <fmt/format.h>

#include "space/node_sum.hpp"

namespace lockstep::internal {
namespace {

/// For each element, the lowest element connected to it.
std::vector<std::int32_t> find_roots(const Space::Data& space) {
  std::vector<std::int32_t> roots(space.mesh.element_count());
  std::iota(roots.begin(), roots.end(), 0);
  const auto root_of = [&](std::int32_t element) {
    while (roots[element] != element) element = roots[element] = roots[roots[element]];
    return element;
  };
  for (std::int32_t element = 0; element < std::ssize(roots); ++element) {
    for (int part = 0; part < parts_per_element; ++part) {
      const std::int32_t own = root_of(element);
      const std::int32_t other = root_of(space.topology.link(element, part).element);
      roots[std::max(own, other)] = std::min(own, other);
    }
  }
  for (std::int32_t& root : roots) root = roots[root];
  return roots;
}

bool is_anchored(const Space::Data& space, std::int64_t element,
                 const Buffer<ShortDouble>& diagonal, const CoefficientField& reaction) {
  const Holding& holding = space.numbering.holdings[element];
  const auto held = diagonal.span().subspan(holding.first_node, holding.nodes);
  if (std::ranges::find(held, 0) != held.end() || reaction.constant > 0) return true;
  if (reaction.values.size() == 0) return false;
  const int cube = space.basis.cube();
  return std::ranges::max(reaction.values.span().subspan(element * cube, cube)) > 0;
}

Buffer<double> node_masses(const Space::Data& space, int threads) {
  const NodeSum masses(space.numbering, threads);
  for_each_element(space, threads,
                   [&, values = std::vector<double>(space.basis.cube())](
                       std::int64_t element, ElementGeometry& geometry) mutable {
                     for (int point = 0; point < std::ssize(values); ++point) {
                       values[point] = geometry.mass(point);
                     }
                     masses.contribute(element, values.data());
                   });
  return masses.total();
}

}  // namespace

FloatingPieces::FloatingPieces(const Space::Data& space, const Buffer<ShortDouble>& diagonal,
                               const CoefficientField& reaction, int threads)
    : space_(space) {
  const std::vector<std::int32_t> roots = find_roots(space);
  std::vector<bool> anchored(roots.size(), false);
  for (std::int32_t element = 0; element < std::ssize(roots); ++element) {
    if (anchored[roots[element]]) continue;
    anchored[roots[element]] = is_anchored(space, element, diagonal, reaction);
  }
  std::map<std::int32_t, Piece> by_root;
  for (std::int32_t element = 0; element < std::ssize(roots); ++element) {
    if (!anchored[roots[element]]) by_root[roots[element]].elements.push_back(element);
  }
  for (auto& entry : by_root) pieces_.push_back(std::move(entry.second));
  if (!empty()) masses_ = node_masses(space, threads);
  for (Piece& piece : pieces_) {
    piece.volume = sum_over(piece, [&](std::int32_t node) { return masses_[node]; });
  }
}

template <class Visit>
void FloatingPieces::for_each_node(const Piece& piece, Visit visit) const {
  for (const std::int32_t element : piece.elements) {
    const Holding& holding = space_.numbering.holdings[element];
    for (int index = 0; index < holding.nodes; ++index) visit(holding.first_node + index);
  }
}

template <class Term>
double FloatingPieces::sum_over(const Piece& piece, Term term) const {
  ExactSum sum{};
  for_each_node(piece, [&](std::int32_t node) { sum.add(term(node)); });
  return sum.round();
}

void FloatingPieces::balance(const Buffer<double>& load) const {
  for (const Piece& piece : pieces_) {
    // If the first pass leaves little, its rounding errors are an imbalance as large as that.
    for (int pass = 0; pass < 2; ++pass) {
      const double net = sum_over(piece, [&](std::int32_t node) { return load[node]; });
      for_each_node(piece,
                    [&](std::int32_t node) { load[node] -= net / piece.volume * masses_[node]; });
    }
  }
}

std::vector<std::string> FloatingPieces::warnings(const std::vector<Supply>& supplies) const {
  // Quadrature leaves balanced smooth data far below this share of their magnitude.
  constexpr double tolerated_share = 1e-3;
  constexpr std::size_t most_warnings = 5;
  std::vector<std::string> warnings;
  for (const Piece& piece : pieces_) {
    double net = 0;
    double gross = 0;
    for (const std::int32_t element : piece.elements) {
      net += supplies[element].net;
      gross += supplies[element].gross;
    }
    if (std::abs(net) > tolerated_share * gross && warnings.size() < most_warnings) {
      warnings.push_back(fmt::format(
          "the piece of the mesh with element {} has no Dirichlet face and no reaction, so its "
          "source and boundary flux must balance; their net imbalance of {:.6g} was removed",
          piece.elements.front() + 1, net));
    }
  }
  return warnings;
}

void FloatingPieces::remove_means(const Buffer<double>& u) const {
  for (const Piece& piece : pieces_) {
    const double mean =
        sum_over(piece, [&](std::int32_t node) { return masses_[node] * u[node]; }) / piece.volume;
    for_each_node(piece, [&](std::int32_t node) { u[node] -= mean; });
  }
}

}  // namespace lockstep::internal
