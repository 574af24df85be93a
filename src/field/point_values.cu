#include "field/point_values.hpp"

#include <lockstep/for_each.hpp>

#include "basis/polynomials.hpp"
#include "field/assembly.hpp"
#include "runtime/number.hpp"
#include "space/column_parts.hpp"

namespace lockstep::internal {
namespace {

/// Derivatives are taken of differences, so that an offset costs no digits.
struct Sample {
  PointSet::Kind kind;
  int n;
  int per_patch;
  std::int64_t count;
  const ElementFace* patches;
  const Part* parts;
  const double* table;
  const double* metric;  ///< Null for values.
  const double* u;
  double* out;

  LOCKSTEP_DEVICE double at(std::int32_t element, int i, int j, int k) const {
    return *ColumnParts<>(parts, element, i, j, n).node(u, k);
  }

  LOCKSTEP_DEVICE void finish(std::int64_t item, double value, const Triple<double>& slopes) const {
    out[item] =
        metric == nullptr
            ? value
            : dot(Triple<double>{{metric[item], metric[count + item], metric[2 * count + item]}},
                  slopes);
  }

  LOCKSTEP_DEVICE void at_point(std::int64_t item, std::int32_t element, int point) const {
    const int i = point % n;
    const int j = point / n % n;
    const int k = point / (n * n);
    const double value = at(element, i, j, k);
    Triple<double> slopes{};
    for (int l = 0; l < n && metric != nullptr; ++l) {
      slopes[0] = mul_add(table[i * n + l], at(element, l, j, k) - value, slopes[0]);
      slopes[1] = mul_add(table[j * n + l], at(element, i, l, k) - value, slopes[1]);
      slopes[2] = mul_add(table[k * n + l], at(element, i, j, l) - value, slopes[2]);
    }
    finish(item, value, slopes);
  }

  LOCKSTEP_DEVICE void at_probe(std::int64_t item, std::int32_t element) const {
    const double* r = table + item * 6 * n;
    const double* s = r + 2 * n;
    const double* t = s + 2 * n;
    const double first = at(element, 0, 0, 0);
    double value = 0;
    Triple<double> slopes{};
    for (int column = 0; column < n * n; ++column) {
      const int i = column % n;
      const int j = column / n;
      const ColumnParts<> places(parts, element, i, j, n);
      double along_t = 0;
      double slope = 0;
      for (int k = 0; k < n; ++k) {
        along_t = mul_add(t[k], *places.node(u, k) - first, along_t);
        slope = mul_add(t[n + k], *places.node(u, k) - first, slope);
      }
      value = mul_add(r[i] * s[j], along_t, value);
      slopes[0] = mul_add(r[n + i] * s[j], along_t, slopes[0]);
      slopes[1] = mul_add(r[i] * s[n + j], along_t, slopes[1]);
      slopes[2] = mul_add(r[i] * s[j], slope, slopes[2]);
    }
    finish(item, first + value, slopes);
  }

  LOCKSTEP_DEVICE void operator()(std::int64_t item) const {
    const ElementFace patch = patches[item / per_patch];
    const auto index = static_cast<int>(item % per_patch);
    if (kind == PointSet::Kind::probes) return at_probe(item, patch.element);
    at_point(item, patch.element,
             kind == PointSet::Kind::faces ? point_on_face(n, patch.face, index) : index);
  }
};

std::vector<double> table_for(const PointSet& points) {
  const Basis& basis = points.space.data().basis;
  if (points.kind != PointSet::Kind::probes) return basis.derivative;
  std::vector<double> table(points.probes.size() * 6 * basis.n);
  double* row = table.data();
  for (const PointSet::Probe& probe : points.probes) {
    for (const double at : probe.reference) {
      for (int l = 0; l < basis.n; ++l) {
        const ValueAndSlope polynomial = lagrange(basis.points, l, at);
        row[l] = polynomial.value;
        row[basis.n + l] = polynomial.slope;
      }
      row += 2 * basis.n;
    }
  }
  return table;
}

}  // namespace

PointValues::PointValues(NodeSpace nodes, const PointSet& points, bool with_derivatives)
    : nodes_(std::move(nodes)),
      kind_(points.kind),
      per_patch_(points.per_patch),
      patches_(Buffer<ElementFace>::copy_of(nodes_.execution(), points.patches)),
      table_(Buffer<double>::copy_of(nodes_.execution(), table_for(points))) {
  if (!with_derivatives) return;
  const Execution& on = nodes_.execution();
  inverse_metric_ = Buffer<double>::copy_of(on, points.inverse_metric(on.threads));
}

void PointValues::sample(std::span<double> out, const NodeVector<double>& u, int axis) const {
  const std::int64_t count = std::ssize(out);
  const double* metric = axis < 0 ? nullptr : inverse_metric_.data() + 3 * axis * count;
  if (kind_ == PointSet::Kind::probes && nodes_.execution().backend == Backend::cpu) {
    return sample_probes_on_cpu(out, u.data(), metric);
  }
  for_each(nodes_.execution(), count,
           Sample{kind_, nodes_.ranges().side, per_patch_, count, patches_.data(), parts_of(nodes_),
                  table_.data(), metric, u.data(), out.data()});
}

}  // namespace lockstep::internal
