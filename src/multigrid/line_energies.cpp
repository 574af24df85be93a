#include "multigrid/line_energies.hpp"

#include <cmath>
#include <deque>

#include "field/host_assembly.hpp"
#include "operators/element_diagonal.hpp"
#include "runtime/parallel.hpp"
#include "space/planar.hpp"

namespace lockstep::internal {
namespace {

/// What a point is to the line through it. Elements to which a node is the same have the same line
/// there, so their stiffness along it grounds nothing. That of all others does.
enum Role { inside, joint, inner_end, outer_end, role_count };

struct OwnLayer {
  const Layer* layer = nullptr;
  std::int64_t place = 0;         ///< Among the layers of all the rank's stacks.
  std::array<Role, 2> ends = {};  ///< In the direction of the stack.

  Role role(int k, int n) const { return k == 0 ? ends[0] : k == n - 1 ? ends[1] : inside; }
};

/// For each element; without a layer if it is in no stack.
std::vector<OwnLayer> own_layers(const Space::Data& space, const Stacks& stacks) {
  std::vector<OwnLayer> own(space.mesh.element_count());
  std::int64_t place = 0;
  for (const Stack& stack : stacks.own) {
    for (const Layer& layer : stack.layers) {
      const auto role_of = [&](int end, const Layer& outermost) {
        if (stack.is_ring || &layer != &outermost) return joint;
        const int face = 2 * layer.axis + (layer.is_reversed ? 1 - end : end);
        return space.connectivity.copy(layer.element, face_part(face)).count == 1 ? outer_end
                                                                                  : inner_end;
      };
      if (layer.element >= 0) {
        own[layer.element] = {
            &layer, place, {role_of(0, stack.layers.front()), role_of(1, stack.layers.back())}};
      }
      ++place;
    }
  }
  return own;
}

/// The parts of one element's diagonal, which are kept apart so that none is lost in another.
class DiagonalParts {
 public:
  DiagonalParts(const HostOperator& host, const DiagonalAndMeans& sizes)
      : host_(&host),
        reaction_(sizes.constant_reaction ? CoefficientField{*sizes.constant_reaction, {}}
                                          : host.reaction),
        diagonal_(host.space.data().basis, host.diffusivity, host.reaction) {}

  /// `along` gets the stiffness along that axis, if it is one, and `rest` all else.
  void compute(std::int64_t element, const ElementGeometry& geometry, int axis) {
    const int cube = host_->space.points_per_element();
    diagonal_.compute(element, geometry,
                      host_->planar ? planar_stretch(host_->space.mesh(), element) : 1.0);
    along.assign(cube, 0);
    rest.resize(cube);
    for (int point = 0; point < cube; ++point) {
      rest[point] = reaction_.at(element * cube + point) * geometry.mass(point);
    }
    for (int other = 0; other < 3; ++other)
      diagonal_.add_stiffness(other, other == axis ? along : rest);
  }

  double stiffness(int axis, int point) const { return diagonal_.principal(axis)[point]; }

  std::vector<double> along;
  std::vector<double> rest;

