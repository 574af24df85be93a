#include "formula/sampling.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include <lockstep/error.hpp>

#include "formula/own_side.hpp"
#include "runtime/parallel.hpp"

namespace lockstep::internal {
namespace {

using Coordinates = std::array<std::vector<double>, 3>;

bool is_allowed(double value, Allowed allowed) {
  if (allowed == Allowed::anything) return true;
  if (!std::isfinite(value)) return false;
  return allowed == Allowed::finite || value > 0 ||
         (allowed == Allowed::non_negative && value == 0);
}

[[noreturn]] void refuse(const Datum& datum, double value, const std::string& place) {
  const char* rule = !std::isfinite(value)                ? "be a finite number"
                     : datum.allowed == Allowed::positive ? "be positive"
                                                          : "not be negative";
  const std::string shown = std::isnan(value) ? "NaN" : fmt::format("{:.6g}", value);
  throw InputError(fmt::format("{} is {}{}, but must {}", datum.name, shown, place, rule));
}

void check(const Datum& datum, std::int64_t element, const Coordinates& at,
           std::span<const double> values) {
  for (std::size_t point = 0; point < values.size(); ++point) {
    if (is_allowed(values[point], datum.allowed)) continue;
    refuse(datum, values[point],
           fmt::format(" at ({:.6g}, {:.6g}, {:.6g}) in {}", at[0][point], at[1][point],
                       at[2][point], datum.space.domain->element_name(element)));
  }
}

void evaluate(const Datum& datum, const ElementPoints& at, std::span<double> values) {
  const std::optional<Space>& tied_to = datum.function.space();
  if (tied_to && &tied_to->data() != &datum.space) {
    throw InputError(datum.name + " belongs to another space");
  }
  datum.function.evaluate_on(at, values);
}

/// `values` are those of a whole element.
void take_own_side(const Datum& datum, std::int64_t element, const ElementGeometry& geometry,
                   int face, std::span<double> values) {
  const auto& [x, y, z] = geometry.position;
  OwnSide(datum.space.basis.points, datum.space.mesh.dimension)
      .take({x, y, z}, values, face, [&](auto points, const auto& at, auto out) {
        evaluate(datum, {element, std::vector<int>(points.begin(), points.end()), at, face}, out);
      });
}

Coordinates positions_of(std::span<const int> points, const ElementGeometry& geometry) {
  Coordinates chosen;
  for (int axis = 0; axis < 3; ++axis) {
    for (const int point : points) chosen[axis].push_back(geometry.position[axis][point]);
  }
  return chosen;
}

}  // namespace

void check_values(const Space::Data& space, const std::string& name, Allowed allowed,
                  std::span<const double> values, int threads) {
  const int cube = space.basis.cube();
  for_each_range(threads, std::ssize(values), [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t index = begin; index < end; ++index) {
      if (is_allowed(values[index], allowed)) continue;
      const std::int64_t element = index / cube;
      ElementGeometry geometry(space.mesh, space.basis);
      geometry.locate(element);
      check({space, name, 0.0, allowed}, element, geometry.position,
            values.subspan(element * cube, cube));
    }
  });
}

void Datum::sample(std::int64_t element, ElementGeometry& geometry,
                   std::span<double> values) const {
  if (const auto everywhere = constant()) {
    std::ranges::fill(values, *everywhere);
    return;
  }
  geometry.locate(element);
  const auto& [x, y, z] = geometry.position;
  evaluate(*this, {element, {}, {x, y, z}}, values);
  take_own_side(*this, element, geometry, -1, values);
  check(*this, element, geometry.position, values);
}

std::vector<double> Datum::sample_at(std::int64_t element, ElementGeometry& geometry,
                                     std::span<const int> points, int face) const {
  geometry.locate(element);
  const Coordinates at = positions_of(points, geometry);
  std::vector<double> values(points.size());
  evaluate(*this, {element, points, {at[0], at[1], at[2]}, face}, values);
  check(*this, element, at, values);
  return values;
}

std::vector<double> Datum::sample_face(std::int64_t element, ElementGeometry& geometry,
                                       int face) const {
  const std::vector<int> points = points_on_face(space.basis.n, face);
  std::vector<double> values =
      Datum{space, name, function, Allowed::anything}.sample_at(element, geometry, points, face);
  if (!function.constant()) {
    std::vector<double> cube(space.basis.cube());
    for (std::size_t index = 0; index < points.size(); ++index) cube[points[index]] = values[index];
    take_own_side(*this, element, geometry, face, cube);
    for (std::size_t index = 0; index < points.size(); ++index) values[index] = cube[points[index]];
  }
  check(*this, element, positions_of(points, geometry), values);
  return values;
}

std::vector<double> Datum::sample(const PointSet& points, int threads) const {
  std::vector<double> values(points.size());
  for_each_range(threads, std::ssize(points.patches), [&](std::int64_t begin, std::int64_t end) {
    ElementGeometry geometry(space.mesh, space.basis);
    std::vector<double> cube(space.basis.cube());
    for (std::int64_t patch = begin; patch < end; ++patch) {
      const auto [element, face] = points.patches[patch];
      const auto out = std::span(values).subspan(patch * points.per_patch, points.per_patch);
      if (points.kind == PointSet::Kind::faces) {
        std::ranges::copy(sample_face(element, geometry, face), out.begin());
      } else if (points.kind == PointSet::Kind::elements) {
        sample(element, geometry, out);
      } else if (function.space()) {
        const bool is_new = patch == begin || element != points.patches[patch - 1].element;
        if (is_new) sample(element, geometry, cube);
        out[0] = interpolate_at(space.basis, points.probes[patch].reference, cube.data());
      } else {
        const auto& [x, y, z] = points.probes[patch].position;
        function.evaluate({&x, 1}, {&y, 1}, {&z, 1}, out);
      }
    }
  });
  return values;
}

std::optional<double> Datum::constant() const {
  const std::optional<double> value = function.constant();
  if (value && !is_allowed(*value, allowed)) refuse(*this, *value, " everywhere");
  return value;
}

}  // namespace lockstep::internal
