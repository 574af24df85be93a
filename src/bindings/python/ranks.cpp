#include "bindings/python/ranks.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include <lockstep/agreement.hpp>
#include <lockstep/job.hpp>

#include "bindings/python/bindings.hpp"

namespace lockstep::python {
namespace {

/// It holds nothing of Python's, and so needs no GIL.
std::exception_ptr plain_form_of(const nb::python_error& error) {
  if (error.matches(PyExc_KeyboardInterrupt)) {
    return std::make_exception_ptr(Error(std::string(interrupted)));
  }
  const std::string text = text_of(nb::str(error.value()));
  if (error.matches(PyExc_ValueError) || error.matches(PyExc_TypeError)) {
    return std::make_exception_ptr(InputError(text));
  }
  return std::make_exception_ptr(Error(type_name_of(error.value()) + ": " + text));
}

/// With no handle it is this process alone.
void connect(Communicator* ranks, std::optional<int> handle, std::string_view transport,
             double timeout) {
  const CommunicatorOptions options{parse_transport(transport), timeout};
  check_options(options);
  const ReleasedGil released;
  new (ranks) Communicator(handle ? Communicator::from_fortran(*handle, options) : Communicator{});
}

void check_same_options(const Communicator& ranks, std::string_view transport, double timeout) {
  const ReleasedGil released;
  check_same(ranks, {{"the transport", std::string(transport)}, {"the timeout", timeout}});
}

}  // namespace

void check_mpi_is_running(const Communicator& ranks) {
  if (ranks.size() == 1) return;
  static nb::handle is_finalized;
  if (!is_finalized) {
    is_finalized = nb::getattr(nb::module_::import_("mpi4py.MPI"), "Is_finalized").release();
  }
  if (nb::cast<bool>(is_finalized())) {
    throw InputError("MPI has been finalized, and this call needs the other ranks");
  }
}

void Objection::keep_current_exception() {
  own_ = std::current_exception();
  try {
    throw;
  } catch (const nb::python_error& error) {
    for_others_ = plain_form_of(error);
  } catch (const nb::builtin_exception& error) {
    for_others_ = std::make_exception_ptr(InputError(error.what()));
  } catch (...) {
    for_others_ = own_;
  }
}

void Objection::share(const Communicator& ranks) const {
  ranks.together([&] {
    if (for_others_) std::rethrow_exception(for_others_);
  });
}

void bind_ranks(nb::module_& module) {
  nb::class_<Communicator>(module, "Communicator")
      .def("__init__", connect, "handle"_a.none(), "transport"_a, "timeout"_a)
      .def_prop_ro("rank", &Communicator::rank, "This process's number, from 0.")
      .def_prop_ro("size", &Communicator::size, "The number of ranks.");
  module.def("check_joined", job::check_joined, "world_size"_a);
  module.def("check_same_options", check_same_options, "ranks"_a, "transport"_a, "timeout"_a);
  module.def(
      "together",
      [](const Communicator& ranks, const nb::callable& work) {
        nb::object result;
        together(ranks, [&] { result = work(); });
        return result;
      },
      "ranks"_a, "work"_a);
}

}  // namespace lockstep::python
