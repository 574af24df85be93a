#include "space/point_set.hpp"

#include <algorithm>

#include "basis/polynomials.hpp"
#include "comm/failure.hpp"
#include "mesh/points.hpp"
#include "space/claims.hpp"

namespace lockstep::internal {
namespace {

/// Calls `visit(patch, geometry)` for each, with the geometry measured.
template <class Visit>
void for_each_patch(const PointSet& set, int threads, const Visit& visit) {
  const Space::Data& space = set.space.data();
  for_each_range(threads, std::ssize(set.patches), [&](std::int64_t begin, std::int64_t end) {
    ElementGeometry geometry(space.mesh, space.basis);
    for (std::int64_t patch = begin; patch < end; ++patch) {
      const std::int32_t element = set.patches[patch].element;
      if (patch == begin || element != set.patches[patch - 1].element) {
        geometry.measure(element, space.shapes[element]);
      }
      visit(patch, geometry);
    }
  });
}

PointSet probes_at(const Space& space, std::span<const Point> positions,
                   const std::vector<Location>& locations) {
  PointSet set{space, PointSet::Kind::probes, 1, {}};
  for (std::int64_t number = 0; number < std::ssize(positions); ++number) {
    const auto& [element, reference] = locations[number];
    if (element >= 0) set.probes.push_back({number, positions[number], reference});
  }
  // Neighbours then share their element's geometry and values.
  const auto element_of = [&](const PointSet::Probe& probe) {
    return locations[probe.number].element;
  };
  std::ranges::stable_sort(set.probes, {}, element_of);
  for (const PointSet::Probe& probe : set.probes) {
    set.patches.push_back({static_cast<std::int32_t>(element_of(probe))});
  }
  return set;
}

/// `along` has the basis's values at r, at s and at t.
double interpolate_with(int n, const std::vector<double>& along, const double* cube) {
  double sum = 0;
  const double* line = cube;
  for (int k = 0; k < n; ++k) {
    for (int j = 0; j < n; ++j, line += n) {
      double of_line = 0;
      for (int i = 0; i < n; ++i) of_line += along[i] * (line[i] - cube[0]);
      sum += along[n + j] * along[2 * n + k] * of_line;
    }
  }
  return cube[0] + sum;
}

}  // namespace

double interpolate_at(const Basis& basis, const Point& reference, const double* cube) {
  return interpolate_with(basis.n, interpolation_matrix(basis.points, reference), cube);
}

PointSet PointSet::of_elements(const Space& space) {
  return {space, Kind::elements, space.data().basis.cube(), {}};
}

PointSet PointSet::of_faces(const Space& space, std::vector<ElementFace> patches) {
  const int n = space.order() + 1;
  return {space, Kind::faces, n * n, std::move(patches)};
}

PointSet PointSet::in_regions(const Space& space, std::string_view regions) {
  PointSet set = of_elements(space);
  together(space.ranks(), [&] {
    for (const std::int32_t element : select_regions(space.mesh(), regions)) {
      set.patches.push_back({element});
    }
  });
  return set;
}

PointSet PointSet::on_faces(const Space& space, std::string_view labels, std::string_view regions) {
  PointSet set = of_faces(space);
  together(space.ranks(), [&] {
    const std::vector<std::int32_t> elements = select_regions(space.mesh(), regions);
    for (const ElementFace& face : space.data().domain->select_faces(labels)) {
      if (std::ranges::binary_search(elements, face.element)) set.patches.push_back(face);
    }
  });
  return set;
}

PointSet PointSet::at(const Space& space, std::span<const Point> positions, int threads) {
  return probes_at(space, positions, space.locate(positions, threads));
}

PointSet PointSet::inside(const Space& space, std::span<const Point> positions, int threads) {
  std::vector<internal::Probe> wanted;
  const bool is_layer = space.mesh().dimension == 2;
  for (const auto& [x, y, z] : positions) wanted.push_back({{x, y, is_layer ? 0 : z}});
  std::vector<Location> locations;
  for (const Claim& claim : Claims(space.data(), threads).settle(wanted, {.slack = wall_slack})) {
    locations.push_back(claim.location);
  }
  return probes_at(space, positions, locations);
}

std::vector<double> PointSet::weights(int threads) const {
  std::vector<double> all(size());
  for_each_patch(*this, threads, [&](std::int64_t patch, const ElementGeometry& geometry) {
    double* const out = &all[patch * per_patch];
    if (kind == Kind::faces) {
      std::ranges::copy(face_areas(space.data().basis, geometry, patches[patch].face), out);
    } else {
      for (int point = 0; point < per_patch; ++point) out[point] = geometry.mass(point);
    }
  });
  return all;
}

std::vector<double> PointSet::inverse_metric(int threads) const {
  const Basis& basis = space.data().basis;
  std::vector<double> all(9 * size());
  for_each_patch(*this, threads, [&](std::int64_t patch, const ElementGeometry& geometry) {
    std::vector<double> along;
    if (kind == Kind::probes) along = interpolation_matrix(basis.points, probes[patch].reference);
    for (int index = 0; index < per_patch; ++index) {
      const int point =
          kind == Kind::faces ? point_on_face(basis.n, patches[patch].face, index) : index;
      std::array<Point, 3> tangents;
      for (int entry = 0; entry < 9; ++entry) {
        const double* cube = geometry.tangents()[entry / 3][entry % 3].data();
        tangents[entry / 3][entry % 3] =
            kind == Kind::probes ? interpolate_with(basis.n, along, cube) : cube[point];
      }
      const double jacobian = inner(tangents[0], lockstep::cross(tangents[1], tangents[2]));
      for (int axis = 0; axis < 3; ++axis) {
        const Point cofactor = lockstep::cross(tangents[(axis + 1) % 3], tangents[(axis + 2) % 3]);
        for (int x = 0; x < 3; ++x) {
          all[(3 * x + axis) * size() + patch * per_patch + index] = cofactor[x] / jacobian;
        }
      }
    }
  });
  return all;
}

}  // namespace lockstep::internal
