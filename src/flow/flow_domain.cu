#include "flow/flow_domain.hpp"

#include <algorithm>

#include <lockstep/for_each.hpp>

#include "comm/failure.hpp"

namespace lockstep::internal {
namespace {

struct TakeFromWhole {
  const std::int32_t* nodes;
  const double* whole;
  double* fluid;

  LOCKSTEP_DEVICE void operator()(std::int64_t node) const { fluid[node] = whole[nodes[node]]; }
};

struct PutAtPoints {
  const std::int64_t* points;
  const double* fluid;
  double* local;

  LOCKSTEP_DEVICE void operator()(std::int64_t node) const { local[points[node]] = fluid[node]; }
};

bool is_on(const Vector& vector, const FlowSpace& space) {
  return &vector.space().data() == &space.nodes().data();
}

}  // namespace

Space fluid_part(const Space& whole, const std::string& solid, int threads) {
  if (solid.empty()) return whole;
  std::vector<std::int32_t> kept;
  together(whole.ranks(), [&] {
    whole.data().domain->check_is_from_mesh();
    const std::vector<std::int32_t> dropped = select_regions(whole.mesh(), solid);
    for (std::int32_t element = 0; element < whole.element_count(); ++element) {
      if (!std::binary_search(dropped.begin(), dropped.end(), element)) kept.push_back(element);
    }
  });
  const auto domain = std::make_shared<const Domain>(part_of(*whole.data().domain, kept));
  together(whole.ranks(), [&] {
    if (domain->total_elements == 0) throw InputError("all of the mesh is solid, so nothing flows");
  });
  return Space(std::make_shared<const Space::Data>(domain, whole.order(), threads));
}

FlowDomain::FlowDomain(const Space& whole, const Space& fluid, const Execution& resolved)
    : whole_(whole, resolved) {
  if (&whole.data() == &fluid.data()) return;
  part_.emplace(fluid, resolved);
  const std::vector<std::int64_t>& numbers = whole.data().connectivity.numbers;
  const Numbering& numbering = fluid.data().numbering;
  const std::int64_t cube = whole.points_per_element();
  std::vector<std::int32_t> nodes(numbering.nodes);
  std::vector<std::int64_t> points(numbering.owned_nodes);
  std::vector<std::int32_t> of_fluid(cube);
  std::vector<std::int32_t> of_whole(cube);
  for (std::int64_t element = 0; element < fluid.element_count(); ++element) {
    const std::int64_t same =
        std::lower_bound(numbers.begin(), numbers.end(), fluid.element_number(element)) -
        numbers.begin();
    elements_.push_back(static_cast<std::int32_t>(same));
    numbering.nodes_of(element, of_fluid);
    whole.data().numbering.nodes_of(same, of_whole);
    for (std::int64_t point = 0; point < cube; ++point) nodes[of_fluid[point]] = of_whole[point];
    for_each_own_node(numbering, element,
                      [&](int point, std::int32_t node) { points[node] = same * cube + point; });
  }
  nodes_ = Buffer<std::int32_t>::copy_of(resolved, nodes);
  points_ = Buffer<std::int64_t>::copy_of(resolved, points);
}

Vector FlowDomain::in_fluid(const Vector& vector, std::optional<Vector>& room) const {
  if (is_on(vector, fluid())) return vector;
  if (!room) room.emplace(fluid().nodes(), vector.components());
  for (int index = 0; index < vector.components(); ++index) {
    for_each(whole_.execution(), nodes_.size(),
             TakeFromWhole{nodes_.data(), vector.values(index).data(), room->values(index).data()});
  }
  return *room;
}

/// A rank may have a node of the interface in solids alone, so the values travel as in an assembly.
Vector FlowDomain::in_whole(const Vector& vector, std::optional<Vector>& room) const {
  if (is_on(vector, whole_)) return vector;
  if (!room) room.emplace(whole_.nodes(), vector.components());
  const std::span<double> local = whole_.local_scratch();
  clear_bytes(whole_.execution(), local.data(), local.size_bytes());
  for (int index = 0; index < vector.components(); ++index) {
    for_each(whole_.execution(), points_.size(),
             PutAtPoints{points_.data(), vector.values(index).data(), local.data()});
    whole_.nodes().assemble(room->component(index), local);
  }
  return *room;
}

PointSet FlowDomain::in_whole(PointSet points) const {
  if (!part_) return points;
  points.space = whole_.space();
  for (ElementFace& patch : points.patches) patch.element = elements_[patch.element];
  return points;
}

}  // namespace lockstep::internal
