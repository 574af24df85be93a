#include "bindings/python/field_call.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "bindings/python/libraries.hpp"

namespace lockstep::python {

void FieldCall::check_shape(const Array& array) {
  if (shape_ != nullptr) return require_shape(array, *shape_);
  const std::int64_t n = layout_.side;
  const std::int64_t elements = layout_.elements.value_or(array.size() / (n * n * n));
  const std::array whole{elements, n, n, n};
  const std::array flat{elements * n * n * n};
  if (!std::ranges::equal(array.shape, whole) && !std::ranges::equal(array.shape, flat)) {
    const std::string expected =
        layout_.elements
            ? fmt::format("({0}, {1}, {1}, {1}) or ({2},)", elements, n, flat[0])
            : fmt::format("(elements, {0}, {0}, {0}) or (elements * {1},)", n, n * n * n);
    refuse(fmt::format("{} must have the shape {}, not {}", array.name, expected,
                       shape_text(array.shape)));
  }
  shape_ = &array.shape;
}

ConstField FieldCall::field(std::string_view name, nb::handle object) {
  const Array& array = input(name, object);
  check_shape(array);
  return to_read(array, array.is_row_major()).values<const double>();
}

ConstField FieldCall::interleaved(std::string_view name, nb::handle object, int count) {
  const Array& array = input(name, object);
  Sizes shape = *shape_;
  shape.push_back(count);
  require_shape(array, shape);
  return to_read(array, array.is_row_major()).values<const double>();
}

AllCofactors FieldCall::all_cofactors(std::string_view name, nb::handle sequence) {
  const Few<nb::object> axes = parts(name, sequence, 3);
  return {fields(name, axes[0]), fields(name, axes[1]), fields(name, axes[2])};
}

Axis FieldCall::axis(std::string_view name, nb::handle object) {
  if (nb::isinstance<nb::str>(object)) {
    const std::string_view letter = nb::borrow<nb::str>(object).c_str();
    if (letter == "x") return Axis::x;
    if (letter == "y") return Axis::y;
    if (letter == "z") return Axis::z;
  }
  throw InputError(
      fmt::format("{} must be 'x', 'y' or 'z', not {}", name, nb::repr(object).c_str()));
}

PointwiseCoefficient FieldCall::coefficient(std::string_view name, nb::handle object) {
  nb::object value = nb::borrow(object);
  const auto is_real = [&] { return PyFloat_Check(value.ptr()) || PyLong_Check(value.ptr()); };
  if (!is_real() && nb::getattr(object, "ndim", nb::none()).equal(nb::int_(0))) {
    Array number;
    view(number, object, function(), name);
    value = number.object.attr("item")();
  }
  if (nb::isinstance<nb::str>(object) || object.is_none()) {
    throw_type_error(fmt::format("{}: {} must be a number or an array, not {}", function(), name,
                                 type_name_of(object)));
  }
  if (!is_real()) return field(name, object);
  return static_cast<double>(nb::float_(nb::handle(value)));
}

Few<nb::object> FieldCall::parts(std::string_view name, nb::handle sequence, int count) const {
  const Py_ssize_t length = PyObject_Length(sequence.ptr());
  if (length < 0 || PyDict_Check(sequence.ptr()) || PyAnySet_Check(sequence.ptr())) {
    PyErr_Clear();
    throw_type_error(fmt::format("{}: {} must be a sequence of {} arrays, not {}", function(), name,
                                 count, type_name_of(sequence)));
  }
  if (length != count)
    refuse(fmt::format("{} must have {} components, not {}", name, count, length));
  Few<nb::object> result(count);
  for (int part = 0; part < count; ++part) result[part] = sequence[nb::int_(part)];
  return result;
}

Field FieldCall::output_field(nb::handle out) {
  const Array& array = output(out, *shape_);
  result_ = out.is_none() ? array.object : nb::borrow(out);
  return to_write(array, array.is_row_major()).values<double>();
}

VectorField FieldCall::output_fields(nb::handle out) {
  Few<nb::object> arrays = out.is_none() ? Few<nb::object>(3, nb::none()) : parts("out", out, 3);
  VectorField fields;
  for (int part = 0; part < 3; ++part) {
    fields[part] = output_field(arrays[part]);
    arrays[part] = result_;
  }
  result_ = nb::make_tuple(arrays[0], arrays[1], arrays[2]);
  return fields;
}

Field FieldCall::updated_field(std::string_view name, nb::handle object) {
  const Array& array = writable(name, object);
  check_shape(array);
  result_ = nb::borrow(object);
  return to_update(array).values<double>();
}

}  // namespace lockstep::python
