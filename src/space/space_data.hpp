// What a Space holds, and the loop over its elements that set-up code uses.
#pragma once

#include <functional>
#include <vector>

#include <lockstep/space.hpp>

#include "space/basis.hpp"
#include "space/element_geometry.hpp"
#include "space/numbering.hpp"

namespace lockstep {

struct Space::Data {
  Mesh mesh;
  Topology topology;
  internal::Basis basis;
  internal::Numbering numbering;
  std::vector<Shape> shapes;
  double volume = 0;

  Data(Mesh given_mesh, int order, int threads);
};

namespace internal {

/// Calls `visit(element, geometry)` for each element, in parallel, with the geometry measured. Each
/// thread works with a copy of `visit`, so that what it captures by value can serve as scratch.
void for_each_element(const Space::Data& space, int threads,
                      const std::function<void(std::int64_t, ElementGeometry&)>& visit);

/// The sum of the exact values, rounded once.
double exact_total(std::span<const double> values);

}  // namespace internal
}  // namespace lockstep
