#include "bindings/python/libraries.hpp"

#include <array>

#include <fmt/core.h>

namespace lockstep::python {
namespace {

struct Known {
  const char* module;
  const char* type_name;
  std::unique_ptr<Library> (*make)(nb::handle);
  const Library* library = nullptr;
  nb::handle type = {};
};

std::array<Known, 3> known_libraries{{{"numpy", "ndarray", make_numpy},
                                      {"cupy", "ndarray", make_cupy},
                                      {"torch", "Tensor", make_torch}}};

/// Imports nothing: an array's library has been imported already.
void meet_libraries() {
  const nb::object modules = nb::module_::import_("sys").attr("modules");
  for (Known& entry : known_libraries) {
    const nb::object module = modules.attr("get")(entry.module);
    if (entry.type || !nb::hasattr(module, entry.type_name)) continue;
    entry.library = entry.make(module).release();
    entry.type = nb::getattr(module, entry.type_name).release();
  }
}

const Library* library_of(nb::handle object) {
  for (const Known& entry : known_libraries) {
    auto* type = reinterpret_cast<PyTypeObject*>(entry.type.ptr());
    if (type != nullptr && PyObject_TypeCheck(object.ptr(), type)) return entry.library;
  }
  return nullptr;
}

/// Leaves the library null for what is no array.
void find_library(Array& array) {
  array.library = library_of(array.object);
  if (array.library != nullptr) return;
  meet_libraries();
  if (library_of(array.object) == nullptr) {
    array.object = nb::module_::import_("lockstep._arrays").attr("adopt")(array.object);
  }
  array.library = library_of(array.object);
}

}  // namespace

void view(Array& array, nb::handle object, std::string_view function, std::string_view name) {
  const auto refusal = [&](std::string_view cause) {
    return fmt::format("{}: {} cannot be used: {}", function, name,
                       cause.substr(0, cause.find('\n')));
  };
  array.object = nb::borrow(object);
  array.name = name;
  try {
    find_library(array);
    if (array.library != nullptr) array.library->describe(array);
  } catch (const nb::builtin_exception& error) {
    throw_type_error(refusal(error.what()));
  } catch (nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) throw;
    nb::raise_from(error, PyExc_TypeError, "%s", refusal(nb::str(error.value()).c_str()).c_str());
  }
  if (array.library == nullptr) {
    throw_type_error(fmt::format("{}: {} must be a NumPy, CuPy or PyTorch array, not {}", function,
                                 name, type_name_of(object)));
  }
  array.measure();
  if (array.data == nullptr && array.holds_numbers && array.size() > 0) {
    throw_type_error(refusal("it has no memory of its own"));
  }
}

void assign(const Array& target, const Array& source) {
  target.object[nb::ellipsis()] = source.object;
}

}  // namespace lockstep::python
