#include "space/element_geometry.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "space/layout.hpp"
#include "space/planar.hpp"

namespace lockstep::internal {

void add_contraction(int n, int axis, const double* matrix, const double* __restrict in,
                     double* __restrict out) {
  const int stride = stride_along(axis, n);
  for (int block = 0; block < n * n * n; block += n * stride) {
    for (int l = 0; l < n; ++l) {
      const double* source = in + block + l * stride;
      if (axis == 0) {
        for (int i = 0; i < n; ++i) out[block + i] += matrix[i * n + l] * *source;
        continue;
      }
      for (int i = 0; i < n; ++i) {
        double* target = out + block + i * stride;
        for (int point = 0; point < stride; ++point) {
          target[point] += matrix[i * n + l] * source[point];
        }
      }
    }
  }
}

ElementGeometry::ElementGeometry(const Mesh& mesh, const Basis& basis)
    : jacobian(basis.cube()), mesh_(mesh), basis_(basis), weights_(basis.cube()) {
  position.fill(jacobian);
  cofactor.fill(position);
  tangent_.fill(position);
  const int n = basis.n;
  for (int point = 0; point < basis.cube(); ++point) {
    weights_[point] = basis.weight(point % n, point / n % n, point / (n * n));
  }
}

void ElementGeometry::locate(std::int64_t element) {
  if (element == located_) return;
  element_points(mesh_, element, basis_.points, position[0], position[1], position[2]);
  located_ = element;
}

void ElementGeometry::tangents_from_corners(std::int64_t element, Shape shape) {
  const TrilinearMap map = trilinear_map(mesh_, element);
  const int n = shape == Shape::affine ? 1 : basis_.n;
  const std::vector<double>& z = basis_.points;
  for (int x = 0; x < 3; ++x) {
    std::array<double, 8> c = map[x];
    if (shape == Shape::affine) c[3] = c[5] = c[6] = c[7] = 0;
    for (int k = 0; k < n; ++k) {
      for (int j = 0; j < n; ++j) {
        const int row = n * (j + n * k);
        for (int i = 0; i < n; ++i) {
          tangent_[0][x][row + i] = c[1] + c[5] * z[k] + (c[3] + c[7] * z[k]) * z[j];
          tangent_[1][x][row + i] = c[2] + c[6] * z[k] + (c[3] + c[7] * z[k]) * z[i];
          tangent_[2][x][row + i] = c[4] + c[6] * z[j] + (c[5] + c[7] * z[j]) * z[i];
        }
      }
    }
  }
}

void ElementGeometry::tangents_from_points(std::int64_t element) {
  locate(element);
  for (int x = 0; x < 3; ++x) {
    // Offsets from a corner lose less to cancellation than coordinates far from the origin.
    Cube& offsets = jacobian;
    const double origin = position[x][0];
    std::ranges::transform(position[x], offsets.begin(), [&](double at) { return at - origin; });
    for (int axis = 0; axis < 3; ++axis) {
      std::ranges::fill(tangent_[axis][x], 0.0);
      add_contraction(basis_.n, axis, basis_.derivative.data(), offsets.data(),
                      tangent_[axis][x].data());
    }
  }
  if (mesh_.dimension != 2) return;
  // The layer's thickness has nothing to do with the mesh's unit, so the rounding of x and y could
  // be a large slope along it, and that of z a large slope across it.
  for (const auto& [axis, x] : {std::pair(2, 0), {2, 1}, {0, 2}, {1, 2}}) {
    const auto [low, high] = std::ranges::minmax(position[x]);
    const double noise = planar_noise * std::max(high, -low);
    std::ranges::replace_if(
        tangent_[axis][x], [noise](double slope) { return std::abs(slope) <= noise; }, 0.0);
  }
}

void ElementGeometry::measure(std::int64_t element, Shape shape) {
  if (shape == Shape::curved) {
    tangents_from_points(element);
  } else {
    tangents_from_corners(element, shape);
  }
  // All points of an affine element are like its first.
  const int points = shape == Shape::affine ? 1 : basis_.cube();
  for (int axis = 0; axis < 3; ++axis) {
    const auto& first = tangent_[(axis + 1) % 3];
    const auto& second = tangent_[(axis + 2) % 3];
    for (int x = 0; x < 3; ++x) {
      const int y = (x + 1) % 3;
      const int z = (x + 2) % 3;
      for (int point = 0; point < points; ++point) {
        cofactor[axis][x][point] =
            first[y][point] * second[z][point] - first[z][point] * second[y][point];
      }
    }
  }
  for (int point = 0; point < points; ++point) {
    jacobian[point] = tangent_[0][0][point] * cofactor[0][0][point] +
                      tangent_[0][1][point] * cofactor[0][1][point] +
                      tangent_[0][2][point] * cofactor[0][2][point];
  }
  if (shape != Shape::affine) return;
  const auto spread = [](Cube& cube) { std::ranges::fill(cube, double{cube[0]}); };
  spread(jacobian);
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::for_each(tangent_[axis], spread);
    std::ranges::for_each(cofactor[axis], spread);
  }
}

std::array<double, 6> ElementGeometry::metric(int point, double stretch) const {
  const double inverse = 1 / jacobian[point];
  const auto product = [&](int a, int b) {
    return inverse * (cofactor[a][0][point] * cofactor[b][0][point] +
                      cofactor[a][1][point] * cofactor[b][1][point] +
                      cofactor[a][2][point] * cofactor[b][2][point]);
  };
  return {product(0, 0), product(1, 1),           product(2, 2) * stretch * stretch,
          product(0, 1), product(0, 2) * stretch, product(1, 2) * stretch};
}

}  // namespace lockstep::internal
