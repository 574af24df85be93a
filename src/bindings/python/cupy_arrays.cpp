// CuPy's arrays, through their attributes. Its __dlpack__ tells the same, but asks the driver about
// every pointer, which costs more than a call can spare.
#include "bindings/python/libraries.hpp"

namespace lockstep::python {
namespace {

void read_sizes(nb::handle tuple, Sizes& sizes) {
  const Py_ssize_t count = PyTuple_Size(tuple.ptr());
  if (count < 0) throw nb::python_error();
  sizes.resize(count, boost::container::default_init);
  for (Py_ssize_t index = 0; index < count; ++index) {
    sizes[index] = PyLong_AsSsize_t(PyTuple_GetItem(tuple.ptr(), index));
  }
}

PyTypeObject* as_type(nb::handle type) { return reinterpret_cast<PyTypeObject*>(type.ptr()); }

class Cupy : public Library {
 public:
  explicit Cupy(nb::handle module)
      : array_type_(module.attr("ndarray")),
        current_stream_(module.attr("cuda").attr("get_current_stream")),
        dtypes_([dtype = nb::getattr(module, "dtype")](const char* name) { return dtype(name); }) {
    const nb::object base = array_type_.attr("__base__");
    if (nb::hasattr(base, "_init")) {
      bare_new_ = reinterpret_cast<newfunc>(PyType_GetSlot(as_type(base), Py_tp_new));
      bare_init_ = base.attr("_init");
    }
  }

  void describe(Array& array) const override {
    array.set_type(type_of(nb::getattr(array.object, "dtype")));
    const nb::object memory = nb::getattr(array.object, "data");
    array.data = static_cast<std::byte*>(address_in(memory, "ptr"));
    array.device = nb::cast<Device>(nb::getattr(memory, "device_id"));
    read_sizes(nb::getattr(array.object, "shape"), array.shape);
    // CuPy builds the tuple of strides anew each time.
    if (is_true(nb::getattr(array.object, "_c_contiguous", nb::none()))) {
      return set_row_major_strides(array.strides, array.shape, array.value_bytes());
    }
    read_sizes(nb::getattr(array.object, "strides"), array.strides);
  }

  void allocate(Array& array, const Array& like, const Sizes& shape, Type type) const override {
    array.object = new_array(tuple_of(shape), dtypes_[type]);
    array.device = like.device;
    array.set_type(type);
    array.data = static_cast<std::byte*>(address_in(nb::getattr(array.object, "data"), "ptr"));
    array.shape = shape;
    set_row_major_strides(array.strides, shape, array.value_bytes());
  }

  Stream current_stream(Device gpu) const override {
    return static_cast<Stream>(address_in(current_stream_(gpu), "ptr"));
  }

 private:
  std::optional<Type> type_of(nb::handle dtype) const {
    for (const Type usual : {Type::float64, Type::float32, Type::int64}) {
      if (dtype.is(dtypes_[usual])) return usual;
    }
    return type_named(text_of(nb::str(dtype)));
  }

  /// The constructor spends a third of its time in getting to these two.
  nb::object new_array(nb::handle shape, nb::handle dtype) const {
    if (!bare_init_) return array_type_(shape, dtype);
    nb::object array = checked(bare_new_(as_type(array_type_), no_arguments_.ptr(), nullptr));
    bare_init_(array, shape, dtype);
    return array;
  }

  nb::object array_type_;
  nb::object current_stream_;
  TypeObjects dtypes_;
  nb::tuple no_arguments_;
  newfunc bare_new_ = nullptr;
  nb::object bare_init_;
};

}  // namespace

std::unique_ptr<Library> make_cupy(nb::handle module) { return std::make_unique<Cupy>(module); }

}  // namespace lockstep::python
