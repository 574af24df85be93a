#include "solve/floating_pieces.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "space/node_sum.hpp"

namespace lockstep::internal {
namespace {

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
  const NodeSum masses(space, threads);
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
  pieces_ = find_floating_pieces(space.connectivity, [&](std::int64_t element) {
    return is_anchored(space, element, diagonal, reaction);
  });
  if (empty()) return;
  masses_ = node_masses(space, threads);
  volumes_ = sums_over_pieces([&](std::int32_t node) { return masses_[node]; });
}

template <class Visit>
void FloatingPieces::for_each_node(std::int64_t holdings, Visit visit) const {
  for (std::int32_t index = 0; index < holdings; ++index) {
    const int piece = pieces_.of_element[space_.numbering.holder(index)];
    if (piece < 0) continue;
    const Holding& holding = space_.numbering.holdings[index];
    for (int node = 0; node < holding.nodes; ++node) visit(piece, holding.first_node + node);
  }
}

template <class Term>
std::vector<double> FloatingPieces::sums_over_pieces(Term term) const {
  std::vector<ExactSum> sums(pieces_.names.size());
  for_each_node(space_.numbering.elements,
                [&](int piece, std::int32_t node) { sums[piece].add(term(node)); });
  return rounded_totals(space_.ranks(), sums);
}

void FloatingPieces::balance(const Buffer<double>& load) const {
  // If the first pass leaves little, its rounding errors are an imbalance as large as that.
  for (int pass = 0; pass < 2 && !empty(); ++pass) {
    const std::vector<double> nets =
        sums_over_pieces([&](std::int32_t node) { return load[node]; });
    for_each_node(space_.numbering.holdings.size(), [&](int piece, std::int32_t node) {
      load[node] -= nets[piece] / volumes_[piece] * masses_[node];
    });
  }
}

std::vector<std::string> FloatingPieces::warnings(const std::vector<Supply>& supplies) const {
  // Quadrature leaves balanced smooth data far below this share of their magnitude.
  constexpr double tolerated_share = 1e-3;
  constexpr std::size_t most_warnings = 5;
  std::vector<ExactSum> sums(2 * pieces_.names.size());
  for (std::size_t element = 0; element < supplies.size(); ++element) {
    const int piece = pieces_.of_element[element];
    if (piece < 0) continue;
    sums[2 * piece].add(supplies[element].net);
    sums[2 * piece + 1].add(supplies[element].gross);
  }
  const std::vector<double> totals = rounded_totals(space_.ranks(), sums);

  std::vector<std::string> warnings;
  for (std::size_t piece = 0; piece < pieces_.names.size(); ++piece) {
    const Supply supply{totals[2 * piece], totals[2 * piece + 1]};
    if (std::abs(supply.net) > tolerated_share * supply.gross && warnings.size() < most_warnings) {
      warnings.push_back(fmt::format(
          "the piece of the mesh with element {} has no Dirichlet face and no reaction, so its "
          "source and boundary flux must balance; their net imbalance of {:.6g} was removed",
          space_.domain->shown(pieces_.names[piece]), supply.net));
    }
  }
  return warnings;
}

void FloatingPieces::remove_means(const Buffer<double>& u) const {
  if (empty()) return;
  const std::vector<double> integrals =
      sums_over_pieces([&](std::int32_t node) { return masses_[node] * u[node]; });
  for_each_node(space_.numbering.holdings.size(), [&](int piece, std::int32_t node) {
    u[node] -= integrals[piece] / volumes_[piece];
  });
}

}  // namespace lockstep::internal
