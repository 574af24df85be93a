#include "flow/conditions.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "comm/failure.hpp"
#include "mesh/face_labels.hpp"
#include "mesh/refuse.hpp"

namespace lockstep::internal {
namespace {

using enum FlowCondition::Kind;
using Winners = std::map<BoundaryFace, std::size_t>;

bool has_outer_faces(const std::vector<const FaceGroup*>& groups) {
  return std::ranges::any_of(groups, [](const FaceGroup* group) { return !group->outer.empty(); });
}

/// The faces of solids, the codes of Nek5000's files, and the named zones of Neko's.
std::vector<FlowCondition> conditions_of_file(const Domain& domain, bool has_solid) {
  std::vector<FlowCondition> found;
  if (has_solid) found.push_back({wall, "interface"});
  const auto add = [&](FlowCondition::Kind kind, std::initializer_list<const char*> names) {
    for (const std::string name : names) {
      const std::string label =
          domain.labels->find("fluid:" + name).empty() ? name : "fluid:" + name;
      // The user may have made them periodic.
      const std::vector<const FaceGroup*> groups = domain.labels->find(label);
      if (groups.empty() || !groups[0]->periodic.empty()) continue;
      if (has_outer_faces(groups) || !groups[0]->inner.empty()) found.push_back({kind, label});
    }
  };
  if (!domain.mesh.labels_are_codes) return found;
  add(outflow, {"O", "o", "outlet"});
  add(normal_outflow, {"ON", "on", "normal_outflow"});
  add(slip, {"SYM", "sym", "symmetry"});
  add(wall, {"W", "w", "wall"});
  return found;
}

void refuse_inner_faces(const FaceGroup& group) {
  if (group.inner.empty()) return;
  throw InputError(
      fmt::format("'{}' has {}, across which the pressure cannot jump; give a solid region solid = "
                  "true, keep the fluid alone with --only, or mesh a thin wall with its own "
                  "vertices on each side",
                  group.name, counted(std::ssize(group.inner) / 2, "inner face")));
}

/// Gives the condition the faces that it asks for by a label, or else those that it asks for as
/// `all`.
void claim(const Domain& domain, const FlowCondition& condition, std::size_t index, bool by_label,
           Winners& winners) try {
  for (const FaceGroup* group : domain.labels->groups(condition.labels)) {
    if ((group->kind != FaceGroup::Kind::all) != by_label) continue;
    domain.labels->refuse_periodic(*group);
    refuse_inner_faces(*group);
    for (const BoundaryFace& face : group->outer) winners[face] = index;
  }
  const bool has_faces = !by_label || has_outer_faces(domain.labels->groups(condition.labels));
  if (!has_faces && condition.kind != wall && condition.labels != "all") {
    throw InputError("none of those faces is the fluid's");
  }
} catch (const InputError& error) {
  throw InputError(fmt::format("{} cannot hold: {}", name_of(condition), error.what()));
}

/// The file's conditions come first in the list.
Winners pick_winners(const Domain& domain, const std::vector<FlowCondition>& all,
                     std::size_t of_file) {
  Winners winners;
  for (std::size_t index = 0; index < of_file; ++index)
    claim(domain, all[index], index, true, winners);
  // An inlet needs its velocity, whatever code its temperature has.
  for (const char* inlet : {"v", "V", "fluid:v"}) {
    for (const FaceGroup* group : domain.labels->find(inlet)) {
      for (const BoundaryFace& face : group->outer) winners.erase(face);
    }
  }
  for (const bool by_label : {false, true}) {
    for (std::size_t index = of_file; index < all.size(); ++index) {
      claim(domain, all[index], index, by_label, winners);
    }
  }
  return winners;
}

void refuse_bare_faces(const Domain& domain, const Winners& winners) {
  const std::int64_t bare = domain.total_boundary_faces - std::ssize(winners);
  if (bare == 0) return;
  const auto is_bare = [&](const BoundaryFace& face) { return !winners.contains(face); };
  std::vector<std::string> names;
  for (const auto& label : domain.label_counts()) {
    for (const FaceGroup* group : domain.labels->find(label.first)) {
      if (std::ranges::none_of(group->outer, is_bare)) continue;
      names.push_back(with_aliases(group->name, group->aliases));
    }
  }
  refuse(
      domain.mesh,
      "no flow condition holds on {} with the label{} {}; give a wall, a velocity, a slip wall or "
      "an outflow there, or make them periodic",
      counted(bare, "outer face"), names.size() == 1 ? "" : "s",
      fmt::format("{}", fmt::join(names, ", ")));
}

}  // namespace

std::string name_of(const FlowCondition& condition) {
  constexpr std::array kinds{"wall", "velocity on", "slip wall", "normal outflow", "outflow"};
  return fmt::format("the {} '{}'", kinds.at(static_cast<int>(condition.kind)), condition.labels);
}

std::vector<ConditionOnFaces> settle_conditions(const Space& space,
                                                const std::vector<FlowCondition>& given,
                                                bool has_solid) {
  const Domain& domain = *space.data().domain;
  std::vector<ConditionOnFaces> settled;
  together(space.ranks(), [&] {
    if (!space.has_labels()) throw InputError("a flow needs a space that was made from a mesh");
    if (!domain.turned_link.empty()) {
      refuse(domain.mesh,
             "{} is periodic with a turn, but a flow's periodic faces must be shifted copies; mesh "
             "the whole ring, or drop the link with --periodic none and give slip walls",
             domain.turned_link);
    }
    std::vector<FlowCondition> all = conditions_of_file(domain, has_solid);
    const std::size_t of_file = all.size();
    all.insert(all.end(), given.begin(), given.end());
    const Winners winners = pick_winners(domain, all, of_file);
    refuse_bare_faces(domain, winners);

    std::map<std::size_t, std::vector<BoundaryFace>> faces;
    for (const auto& [face, index] : winners) faces[index].push_back(face);
    for (const auto& [index, kept] : faces) {
      settled.push_back({all[index], PointSet::of_faces(space, domain.own_faces(kept))});
    }
  });
  std::ranges::stable_sort(settled, std::greater(),
                           [](const ConditionOnFaces& one) { return one.condition.kind; });
  return settled;
}

}  // namespace lockstep::internal
