#include "io/field/resampler.hpp"

#include <lockstep/mesh/nodal.hpp>

#include "basis/polynomials.hpp"

namespace lockstep::field {

Resampler::Resampler(int from_order, int dimension, int to_order) : n_(to_order + 1) {
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double> nodes =
        axis < dimension ? lobatto_nodes(from_order) : std::vector{0.0};
    value_[axis].columns = slope_[axis].columns = nodes.size();
    for (const double at : lobatto_nodes(to_order)) {
      for (std::size_t l = 0; l < nodes.size(); ++l) {
        const internal::ValueAndSlope weight = internal::lagrange(nodes, l, at);
        value_[axis].entries.push_back(weight.value);
        slope_[axis].entries.push_back(weight.slope);
      }
    }
  }
}

std::vector<double> Resampler::values(std::span<const double> given) const {
  if (value_[0].columns == n_ && value_[2].columns == n_) return {given.begin(), given.end()};
  return apply({given.begin(), given.end()}, -1);
}

std::array<std::vector<double>, 3> Resampler::slopes(std::span<const double> given) const {
  // Offsets lose less to cancellation, and give a constant no slope at all.
  std::vector<double> offsets(given.begin(), given.end());
  for (double& offset : offsets) offset -= given[0];
  return {apply(offsets, 0), apply(offsets, 1), apply(offsets, 2)};
}

std::vector<double> Resampler::apply(std::vector<double> values, int differentiated_axis) const {
  // Each pass treats the fastest axis and makes it the slowest, so three restore the layout.
  for (int axis = 0; axis < 3; ++axis) {
    const Matrix& matrix = axis == differentiated_axis ? slope_[axis] : value_[axis];
    const std::size_t lines = values.size() / matrix.columns;
    std::vector<double> next(n_ * lines);
    for (std::size_t i = 0; i < n_; ++i) {
      for (std::size_t l = 0; l < matrix.columns; ++l) {
        const double weight = matrix.entries[i * matrix.columns + l];
        for (std::size_t line = 0; line < lines; ++line) {
          next[i * lines + line] += weight * values[line * matrix.columns + l];
        }
      }
    }
    values = std::move(next);
  }
  return values;
}

}  // namespace lockstep::field
