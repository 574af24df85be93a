#include "elliptic/precedence.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "mesh/face_labels.hpp"
#include "mesh/refuse.hpp"

namespace lockstep::internal {
namespace {

/// The faces of the whole mesh that a condition asks for, by name or as `all`.
struct Bid {
  const BoundaryCondition* condition;
  int index;
  bool is_named;
  std::vector<BoundaryFace> faces{};

  bool is_dirichlet() const { return condition->kind == BoundaryCondition::Kind::dirichlet; }
  /// What the user chose on purpose, by making one condition override another or a default.
  auto standing() const { return std::pair(condition->priority, is_named); }
  auto strength() const { return std::tuple(standing(), is_dirichlet(), index); }
};

void add_bids(const Domain& domain, const BoundaryCondition& condition, int index,
              std::vector<Bid>& bids) {
  if (!domain.labels) {
    // The caller's own elements have one set of outer faces, for which one face can stand.
    domain.select_faces(condition.labels);
    bids.push_back({&condition, index, condition.labels != "all"});
    if (domain.total_boundary_faces > 0) bids.back().faces.emplace_back();
    return;
  }
  Bid named{&condition, index, true};
  for (const FaceGroup* group : domain.labels->groups(condition.labels)) {
    if (group->kind == FaceGroup::Kind::all) {
      bids.push_back({&condition, index, false, group->outer});
      continue;
    }
    try {
      domain.labels->refuse_periodic(*group);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} cannot hold: {}", name_of(condition), error.what()));
    }
    named.faces.insert(named.faces.end(), group->outer.begin(), group->outer.end());
    named.faces.insert(named.faces.end(), group->inner_once.begin(), group->inner_once.end());
  }
  sort_unique(named.faces);
  if (!named.faces.empty()) bids.push_back(std::move(named));
}

/// What became of a bid's faces.
struct Outcome {
  std::vector<BoundaryFace> kept;
  std::int64_t overridden = 0;    ///< Taken by a higher priority.
  std::int64_t lost = 0;          ///< Taken by a bid of the same standing.
  const Bid* rival = nullptr;     ///< One that took such a face; Dirichlet, if any did.
  std::int64_t to_dirichlet = 0;  ///< Of those lost.
  const Bid* blanket = nullptr;   ///< One on `all` that overrode a named face.
};

Outcome outcome_of(const Bid& bid, const std::map<BoundaryFace, const Bid*>& winners) {
  Outcome outcome;
  for (const BoundaryFace& face : bid.faces) {
    const Bid& winner = *winners.at(face);
    if (&winner == &bid) outcome.kept.push_back(face);
    if (winner.condition->priority > bid.condition->priority) ++outcome.overridden;
    if (bid.is_named && !winner.is_named) outcome.blanket = &winner;
    if (winner.condition == bid.condition || winner.standing() != bid.standing()) continue;
    ++outcome.lost;
    outcome.to_dirichlet += winner.is_dirichlet() ? 1 : 0;
    if (winner.is_dirichlet() || outcome.to_dirichlet == 0) outcome.rival = &winner;
  }
  return outcome;
}

void refuse_flux_that_cannot_hold(const Domain& domain, const Bid& bid, const Outcome& outcome) {
  if (!bid.faces.empty() && outcome.to_dirichlet == std::ssize(bid.faces)) {
    throw InputError(fmt::format(
        "{} cannot hold: {} fixes u on the same faces; remove one of them, or correct its labels",
        name_of(*bid.condition), name_of(*outcome.rival->condition)));
  }
  if (!domain.labels) return;
  const std::vector<BoundaryFace>& boundary = domain.labels->boundary();
  const auto inner = std::ranges::count_if(outcome.kept, [&](const BoundaryFace& face) {
    return !std::ranges::binary_search(boundary, face);
  });
  if (inner == 0) return;
  throw InputError(fmt::format(
      "{} cannot hold: it names {}, through which no flux can leave the mesh; give the outer faces "
      "a label of their own, or mesh a thin wall with its own vertices on each side",
      name_of(*bid.condition), counted(inner, "inner face")));
}

/// Empty if there is nothing to tell.
std::string warning_for(const Bid& bid, const Outcome& outcome) {
  const std::string name = name_of(*bid.condition);
  const Bid* winner = outcome.lost > 0 ? outcome.rival : outcome.blanket;
  if (outcome.kept.empty() && winner != nullptr) {
    return fmt::format("{} has no effect, because {} overrules it", name,
                       name_of(*winner->condition));
  }
  // A later condition of the same kind may refine a part of an earlier one.
  if (!bid.is_dirichlet() && outcome.to_dirichlet > 0) {
    return fmt::format("{} is overruled on {} of its {} faces, by {}", name, outcome.to_dirichlet,
                       bid.faces.size(), name_of(*outcome.rival->condition));
  }
  // Zero flux is what a face has anyway.
  const bool is_default = bid.condition->kind == BoundaryCondition::Kind::neumann &&
                          bid.condition->value.constant() == 0.0;
  if (!outcome.kept.empty() || outcome.overridden > 0 || is_default || bid.is_named) return "";
  return fmt::format("{} holds on no face as 'all', because {}", name,
                     bid.faces.empty() ? "the mesh has no outer faces that are not periodic"
                                       : "every outer face is named by a label");
}

}  // namespace

FaceClaims settle_claims(const Domain& domain, const std::vector<BoundaryCondition>& conditions) {
  std::vector<Bid> bids;
  for (int index = 0; index < std::ssize(conditions); ++index) {
    add_bids(domain, conditions[index], index, bids);
  }
  std::ranges::stable_sort(bids, {}, &Bid::strength);
  std::map<BoundaryFace, const Bid*> winners;
  for (const Bid& bid : bids) {
    for (const BoundaryFace& face : bid.faces) winners[face] = &bid;
  }

  FaceClaims settled;
  for (const Bid& bid : bids) {
    const Outcome outcome = outcome_of(bid, winners);
    if (!bid.is_dirichlet()) refuse_flux_that_cannot_hold(domain, bid, outcome);
    if (std::string warning = warning_for(bid, outcome); !warning.empty()) {
      settled.warnings.push_back(std::move(warning));
    }
    if (outcome.kept.empty()) continue;
    settled.claims.push_back(
        {bid.index, domain.labels ? domain.own_faces(outcome.kept) : domain.select_faces("all")});
  }
  return settled;
}

}  // namespace lockstep::internal
