// NumPy's arrays, through the buffer protocol. Unlike its DLPack export, that also describes
// misaligned ones, and read-only ones before NumPy 2.1.
#include "bindings/python/libraries.hpp"

namespace lockstep::python {
namespace {

std::optional<Type> type_in(const Py_buffer& view) {
  std::string_view format = view.format;
  if (format.starts_with('=') || format.starts_with('<')) format.remove_prefix(1);
  if (format == "d") return Type::float64;
  if (format == "f") return Type::float32;
  if (format == "e") return Type::float16;
  if (format == "?") return Type::boolean;
  if (format.size() != 1 || format.find_first_of("bhilqBHILQ") != 0) return std::nullopt;
  return integer_type(format[0] >= 'a', static_cast<int>(view.itemsize));
}

class Numpy : public Library {
 public:
  explicit Numpy(nb::handle module)
      : plain_type_(module.attr("ndarray")),
        empty_(module.attr("empty")),
        types_([dtype = nb::getattr(module, "dtype")](const char* name) {
          return nb::getattr(dtype(name), "type");
        }) {}

  void describe(Array& array) const override {
    if (!array.object.type().is(plain_type_) && nb::hasattr(array.object, "_mask")) {
      throw_type_error("it has a mask; use .filled() or .compressed()");
    }
    Py_buffer view;
    if (PyObject_GetBuffer(array.object.ptr(), &view, PyBUF_RECORDS_RO) == 0) {
      array.set_type(type_in(view));
    } else {
      PyErr_Clear();  // The protocol has no code for dates, nor for bfloat16.
      if (text_of(nb::str(nb::handle(nb::getattr(array.object, "dtype")))) !=
          name_of(Type::bfloat16))
        return;
      const nb::object words = array.object.attr("view")(types_[Type::uint16]);
      if (PyObject_GetBuffer(words.ptr(), &view, PyBUF_RECORDS_RO) != 0) throw nb::python_error();
      array.set_type(Type::bfloat16);
    }
    array.data = static_cast<std::byte*>(view.buf);
    array.shape.assign(view.shape, view.shape + view.ndim);
    array.strides.assign(view.strides, view.strides + view.ndim);
    array.writable = view.readonly == 0;
    PyBuffer_Release(&view);
  }

  void allocate(Array& array, const Array& /*like*/, const Sizes& shape, Type type) const override {
    array.object = empty_(tuple_of(shape), types_[type]);
    describe(array);
  }

  Stream current_stream(Device /*gpu*/) const override { return nullptr; }
  nb::handle scalar_type(Type type) const override { return types_[type]; }

 private:
  nb::object plain_type_;
  nb::object empty_;
  TypeObjects types_;
};

}  // namespace

std::unique_ptr<Library> make_numpy(nb::handle module) { return std::make_unique<Numpy>(module); }

}  // namespace lockstep::python
