#include "operators/robin.hpp"

#include <algorithm>

#include <lockstep/for_each.hpp>

#include "field/geometry.hpp"
#include "runtime/number.hpp"

namespace lockstep::internal {
namespace {

template <class T>
struct AddProducts {
  const RobinTerm::Entry* entries;
  const T* in;
  double offset;
  double scale;
  T* out;

  LOCKSTEP_DEVICE void operator()(std::int64_t index) const {
    const RobinTerm::Entry entry = entries[index];
    store(mul_add(scale * entry.value, in[entry.node] + offset, out[entry.node]), out + entry.node);
  }
};

struct AddEnergies {
  const RobinTerm::Entry* entries;
  const RobinTerm::Owner* owners;
  const double* in;
  double* energies;

  LOCKSTEP_DEVICE void operator()(std::int64_t index) const {
    const RobinTerm::Owner owner = owners[index];
    double energy = energies[owner.element];
    for (std::int32_t next = owner.begin; next < owner.end; ++next) {
      const double u = in[entries[next].node];
      energy = mul_add(entries[next].value * u, u, energy);
    }
    energies[owner.element] = energy;
  }
};

}  // namespace

RobinTerm::RobinTerm(const NodeSpace& nodes, const Buffer<double>& entries) {
  if (entries.size() == 0) return;
  for (const ElementSet set : {ElementSet::interface, ElementSet::interior}) {
    std::vector<Entry> found;
    std::vector<Owner> owners;
    for (const std::int32_t element : elements_in(nodes.space(), set)) {
      const NodeRange& range = nodes.space().data().numbering.ranges[element];
      const auto begin = static_cast<std::int32_t>(found.size());
      for (std::int32_t node = range.first_node; node < range.first_node + range.nodes; ++node) {
        if (entries[node] != 0) found.push_back({node, entries[node]});
      }
      const auto end = static_cast<std::int32_t>(found.size());
      if (end > begin) owners.push_back({element, begin, end});
    }
    entries_[set == ElementSet::interior] = Buffer<Entry>::copy_of(nodes.execution(), found);
    owners_[set == ElementSet::interior] = Buffer<Owner>::copy_of(nodes.execution(), owners);
  }
}

void RobinTerm::add(const Execution& on, ElementSet set, const double* in, double offset,
                    double* out, double* energies) const {
  const Buffer<Entry>& entries = entries_[set == ElementSet::interior];
  const Buffer<Owner>& owners = owners_[set == ElementSet::interior];
  for_each(on, entries.size(), AddProducts<double>{entries.data(), in, offset, 1, out});
  if (energies == nullptr) return;
  for_each(on, owners.size(), AddEnergies{entries.data(), owners.data(), in, energies});
}

void RobinTerm::add_scaled(const Execution& on, ElementSet set, const float* in, double scale,
                           float* out) const {
  const Buffer<Entry>& entries = entries_[set == ElementSet::interior];
  for_each(on, entries.size(), AddProducts<float>{entries.data(), in, 0, scale, out});
}

}  // namespace lockstep::internal
