// lockstep._core: its errors, and what says where work runs.
#include <nanobind/stl/string_view.h>

#include <lockstep/execution.hpp>
#include <lockstep/flow.hpp>
#include <lockstep/version.hpp>

#include "bindings/python/bindings.hpp"
#include "bindings/python/ranks.hpp"

namespace lockstep::python {
namespace {

template <class... Details>
void set_error(const char* kind, std::string_view message, const Details&... details) {
  const nb::object type = nb::module_::import_("lockstep._errors").attr(kind);
  // A message may quote bytes of a file.
  const nb::str text = to_python(message, "backslashreplace");
  PyErr_SetObject(type.ptr(), type(text, details...).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    set_error("InputError", error.what());
  } catch (const DeviceError& error) {
    set_error("DeviceError", error.what());
  } catch (const FlowFailure& error) {
    set_error("FlowFailure", error.what());
  } catch (const PeerError& error) {
    set_error("PeerError", error.what(), error.rank());
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with(interrupted)) {
      return PyErr_SetString(PyExc_KeyboardInterrupt, error.what());
    }
    set_error("Error", error.what());
  }
}

void bind_execution(nb::module_& module) {
  nb::class_<Execution>(module, "Execution")
      .def(
          "__init__",
          [](Execution* execution, std::string_view backend, int threads, bool tensor_cores) {
            new (execution) Execution{parse_backend(backend), threads, tensor_cores};
          },
          "backend"_a, "threads"_a, "tensor_cores"_a);
  module.def(
      "available_backends",
      [] {
        nb::list names;
        for (const Backend backend : without_gil(available_backends)) {
          names.append(backend_name(backend));
        }
        return names;
      },
      "The names of the backends that can run on this machine.");
}

}  // namespace
}  // namespace lockstep::python

NB_MODULE(_core, module) {
  using namespace lockstep::python;
  // MPI's attributes and notebooks' histories rightly hold objects until the process ends.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("version") = lockstep::version();
  module.attr("arithmetic_version") = lockstep::arithmetic_version;
  bind_execution(module);
  bind_array_functions(module);
  bind_scatter(module);
  bind_matmul(module);
  bind_ranks(module);
  bind_case(module);
  bind_space(module);
  bind_files(module);
  bind_operators(module);
  bind_gather_scatter(module);
  bind_solver(module);
  bind_monitors(module);
  bind_solve(module);
  bind_flow(module);
  bind_run(module);
}
