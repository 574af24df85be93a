#include <numeric>

#include <lockstep/coop/float_mode.hpp>
#include <lockstep/mesh/regions.hpp>

#include "mesh/geometry/sampler.hpp"
#include "mesh/name_table.hpp"
#include "mesh/refuse.hpp"
#include "mesh/sides.hpp"

namespace lockstep {
namespace {

using Elements = std::vector<std::int32_t>;

/// `all` and `none` come after the regions, and hide their names, which hide their aliases.
NameTable region_names(const Mesh& mesh) {
  const std::size_t count = mesh.regions.size();
  NameTable names;
  names.add("all", count);
  names.add("none", count + 1);
  names.end_round();
  for (std::size_t index = 0; index < count; ++index) names.add(mesh.regions[index].name, index);
  names.end_round();
  for (std::size_t index = 0; index < count; ++index) {
    for (const std::string& alias : mesh.regions[index].aliases) names.add(alias, index);
  }
  names.end_round();
  return names;
}

bool is_face_label(const Mesh& mesh, std::string_view name) {
  const auto has_name = [&](const Label& label) {
    return label.name == name || std::ranges::count(label.aliases, name) > 0;
  };
  return std::ranges::count(side_names, name) > 0 || std::ranges::any_of(mesh.labels, has_name);
}

[[noreturn]] void refuse_unknown(const Mesh& mesh, std::string_view name) {
  std::string list;
  for (const Region& region : mesh.regions)
    list += with_aliases(region.name, region.aliases) + ", ";
  refuse(mesh, "unknown region '{}'{}; {}", name,
         is_face_label(mesh, name) ? ", which is a label of faces" : "",
         list.empty() ? "the mesh has no regions" : "the regions are " + list + "or all");
}

void sort_elements(Elements& elements) {
  if (!std::ranges::is_sorted(elements)) std::ranges::sort(elements);
  elements.erase(std::unique(elements.begin(), elements.end()), elements.end());
}

Elements all_elements(const Mesh& mesh) {
  Elements all(mesh.element_count());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

Elements elements_without_region(const Mesh& mesh) {
  Elements taken;
  for (const Region& region : mesh.regions) {
    taken.insert(taken.end(), region.elements.begin(), region.elements.end());
  }
  sort_elements(taken);
  Elements rest;
  std::ranges::set_difference(all_elements(mesh), taken, std::back_inserter(rest));
  return rest;
}

void check_new_name(const Mesh& mesh, const std::string& name) {
  if (name.empty() || name.find(',') != name.npos || name.front() == ' ' || name.back() == ' ') {
    refuse(mesh,
           "a region cannot be called '{}'; give it a name that has no comma, and no space at "
           "either end",
           name);
  }
  if (!region_names(mesh).find(name).indices.empty()) {
    refuse(mesh, "a new region cannot be called '{}', as that name is taken; choose another", name);
  }
}

}  // namespace

std::vector<std::int32_t> select_regions(const Mesh& mesh, std::string_view regions) {
  const NameTable::Found found = region_names(mesh).find(regions);
  if (found.indices.empty()) refuse_unknown(mesh, found.unknown);
  const std::size_t count = mesh.regions.size();
  std::vector<bool> is_named(count + 2);
  for (const std::size_t index : found.indices) is_named[index] = true;
  if (is_named[count]) return all_elements(mesh);

  Elements elements = is_named[count + 1] ? elements_without_region(mesh) : Elements{};
  for (std::size_t index = 0; index < count; ++index) {
    const Elements& more = mesh.regions[index].elements;
    if (is_named[index]) elements.insert(elements.end(), more.begin(), more.end());
  }
  sort_elements(elements);
  return elements;
}

void add_region(Mesh& mesh, const std::string& name, const PointFunction& where) {
  const StrictFloatMode mode;
  check_new_name(mesh, name);
  std::array<std::vector<double>, 3> centres;
  Sampler sampler(std::vector{0.0});
  for (std::int64_t element = 0; element < mesh.element_count(); ++element) {
    const Point centre = sampler.sample(mesh, element)[0];
    for (int axis = 0; axis < 3; ++axis) centres[axis].push_back(centre[axis]);
  }
  std::vector<double> values(mesh.element_count());
  where(centres[0], centres[1], centres[2], values);

  Region region{name, {}, {}};
  for (std::int32_t element = 0; element < mesh.element_count(); ++element) {
    if (std::isnan(values[element])) {
      refuse(mesh, "the condition of the region '{}' is not a number at {}, the centre of {}", name,
             describe(sampler.sample(mesh, element)[0]), element_name(mesh, element));
    }
    if (values[element] != 0) region.elements.push_back(element);
  }
  if (tally(mesh, region.elements).count == 0) {
    refuse(mesh, "the region '{}' is empty: its condition holds at the centre of no element", name);
  }
  mesh.regions.push_back(std::move(region));
}

}  // namespace lockstep
