#include "bindings/python/array.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace lockstep::python {

namespace {

/// In the order of Type.
constexpr std::array type_names{"bool",     "uint8",   "uint16", "uint32", "uint64",
                                "int8",     "int16",   "int32",  "int64",  "float16",
                                "bfloat16", "float32", "float64"};

}  // namespace

const char* name_of(Type type) { return type_names[static_cast<int>(type)]; }

std::optional<Type> type_named(std::string_view name) {
  const auto found = std::find(type_names.begin(), type_names.end(), name);
  if (found == type_names.end()) return std::nullopt;
  return static_cast<Type>(found - type_names.begin());
}

Type integer_type(bool is_signed, int bytes) {
  const auto first = static_cast<int>(is_signed ? Type::int8 : Type::uint8);
  return static_cast<Type>(first + std::countr_zero(static_cast<unsigned>(bytes)));
}

void Array::measure() {
  std::int64_t size = 1;
  auto address_bits = reinterpret_cast<std::intptr_t>(data);
  const std::byte* low = data;
  const std::byte* high = data + value_bytes();
  bool has_gaps = false;
  bool repeats = false;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    const std::int64_t length = shape[axis];
    const std::int64_t stride = strides[axis];
    if (length > 1) {
      address_bits |= stride;
      has_gaps = has_gaps || stride != size * value_bytes();
      repeats = repeats || stride == 0;
      (stride < 0 ? low : high) += (length - 1) * stride;
    }
    size *= length;
  }
  layout_ = {};
  if (size == 0) return;
  const bool aligned = (address_bits & (value_bytes() - 1)) == 0;
  layout_ = {size, {low, high}, aligned, aligned && !negated && !has_gaps, repeats};
}

bool Array::is_column_major() const {
  if (size() == 0) return true;
  std::int64_t expected = value_bytes();
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] > 1 && strides[axis] != expected) return false;
    expected *= shape[axis];
  }
  return is_plain();
}

void set_row_major_strides(Sizes& strides, const Sizes& shape, int value_bytes) {
  strides.resize(shape.size(), boost::container::default_init);
  std::int64_t stride = value_bytes;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride *= std::max<std::int64_t>(shape[axis], 1);
  }
}

nb::object tuple_of(const Sizes& sizes) {
  nb::object tuple = checked(PyTuple_New(std::ssize(sizes)));
  for (Py_ssize_t index = 0; index < std::ssize(sizes); ++index) {
    PyTuple_SetItem(tuple.ptr(), index, checked(PyLong_FromLongLong(sizes[index])).release().ptr());
  }
  return tuple;
}

std::string shape_text(const Sizes& shape) { return text_of(nb::repr(tuple_of(shape))); }

}  // namespace lockstep::python
