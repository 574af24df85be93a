// lockstep.Flow.
#include <utility>

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "bindings/python/bindings.hpp"
#include "bindings/python/field_call.hpp"
#include "bindings/python/host_arrays.hpp"
#include "bindings/python/ranks.hpp"
#include "bindings/python/request.hpp"
#include "bindings/python/turns.hpp"
#include "request/run/flow_case.hpp"
#include "request/same_request.hpp"

namespace lockstep::python {
namespace {

/// The case is checked before `make_space` reads its mesh.
Flow make_flow(const cli::RunRequest& request, const Communicator& ranks, nb::handle make_space) {
  std::optional<cli::FlowCase> parsed;
  together(ranks, [&] { parsed.emplace(request); });
  without_gil([&] { cli::check_same_run_request(ranks, request); });
  const auto space = nb::cast<Space>(make_space());
  const ReleasedGil released;
  return with_case_lines(request, [&] {
    const FlowProblem problem = parsed->on(space, request.restart.has_value());
    return request.restart ? Flow(space, problem, parsed->options(), *request.restart)
                           : Flow(space, problem, parsed->options());
  });
}

/// It works on the default stream of the GPU that was current when it was made.
class BoundFlow {
 public:
  BoundFlow(nb::handle request, const Communicator& ranks, nb::handle make_space)
      : flow_(make_flow(run_request_of(request), ranks, make_space)),
        device_(flow_.nodes().execution().backend == Backend::cuda ? current_gpu() : host) {}

  /// Runs a collective call of the flow, without the GIL.
  template <class Work>
  auto call(const Work& work) {
    const std::scoped_lock turn(turns_);
    check_mpi_is_running(space().ranks());
    const ReleasedGil released;
    const detail::CurrentGpu current(device_);
    return work(flow_);
  }

  /// Ctrl-C stops all ranks after the same whole step.
  void advance(std::int64_t steps, double until) {
    for (; steps > 0 && !call([&](const Flow& flow) { return flow.has_reached(until); }); --steps) {
      call([](Flow& flow) { flow.advance(); });
      together(space().ranks(), check_signals);
    }
  }

  void set(bool is_force, nb::handle given) {
    const std::scoped_lock turn(turns_);
    FieldCall arrays(is_force ? "set_force" : "set_inflow", FieldLayout::of(space()));
    ConstVectorField vector;
    together(space().ranks(), [&] {
      vector = arrays.fields(is_force ? "force" : "velocity", given);
      direct(arrays);
    });
    arrays.run([&](ReleasedGil&) {
      const detail::CurrentGpu current(device_);
      is_force ? flow_.set_force(vector) : flow_.set_inflow(vector);
    });
  }

  /// Into an array on the GPU.
  void expand(const std::string& name, nb::handle given) {
    const NodeVector<double> vector = call([&](const Flow& flow) {
      const std::size_t axis = std::string_view("uvw").find(name);
      if (name.size() == 1 && axis < 3) return flow.velocity().component(static_cast<int>(axis));
      return name == "p" ? flow.pressure() : flow.scalar(name);
    });
    const std::scoped_lock turn(turns_);
    FieldCall arrays("field", FieldLayout::of(space()));
    const Field out = arrays.updated_field("out", given);
    direct(arrays);
    arrays.run([&](ReleasedGil&) { flow_.nodes().expand(out, vector); });
  }

  std::string_view backend() const { return backend_name(flow_.nodes().execution().backend); }

 private:
  const Space& space() const { return flow_.nodes().space(); }

  void direct(Call& arrays) const {
    if (arrays.device() != host && arrays.device() != device_) {
      arrays.refuse("this flow is on " + device_name(device_) + ", and cannot take arrays on " +
                    device_name(arrays.device()));
    }
    arrays.use_stream(flow_.nodes().execution().stream);
  }

  Flow flow_;
  Device device_;
  Turns turns_;
};

nb::dict columns_to_python(std::vector<CsvColumn> columns) {
  nb::dict found;
  for (CsvColumn& column : columns) {
    found[to_python(column.name)] = to_numpy(std::move(column.values));
  }
  return found;
}

void bind_readings(nb::class_<BoundFlow>& bound) {
  bound
      .def("last_step",
           [](BoundFlow& self) {
             return self.call([](const Flow& flow) { return flow.last_step(); });
           })
      .def("notes",
           [](BoundFlow& self) {
             return to_python(self.call([](const Flow& flow) { return flow.notes(); }));
           })
      .def(
          "evaluate",
          [](BoundFlow& self, const std::string& text) {
            return to_numpy(self.call([&](const Flow& flow) { return flow.evaluate(text); }));
          },
          "formula"_a)
      .def(
          "average",
          [](BoundFlow& self, const std::string& name) {
            return to_numpy(self.call([&](const Flow& flow) { return flow.average(name); }));
          },
          "name"_a)
      .def(
          "profile",
          [](BoundFlow& self, const std::string& text, const std::vector<std::string>& names) {
            return columns_to_python(
                self.call([&](const Flow& flow) { return flow.profile(text, names); }));
          },
          "coordinate"_a, "names"_a)
      .def("monitors", [](BoundFlow& self) {
        std::vector<CsvColumn> columns;
        for (auto& [name, values] :
             self.call([](const Flow& flow) { return flow.read_monitors(); })) {
          columns.push_back({name, std::move(values)});
        }
        return columns_to_python(std::move(columns));
      });
}

}  // namespace

void bind_flow(nb::module_& module) {
  nb::class_<FlowStep>(module, "FlowStep", "A flow's latest step.")
      .def_ro("number", &FlowStep::number, "Counted from the start of the first run.")
      .def_ro("time", &FlowStep::time)
      .def_ro("size", &FlowStep::size)
      .def_ro("cfl", &FlowStep::cfl)
      .def_ro("kinetic_energy", &FlowStep::kinetic_energy)
      .def_ro("bulk_force", &FlowStep::bulk_force)
      .def_ro("iterations", &FlowStep::iterations,
              "For the pressure, the velocity and each scalar.")
      .def_ro("digest", &FlowStep::digest);
  nb::class_<BoundFlow> bound(module, "Flow");
  bound
      .def(nb::init<nb::handle, const Communicator&, nb::handle>(), "request"_a, "ranks"_a,
           "make_space"_a)
      .def("advance", &BoundFlow::advance, "steps"_a, "until"_a)
      .def("set", &BoundFlow::set, "is_force"_a, "arrays"_a.none())
      .def("expand", &BoundFlow::expand, "name"_a, "out"_a)
      .def("backend", &BoundFlow::backend)
      .def(
          "save",
          [](BoundFlow& self, const nb::str& given) {
            self.call([path = text_of(given)](const Flow& flow) { flow.save(path); });
          },
          "path"_a);
  bind_readings(bound);
}

}  // namespace lockstep::python
