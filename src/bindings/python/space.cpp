// Meshes and spaces.
#include <algorithm>
#include <functional>

#include <lockstep/mesh/labels.hpp>
#include <lockstep/variables.hpp>

#include <nanobind/stl/optional.h>

#include "bindings/python/bindings.hpp"
#include "bindings/python/host_arrays.hpp"
#include "bindings/python/request.hpp"
#include "request/mesh_changes.hpp"

namespace lockstep::python {
namespace {

void load(Mesh* mesh, nb::handle given) {
  const cli::SolveRequest request = request_of(given);
  new (mesh) Mesh(without_gil([&] { return cli::read_mesh(request, {}); }));
}

/// A copy with the request's map, regions, `only` and periodic links.
Mesh changed(const Mesh& mesh, nb::handle given) {
  const cli::SolveRequest request = request_of(given);
  const ReleasedGil released;
  cli::CaseParameters parameters(request.tree);
  Mesh copy = mesh;
  cli::MeshChanges(request, parameters).apply(copy);
  return copy;
}

nb::dict dict_of(const std::vector<std::pair<std::string, std::int64_t>>& counts) {
  nb::dict entries;
  for (const auto& [name, count] : counts) entries[to_python(name)] = count;
  return entries;
}

nb::dict labels_of(const Mesh& mesh) {
  return dict_of(without_gil([&] { return count_labels(mesh, Topology(mesh)); }));
}

nb::dict regions_of(const Mesh& mesh) {
  nb::dict regions;
  for (const Region& region : mesh.regions) {
    if (!region.elements.empty()) regions[to_python(region.name)] = region.elements.size();
  }
  return regions;
}

/// The files that the request names, with those of `earlier`.
void open_inputs(cli::Inputs* inputs, nb::handle given, const cli::Inputs* earlier,
                 const Communicator& ranks) {
  const cli::SolveRequest request = request_of(given);
  cli::Inputs opened = earlier != nullptr ? *earlier : cli::Inputs{};
  without_gil([&] { ranks.together([&] { opened = cli::open_inputs(request, opened); }); });
  new (inputs) cli::Inputs(with_absolute_paths(std::move(opened)));
}

Space on_mesh(const Mesh& mesh, nb::handle given, const cli::Inputs& inputs,
              const Communicator& ranks) {
  const cli::SolveRequest request = request_of(given);
  const ReleasedGil released;
  return cli::make_space(mesh, request, inputs, ranks, request.options.execution.threads);
}

Space on_elements(int order, const HostArray<std::int64_t>& numbers,
                  const HostArray<std::int64_t>& point_ids, const HostArray<double>& x,
                  const HostArray<double>& y, const HostArray<double>& z, const Communicator& ranks,
                  int threads) {
  const ReleasedGil released;
  return Space({order, span_of(numbers), span_of(point_ids), span_of(x), span_of(y), span_of(z)},
               ranks, threads);
}

std::vector<std::int64_t> element_numbers(const Space& space) {
  std::vector<std::int64_t> numbers(space.element_count());
  for (std::int64_t element = 0; element < space.element_count(); ++element) {
    numbers[element] = space.element_number(element);
  }
  return numbers;
}

/// All of x, then y, then z.
std::vector<double> joined(const std::array<std::vector<double>, 3>& axes) {
  std::vector<double> values;
  for (const auto& axis : axes) values.insert(values.end(), axis.begin(), axis.end());
  return values;
}

std::vector<double> coordinates(const Space& space) { return joined(space.coordinates()); }

nb::object mask(const Space& space, const nb::str& given) {
  const std::string labels = text_of(given);
  return to_numpy(without_gil([&] { return space.mask(labels); }));
}

/// The members of a lockstep.Faces, flat.
nb::tuple faces(const Space& space, const nb::str& given) {
  const std::string labels = text_of(given);
  FacePoints points = without_gil([&] { return space.face_points(labels); });
  std::vector<std::int64_t> elements;
  std::vector<std::int64_t> sides;
  for (const auto [element, face] : points.faces) {
    elements.push_back(element);
    sides.push_back(face);
  }
  return nb::make_tuple(to_numpy(std::move(elements)), to_numpy(std::move(sides)),
                        to_numpy(std::move(points.indices)), to_numpy(joined(points.normals)),
                        to_numpy(std::move(points.areas)));
}

/// Collective only if the formula has noise.
nb::object evaluate(const Space& space, const nb::str& text, const cli::CaseNode& tree,
                    const HostArray<double>& coordinates) {
  const Formula formula(text_of(text), {}, cli::CaseParameters(tree).all());
  const auto is_noise = [](const std::string& name) { return name.size() > 1; };
  const std::size_t points = space.points_per_element();
  std::vector<double> values(coordinates.size() / 3);
  without_gil([&] {
    const SpatialFunction function = std::ranges::any_of(formula.variables(), is_noise)
                                         ? on_space(space, formula)
                                         : SpatialFunction(formula);
    for (std::int64_t element = 0; element < space.element_count(); ++element) {
      const auto along = [&](int axis) {
        return span_of(coordinates).subspan(axis * values.size() + element * points, points);
      };
      function.evaluate_on({element, {}, {along(0), along(1), along(2)}},
                           std::span(values).subspan(element * points, points));
    }
  });
  return to_numpy(std::move(values));
}

template <auto compute>
nb::object as_array(const Space& space) {
  return to_numpy(without_gil([&] { return std::invoke(compute, space); }));
}

nb::object copy_to_numpy(std::span<const double> values) {
  return to_numpy(std::vector(values.begin(), values.end()));
}

}  // namespace

void bind_space(nb::module_& module) {
  nb::class_<Mesh>(module, "Mesh")
      .def("__init__", load, "request"_a)
      .def("changed", changed, "request"_a)
      .def_prop_ro("name", [](const Mesh& mesh) { return to_python(mesh.name); })
      .def_prop_ro("elements", &Mesh::element_count)
      .def_ro("dimension", &Mesh::dimension)
      .def_prop_ro("notes", [](const Mesh& mesh) { return to_python(mesh.notes); })
      .def("labels", labels_of)
      .def("regions", regions_of);

  nb::class_<cli::Inputs>(module, "Inputs")
      .def("__init__", open_inputs, "request"_a, "earlier"_a.none(), "ranks"_a);

  nb::class_<Space>(module, "Space")
      .def_prop_ro("own_elements", &Space::element_count)
      .def_prop_ro("notes", [](const Space& space) { return to_python(space.mesh().notes); })
      .def("describe", [](const Space& space) { return report_to_python(cli::describe(space)); })
      .def("survey",
           [](const Space& space) {
             return report_to_python(without_gil([&] { return cli::describe_with_survey(space); }));
           })
      .def("reference_points",
           [](const Space& space) { return copy_to_numpy(space.reference_points()); })
      .def("reference_weights",
           [](const Space& space) { return copy_to_numpy(space.reference_weights()); })
      .def("element_numbers", as_array<element_numbers>)
      .def("coordinates", as_array<coordinates>)
      .def("mass", as_array<&Space::mass>)
      .def("point_ids", as_array<&Space::point_ids>)
      .def("regions", [](const Space& space) { return dict_of(space.region_counts()); })
      .def("faces", faces, "labels"_a)
      .def("evaluate", evaluate, "formula"_a, "tree"_a, "coordinates"_a)
      .def("mask", mask, "labels"_a);

  module.def("space_on_mesh", on_mesh, "mesh"_a, "request"_a, "inputs"_a, "ranks"_a);
  module.def(
      "space_in_shares",
      [](nb::handle given, const Communicator& ranks) {
        return space_in_shares(request_of(given), ranks);
      },
      "request"_a, "ranks"_a);
  module.def("space_on_elements", on_elements, "order"_a, "numbers"_a, "point_ids"_a, "x"_a, "y"_a,
             "z"_a, "ranks"_a, "threads"_a);
}

}  // namespace lockstep::python