 private:
  const HostOperator* host_;
  CoefficientField reaction_;
  ElementDiagonal diagonal_;
};

/// An element's own stiffness along one line of a layer.
struct LineStiffness {
  double conductance = 0;
  double in_middle = 0;  ///< Its part of the diagonal there.
};

struct Diagonals {
  std::vector<Buffer<double>> groundings;  ///< For each role, what grounds a line at each node.
  std::vector<LineStiffness> lines;        ///< [layer][line]
};

Diagonals measure_diagonals(const HostOperator& host, const DiagonalAndMeans& sizes,
                            const std::vector<OwnLayer>& layers, std::size_t line_count,
                            int threads) {
  const int n = host.space.data().basis.n;
  const int lines = n * n;
  Diagonals found{{}, std::vector<LineStiffness>(line_count)};
  std::deque<HostAssembly> sums;
  for (int role = 0; role < role_count; ++role) sums.emplace_back(host.space, threads);
  const auto measure = [&, parts = DiagonalParts(host, sizes)](std::int64_t element,
                                                               ElementGeometry& geometry) mutable {
    const OwnLayer& own = layers[element];
    const int axis = own.layer != nullptr ? own.layer->axis : -1;
    parts.compute(element, geometry, axis);
    const auto points = axis >= 0 ? points_along_lines(*own.layer, n) : std::vector<int>();
    for (int role = 0; role < role_count; ++role) {
      std::vector<double> values = parts.rest;
      for (int index = 0; index < std::ssize(points); ++index) {
        if (own.role(index / lines, n) != role) values[points[index]] += parts.along[points[index]];
      }
      sums[role].contribute(element, values.data());
    }
    for (int index = 0; index < std::ssize(points); ++index) {
      LineStiffness& line = found.lines[own.place * lines + index % lines];
      line.conductance += parts.stiffness(axis, points[index]) / 4;
      if (index / lines == n / 2) line.in_middle = parts.along[points[index]];
    }
  };
  for_each_element(host.space.data(), threads, measure);
  for (const HostAssembly& sum : sums) {
    const Buffer<double>& total = found.groundings.emplace_back(sum.total());
    for (std::int64_t node = 0; node < sizes.robin.size(); ++node) total[node] += sizes.robin[node];
  }
  return found;
}

}  // namespace

std::vector<int> points_along_lines(const Layer& layer, int n) {
  const std::array strides{1, n, n * n};
  const int along_u = strides[layer.axis == 0 ? 1 : 0];
  const int along_v = strides[layer.axis == 2 ? 1 : 2];
  std::vector<int> points(static_cast<std::size_t>(n) * n * n);
  for (int index = 0; index < std::ssize(points); ++index) {
    const int u = index % n;
    const int v = index / n % n;
    const int k = index / (n * n);
    const std::array<int, 2> line = orient(layer.to_lines, u, v, n);
    points[line[0] + n * (line[1] + n * (layer.is_reversed ? n - 1 - k : k))] =
        u * along_u + v * along_v + k * strides[layer.axis];
  }
  return points;
}

LineEnergies measure_lines(const HostOperator& host, const DiagonalAndMeans& sizes,
                           const Stacks& stacks, int threads) {
  const Space::Data& space = host.space.data();
  const int n = space.basis.n;
  const int lines = n * n;
  const std::vector<OwnLayer> layers = own_layers(space, stacks);
  std::size_t line_count = 0;
  for (const Stack& stack : stacks.own) line_count += stack.layers.size() * lines;
  const Diagonals diagonals = measure_diagonals(host, sizes, layers, line_count, threads);
  const std::vector<Buffer<double>>& groundings = diagonals.groundings;
  LineEnergies energies{std::vector<double>(2 * line_count), std::vector<double>(2 * line_count)};

  const auto measure_layer = [&](std::int64_t element, const OwnLayer& own) {
    std::vector<std::int32_t> nodes(space.basis.cube());
    space.numbering.nodes_of(element, nodes);
    const std::vector<int> points = points_along_lines(*own.layer, n);
    for (int line = 0; line < lines; ++line) {
      const LineStiffness& stiffness = diagonals.lines[own.place * lines + line];
      const int middle = points[line + n / 2 * lines];
      const int sharers = space.connectivity.copy(element, part_of_point(middle, n)).count;
      // The elements that share the line are about as stiff along it as they are in its middle.
      const double all_along = groundings[joint][nodes[middle]] - groundings[inside][nodes[middle]];
      const double with_others = std::max(all_along / stiffness.in_middle, 1.0);
      std::array<double, 2> grounding{};
      for (int k = 0; k < n; ++k) {
        const std::int32_t node = nodes[points[line + k * lines]];
        const Role role = own.role(k, n);
        const double entry = host.fixed[node] ? HUGE_VAL : groundings[role][node];
        const double part = role == joint ? entry / 2 : entry;
        if (k < n - 1) grounding[0] += part * (1 - space.basis.points[k]) / 2;
        if (k > 0) grounding[1] += part * (1 + space.basis.points[k]) / 2;
      }
      for (int end = 0; end < 2; ++end) {
        const std::int64_t index = (2 * own.place + end) * lines + line;
        energies.conductances[index] = sharers * with_others * stiffness.conductance;
        energies.groundings[index] = sharers * grounding[end];
      }
    }
  };
  for_each_range(threads, std::ssize(layers), [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t element = begin; element < end; ++element) {
      if (layers[element].layer != nullptr) measure_layer(element, layers[element]);
    }
  });
  return energies;
}

}  // namespace lockstep::internal
