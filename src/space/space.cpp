#include <lockstep/space.hpp>

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <lockstep/coop/exact_sum.hpp>
#include <lockstep/coop/float_mode.hpp>
#include <lockstep/error.hpp>

#include "runtime/parallel.hpp"
#include "space/space_data.hpp"

namespace lockstep {

using namespace internal;

namespace {

void check_jacobian(const Mesh& mesh, std::int64_t element, ElementGeometry& geometry) {
  // Kernels round differently from set-up, and must not meet a zero where this met noise.
  constexpr double noise = 1e-13;
  // They also form fourth powers of lengths.
  constexpr double smallest = 1e-180;
  constexpr double largest = 1e180;

  const auto [low, high] = std::ranges::minmax_element(geometry.jacobian);
  const auto in_range = [](double value) { return value >= smallest && value <= largest; };
  if (*low > noise * *high && std::ranges::all_of(geometry.jacobian, in_range)) return;

  const auto point = low - geometry.jacobian.begin();
  geometry.locate(element);
  const char* cause = *high < 0 ? "is not positive: the element is left-handed"
                      : *low <= noise * *high
                          ? "is not positive: the element is tangled or collapsed"
                          : "is out of range: rescale the mesh";
  throw InputError(
      fmt::format("{}: element {}: the Jacobian, {:.3g} at ({:.6g}, {:.6g}, {:.6g}), {}", mesh.name,
                  element + 1, *low, geometry.position[0][point], geometry.position[1][point],
                  geometry.position[2][point], cause));
}

}  // namespace

void internal::for_each_element(const Space::Data& space, int threads,
                                const std::function<void(std::int64_t, ElementGeometry&)>& visit) {
  for_each_range(threads, space.mesh.element_count(), [&](std::int64_t begin, std::int64_t end) {
    const auto own_visit = visit;  // NOLINT(performance-unnecessary-copy-initialization)
    ElementGeometry geometry(space.mesh, space.basis);
    for (std::int64_t element = begin; element < end; ++element) {
      geometry.measure(element, space.shapes[element]);
      own_visit(element, geometry);
    }
  });
}

double internal::exact_total(std::span<const double> values) {
  ExactSum total{};
  for (const double value : values) total.add(value);
  return total.round();
}

Space::Data::Data(Mesh given_mesh, int order, int threads)
    : mesh(std::move(given_mesh)),
      topology(mesh),
      basis(order),
      numbering(number_nodes(topology, mesh.element_count(), basis.n, threads)),
      shapes(mesh.element_count()) {
  for_each_range(threads, mesh.element_count(), [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t element = begin; element < end; ++element) {
      shapes[element] = classify(mesh, element);
    }
  });
  std::vector<double> volumes(mesh.element_count());
  for_each_element(*this, threads, [&](std::int64_t element, ElementGeometry& geometry) {
    check_jacobian(mesh, element, geometry);
    double sum = 0;
    for (int point = 0; point < basis.cube(); ++point) sum += geometry.mass(point);
    volumes[element] = sum;
  });
  volume = exact_total(volumes);
}

Space::Space(Mesh mesh, int order, int threads) {
  const StrictFloatMode mode;
  data_ = std::make_shared<Data>(std::move(mesh), checked_order(order), resolve_threads(threads));
}

const Mesh& Space::mesh() const { return data_->mesh; }
const Topology& Space::topology() const { return data_->topology; }
int Space::order() const { return data_->basis.n - 1; }
std::int64_t Space::element_count() const { return data_->mesh.element_count(); }
std::int64_t Space::points_per_element() const { return data_->basis.cube(); }
std::int64_t Space::node_count() const { return data_->numbering.nodes; }
std::span<const double> Space::reference_points() const { return data_->basis.points; }
std::span<const double> Space::reference_weights() const { return data_->basis.weights; }
double Space::volume() const { return data_->volume; }

void Space::gather(std::span<const double> nodes, std::int64_t element,
                   std::span<double> values) const {
  if (element < 0 || element >= element_count()) {
    throw InputError(fmt::format("gather: no element {} among {}", element, element_count()));
  }
  if (std::ssize(nodes) != node_count() || std::ssize(values) != points_per_element()) {
    throw InputError(fmt::format("gather needs {} nodes and room for {} values, not {} and {}",
                                 node_count(), points_per_element(), nodes.size(), values.size()));
  }
  data_->numbering.gather(nodes.data(), element, values.data());
}

}  // namespace lockstep
