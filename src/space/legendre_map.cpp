#include "space/legendre_map.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "basis/basis.hpp"

namespace lockstep::internal {
namespace {

using Line = std::array<double, max_side>;

/// The first `side` Legendre polynomials at one place.
struct Polynomials {
  Polynomials(int side, double q) {
    static constexpr Line ratios = [] {
      Line all{};
      for (int l = 1; l < max_side; ++l) all[l] = (l - 1.0) / l;
      return all;
    }();
    values[0] = slopes[1] = 1;
    values[1] = q;
    slopes[0] = 0;
    for (int l = 2; l < side; ++l) {
      const double raised = q * values[l - 1];
      values[l] = raised + ratios[l] * (raised - values[l - 2]);
      slopes[l] = slopes[l - 2] + (2 * l - 1) * values[l - 1];
    }
  }

  Line values;
  Line slopes;
};

/// The polynomials are orthogonal under the Gauss-Lobatto rule too, if it also gives their norms.
std::vector<double> make_transform(int side) {
  const Basis basis(side - 1);
  std::vector<double> matrix(side * side);
  for (int l = 0; l < side; ++l) {
    double norm = 0;
    for (int i = 0; i < side; ++i) {
      const double value = Polynomials(side, basis.points[i]).values[l];
      matrix[l * side + i] = basis.weights[i] * value;
      norm += matrix[l * side + i] * value;
    }
    for (int i = 0; i < side; ++i) matrix[l * side + i] /= norm;
  }
  return matrix;
}

/// [l * max_side + m] is the part of degree l in polynomial m on the upper half of its range.
std::vector<double> make_halving() {
  const std::vector<double> points = Basis(max_order).points;
  const std::span<const double> transform = legendre_transform(max_side);
  std::vector<double> matrix(max_side * max_side);
  for (int i = 0; i < max_side; ++i) {
    const Polynomials there(max_side, 0.5 * (1 + points[i]));
    for (int m = 0; m < max_side; ++m) {
      for (int l = 0; l <= m; ++l) {
        matrix[l * max_side + m] += transform[l * max_side + i] * there.values[m];
      }
    }
  }
  return matrix;
}

/// Transforms along the slowest axis, which becomes the fastest. The points are symmetric, so even
/// degrees need only the sums of opposite values, and odd ones the differences.
template <int Side>
void transform_slowest(std::span<const Point> in, Point* __restrict out) {
  constexpr int pairs = Side / 2;
  const double* matrix = legendre_transform(Side).data();
  const std::size_t lines = in.size() / Side;
  for (std::size_t line = 0; line < lines; ++line) {
    std::array<std::array<Point, pairs>, 2> folded;
    for (int i = 0; i < pairs; ++i) {
      const Point& low = in[line + i * lines];
      const Point& high = in[line + (Side - 1 - i) * lines];
      folded[0][i] = plus(low, high);
      folded[1][i] = minus(low, high);
    }
    for (int l = 0; l < Side; ++l) {
      const double* row = matrix + l * Side;
      Point sum = scaled(row[0], folded[l % 2][0]);
      for (int i = 1; i < pairs; ++i) sum = plus(sum, scaled(row[i], folded[l % 2][i]));
      if (Side % 2 == 1) sum = plus(sum, scaled(row[pairs], in[line + pairs * lines]));
      out[line * Side + l] = sum;
    }
  }
}

/// The sums of `count` points, `stride` apart, with the values and with the slopes as weights. The
/// small terms of high degree go first, so that only the last few additions round noticeably.
std::array<Point, 2> contract(const Polynomials& weights, int count, const Point* in, int stride) {
  Point value{};
  Point slope{};
  for (int l = count - 1; l > 0; --l) {
    value = plus(value, scaled(weights.values[l], in[l * stride]));
    slope = plus(slope, scaled(weights.slopes[l], in[l * stride]));
  }
  return {plus(value, in[0]), slope};
}

Point magnitudes(const Point& a) { return {std::abs(a[0]), std::abs(a[1]), std::abs(a[2])}; }

int stride_of(const LegendreMap& map, int axis) {
  return axis == 0 ? 1 : axis == 1 ? map.sides[0] : map.sides[0] * map.sides[1];
}

/// Halving shrinks the terms of high degree fastest, so small pieces become cheap.
void drop_negligible_degrees(LegendreMap& map, int axis) {
  const int stride = stride_of(map, axis);
  const int side = map.sides[axis];
  Line sizes{};
  for (int p = 0; p < std::ssize(map.terms); ++p) {
    sizes[p / stride % side] += std::ranges::max(magnitudes(map.terms[p]));
  }
  const double negligible = std::numeric_limits<double>::epsilon() * (sizes[0] + sizes[1]);
  int& kept = map.sides[axis];
  while (kept > 2 && sizes[kept - 1] <= negligible) --kept;
  std::size_t count = 0;
  for (int p = 0; p < std::ssize(map.terms); ++p) {
    if (p / stride % side < kept) map.terms[count++] = map.terms[p];
  }
  map.terms.resize(count);
}

}  // namespace

std::span<const double> legendre_transform(int side) {
  static const auto matrices = [] {
    std::array<std::vector<double>, max_side + 1> all;
    for (int n = 2; n <= max_side; ++n) all[n] = make_transform(n);
    return all;
  }();
  return matrices[side];
}

void transform_to_legendre(LegendreMap& map, std::vector<Point>& scratch) {
  static constexpr auto by_side = []<int... Index>(std::integer_sequence<int, Index...>) {
    return std::array{&transform_slowest<Index + 2>...};
  }(std::make_integer_sequence<int, max_side - 1>());
  scratch.resize(map.terms.size());
  for (const int axis : {2, 1, 0}) {
    by_side[map.sides[axis] - 2](map.terms, scratch.data());
    map.terms.swap(scratch);
  }
}

LegendreMap::Value LegendreMap::at(const Point& reference) const {
  const auto [nr, ns, nt] = sides;
  const Polynomials r(nr, reference[0]);
  const Polynomials s(ns, reference[1]);
  const Polynomials t(nt, reference[2]);
  Value sum{};
  for (int i = nr - 1; i >= 0; --i) {
    Point position{};
    Point along_s{};
    Point along_t{};
    for (int j = ns - 1; j >= 0; --j) {
      const auto [value, slope] = contract(t, nt, &terms[i + nr * j], nr * ns);
      position = plus(position, scaled(s.values[j], value));
      along_s = plus(along_s, scaled(s.slopes[j], value));
      along_t = plus(along_t, scaled(s.values[j], slope));
    }
    sum.position = plus(sum.position, scaled(r.values[i], position));
    sum.tangents[0] = plus(sum.tangents[0], scaled(r.slopes[i], position));
    sum.tangents[1] = plus(sum.tangents[1], scaled(r.values[i], along_s));
    sum.tangents[2] = plus(sum.tangents[2], scaled(r.values[i], along_t));
  }
  return sum;
}

Point LegendreMap::extents() const {
  Point sum{};
  for (std::size_t p = terms.size() - 1; p > 0; --p) sum = plus(sum, magnitudes(terms[p]));
  return sum;
}

double LegendreMap::extent(const Point& direction) const {
  double sum = 0;
  for (std::size_t p = terms.size() - 1; p > 0; --p) sum += std::abs(inner(direction, terms[p]));
  return sum;
}

Point LegendreMap::bends() const {
  const auto steepest = [](int l) { return 0.5 * l * (l + 1); };
  MapTangents sums{};
  const Point* next = terms.data();
  for (int k = 0; k < sides[2]; ++k) {
    for (int j = 0; j < sides[1]; ++j) {
      Point row{};
      for (int i = 0; i < sides[0]; ++i, ++next) {
        if (i + j + k < 2) continue;
        row = plus(row, magnitudes(*next));
        sums[0] = plus(sums[0], scaled(steepest(i), magnitudes(*next)));
      }
      sums[1] = plus(sums[1], scaled(steepest(j), row));
      sums[2] = plus(sums[2], scaled(steepest(k), row));
    }
  }
  return {length(sums[0]), length(sums[1]), length(sums[2])};
}

LegendreMap LegendreMap::half(int axis, bool upper) const {
  static const std::vector<double> halving = make_halving();
  const int stride = stride_of(*this, axis);
  LegendreMap part{sides, std::vector<Point>(terms.size())};
  for (int p = 0; p < std::ssize(terms); ++p) {
    const int l = p / stride % sides[axis];
    for (int m = sides[axis] - 1; m >= l; --m) {
      const double sign = upper || (m - l) % 2 == 0 ? 1 : -1;
      const Point term = scaled(sign * halving[l * max_side + m], terms[p + (m - l) * stride]);
      part.terms[p] = plus(part.terms[p], term);
    }
  }
  drop_negligible_degrees(part, axis);
  return part;
}

}  // namespace lockstep::internal
