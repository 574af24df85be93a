#include <lockstep/space.hpp>

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <lockstep/agreement.hpp>
#include <lockstep/coop/exact_sum.hpp>
#include <lockstep/coop/float_mode.hpp>
#include <lockstep/error.hpp>

#include "comm/failure.hpp"
#include "mesh/face_labels.hpp"
#include "runtime/gpu_choice.hpp"
#include "runtime/parallel.hpp"
#include "space/space_data.hpp"
#include "space/triquadratic.hpp"

namespace lockstep {

using namespace internal;

namespace {

void check_jacobian(const Domain& domain, std::int64_t element, ElementGeometry& geometry) {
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
  const char* cause =
      *high < 0 ? "is not positive: the element is left-handed; reverse one of its axes"
      : *low <= noise * *high ? "is not positive: the element is tangled or collapsed; mend its "
                                "corners or curves, or refine the mesh there"
                              : "is out of range: rescale the mesh";
  throw InputError(fmt::format("{}: {}: the Jacobian, {:.3g} at ({:.6g}, {:.6g}, {:.6g}), {}",
                               domain.mesh.name, domain.element_name(element), *low,
                               geometry.position[0][point], geometry.position[1][point],
                               geometry.position[2][point], cause));
}

bool is_nearly_folded(Shape shape, const ElementGeometry& geometry) {
  // Too few points can bring a sound curved element's Jacobian close to zero, by chance.
  const auto [low, high] = std::ranges::minmax(geometry.jacobian);
  return low <= (shape == Shape::curved ? 1e-3 : 1e-12) * high;
}

void check_element(const char* call, std::int64_t element, std::int64_t count) {
  if (element >= 0 && element < count) return;
  throw InputError(fmt::format("{}: no element {} among {}", call, element, count));
}

std::shared_ptr<const Space::Data> make_data(const Communicator& ranks, int order, int threads,
                                             const std::function<Domain()>& make_domain) {
  const StrictFloatMode mode;
  std::shared_ptr<const Space::Data> data;
  collectively(ranks, [&] {
    check_same(ranks, {{"the order", order}});
    check_order(order);
    data = std::make_shared<Space::Data>(std::make_shared<Domain>(make_domain()), order,
                                         threads_of_rank(ranks, threads));
  });
  return data;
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

int internal::threads_of_rank(const Communicator& ranks, int wanted) {
  return resolve_threads(wanted == 0 && ranks.size() > 1 ? ranks.default_threads() : wanted);
}

double internal::exact_total(const Communicator& ranks, std::span<const double> values) {
  ExactSum total{};
  for (const double value : values) total.add(value);
  all_reduce(ranks, {&total, 1});
  return total.round();
}

Space::Data::Data(std::shared_ptr<const Domain> given, int order, int threads, Folded folded)
    : domain(std::move(given)),
      basis(order),
      shapes(mesh.element_count()),
      triquadratic(shapes.size()) {
  const bool may_be_triquadratic = basis.n == default_side && mesh.dimension == 3;
  std::vector<double> volumes(mesh.element_count());
  together(ranks(), [&] {
    numbering = number_nodes(connectivity, basis.n, threads);
    for_each_range(threads, mesh.element_count(), [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t element = begin; element < end; ++element) {
        shapes[element] = classify(mesh, element);
      }
    });
    for_each_element(*this, threads, [&](std::int64_t element, ElementGeometry& geometry) {
      if (folded == Folded::straightened && is_nearly_folded(shapes[element], geometry)) {
        shapes[element] = Shape::affine;
        geometry.measure(element, Shape::affine);
      }
      check_jacobian(*domain, element, geometry);
      triquadratic[element] = may_be_triquadratic && shapes[element] == Shape::curved &&
                              is_triquadratic(basis, geometry);
      double sum = 0;
      for (int point = 0; point < basis.cube(); ++point) sum += geometry.mass(point);
      volumes[element] = sum;
    });
  });
  volume = exact_total(ranks(), volumes);
  total_nodes = numbering.owned_nodes;
  all_reduce(ranks(), {&total_nodes, 1}, Reduction::sum);
}

Execution Space::Data::resolve(Execution wanted) const {
  wanted.threads = threads_of_rank(ranks(), wanted.threads);
  return on_present_gpu(lockstep::resolve(wanted));
}

Space::Space(Mesh mesh, int order, int threads)
    : Space(std::move(mesh), order, Communicator(), {}, threads) {}

Space::Space(Mesh mesh, int order, const Communicator& ranks, std::span<const int> partition,
             int threads)
    : data_(make_data(ranks, order, threads,
                      [&] { return domain_of(std::move(mesh), ranks, partition); })) {}

Space::Space(const OwnElements& elements, const Communicator& ranks, int threads)
    : data_(make_data(ranks, elements.order, threads, [&] { return domain_of(elements, ranks); })) {
}

const Topology& Space::topology() const {
  data_->domain->check_is_from_mesh();
  if (data_->domain->topology) return *data_->domain->topology;
  throw InputError("no rank of this space holds the whole mesh, and so none has its Topology");
}

std::int64_t Space::element_number(std::int64_t element) const {
  check_element("element_number", element, element_count());
  return data_->connectivity.numbers[element];
}

bool Space::has_labels() const { return data_->domain->labels != nullptr; }

std::vector<std::pair<std::string, std::int64_t>> Space::label_counts() const {
  return data_->domain->label_counts();
}

std::vector<std::pair<std::string, std::int64_t>> Space::region_counts() const {
  return data_->domain->region_counts;
}

std::vector<BoundaryFace> Space::labelled_faces(std::string_view labels) const {
  data_->domain->check_is_from_mesh();
  return data_->domain->labels->select(labels);
}

const Communicator& Space::ranks() const { return data_->ranks(); }
const Mesh& Space::mesh() const { return data_->mesh; }
std::int64_t Space::total_element_count() const { return data_->domain->total_elements; }
std::int64_t Space::total_node_count() const { return data_->total_nodes; }
int Space::order() const { return data_->basis.n - 1; }
std::int64_t Space::element_count() const { return data_->mesh.element_count(); }
std::int64_t Space::points_per_element() const { return data_->basis.cube(); }
std::int64_t Space::node_count() const { return data_->numbering.nodes; }
std::span<const double> Space::reference_points() const { return data_->basis.points; }
std::span<const double> Space::reference_weights() const { return data_->basis.weights; }
double Space::volume() const { return data_->volume; }

void Space::gather(std::span<const double> nodes, std::int64_t element,
                   std::span<double> values) const {
  check_element("gather", element, element_count());
  if (std::ssize(nodes) != node_count() || std::ssize(values) != points_per_element()) {
    throw InputError(fmt::format("gather needs {} nodes and room for {} values, not {} and {}",
                                 node_count(), points_per_element(), nodes.size(), values.size()));
  }
  data_->numbering.gather(nodes.data(), element, values.data());
}

}  // namespace lockstep
