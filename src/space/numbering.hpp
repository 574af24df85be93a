// Builds the layout of layout.hpp from a mesh's topology.
#pragma once

#include <cstdint>
#include <span>

#include <lockstep/mesh.hpp>

#include "runtime/buffer.hpp"
#include "space/layout.hpp"

namespace lockstep::internal {

struct Numbering {
  int n = 0;
  std::int64_t nodes = 0;
  std::int64_t copies = 0;
  Buffer<Part> parts;
  Buffer<Holding> holdings;
  Buffer<std::uint16_t> deep_layers;

  /// The same numbering in the memory of `execution`.
  Numbering on(const Execution& execution) const;
  LayoutView view() const;

  // The rest is for a numbering in host memory.

  const Part* parts_of(std::int64_t element) const { return &parts[element * parts_per_element]; }
  /// The node of each of an element's points.
  void nodes_of(std::int64_t element, std::span<std::int32_t> nodes_out) const;
  void gather(const double* nodes_in, std::int64_t element, double* values) const;
  /// The first half of assembly: each value goes to its node if the element owns it, else to a
  /// copy.
  void scatter(const double* values, std::int64_t element, double* nodes_out,
               double* copies_out) const;
};

/// Throws InputError if the mesh has more points than a Part can address.
Numbering number_nodes(const Topology& topology, std::int64_t elements, int n, int threads);

}  // namespace lockstep::internal
