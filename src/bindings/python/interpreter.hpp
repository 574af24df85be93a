// What all bindings need of the interpreter: its lock, and its text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <nanobind/nanobind.h>

namespace lockstep::python {

namespace nb = nanobind;
using namespace nb::literals;

/// Lets other Python threads run for as long as it lives.
class ReleasedGil {
 public:
  ReleasedGil() = default;
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;
  ~ReleasedGil() { acquire(); }

  /// Takes the lock back for the time of `work`.
  template <class Work>
  void with_gil(const Work& work) {
    struct Release {
      PyThreadState*& thread;
      ~Release() { thread = PyEval_SaveThread(); }
    };
    acquire();
    const Release again{thread_};
    work();
  }

 private:
  void acquire() noexcept;

  PyThreadState* thread_ = PyEval_SaveThread();
};

template <class Work>
auto without_gil(const Work& work) {
  const ReleasedGil released;
  return work();
}

/// Takes over what a function of Python's C API returned, or throws its error.
nb::object checked(PyObject* result);

/// Throws what the handler of a pending signal raises, as KeyboardInterrupt for Ctrl-C.
inline void check_signals() {
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

inline bool is_true(nb::handle boolean) { return boolean.ptr() == Py_True; }

/// The pointer that an attribute holds as an integer.
template <class Name>
void* address_in(nb::handle object, const Name& attribute) {
  void* address = PyLong_AsVoidPtr(nb::getattr(object, attribute).ptr());
  if (address == nullptr && PyErr_Occurred() != nullptr) throw nb::python_error();
  return address;
}

// Paths and labels need not be UTF-8. These carry their bytes through Python, as os.fsdecode does.
std::string text_of(nb::handle text);
std::vector<std::string> texts_of(nb::handle texts);
nb::str to_python(std::string_view text, const char* errors = "surrogateescape");
nb::list to_python(const std::vector<std::string>& texts);

[[noreturn]] void throw_type_error(const std::string& message);

/// For messages, as in "list" or "numpy.ndarray".
std::string type_name_of(nb::handle object);

}  // namespace lockstep::python
