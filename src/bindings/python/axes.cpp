#include "bindings/python/axes.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "bindings/python/libraries.hpp"

namespace lockstep::python {
namespace {

int axis_number(const Call& call, const Array& a, nb::handle axis) {
  if (PyBool_Check(axis.ptr()) || PyIndex_Check(axis.ptr()) == 0) {
    call.refuse_type(fmt::format("an axis must be a whole number, not {}", type_name_of(axis)));
  }
  const Py_ssize_t number = PyNumber_AsSsize_t(axis.ptr(), nullptr);
  if (number == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  const Py_ssize_t axes = std::ssize(a.shape);
  if (number < -axes || number >= axes) {
    call.refuse(
        fmt::format("{} has the shape {}, and so no axis {}", a.name, shape_text(a.shape), number));
  }
  return static_cast<int>(number < 0 ? number + axes : number);
}

Few<bool> marked_axes(const Call& call, const Array& a, nb::handle axes) {
  Few<bool> marked(a.shape.size(), axes.is_none());
  const auto mark = [&](nb::handle axis) {
    const int number = axis_number(call, a, axis);
    if (std::exchange(marked[number], true))
      call.refuse(fmt::format("axis {} is named twice", number));
  };
  if (nb::isinstance<nb::tuple>(axes) || nb::isinstance<nb::list>(axes)) {
    for (const nb::handle axis : axes) mark(axis);
  } else if (!axes.is_none()) {
    mark(axes);
  }
  return marked;
}

}  // namespace

array::Axis one_axis(const Call& call, const Array& a, nb::handle axis) {
  if (axis.is_none()) return {1, a.size(), 1};
  return array::along({a.shape.data(), a.shape.size()}, axis_number(call, a, axis));
}

ReducedAxes reduce_over(Call& call, const Array& a, nb::handle axes, bool keepdims) {
  const Few<bool> marked = marked_axes(call, a, axes);
  ReducedAxes result{&a, {}, {}};
  array::Axis& axis = result.axis;
  bool adjacent = true;
  int long_axes_kept = 0;
  for (std::size_t at = 0; at < marked.size(); ++at) {
    const std::int64_t length = a.shape[at];
    if (keepdims || !marked[at]) result.result_shape.push_back(marked[at] ? 1 : length);
    if (length == 1) continue;
    adjacent = adjacent && !(marked[at] && axis.inner != 1);
    long_axes_kept += marked[at] ? 0 : 1;
    (marked[at] ? axis.length : axis.length == 1 ? axis.outer : axis.inner) *= length;
  }

  if (!adjacent) {
    nb::list order;
    for (const bool reduced : {false, true}) {
      for (std::size_t at = 0; at < marked.size(); ++at) {
        if (marked[at] == reduced) order.append(at);
      }
    }
    const nb::object moved =
        nb::module_::import_("lockstep._arrays").attr("permuted")(a.object, order);
    result.source = &call.input(a.name, moved);
    axis = {axis.outer * axis.inner, axis.length, 1};
  }
  // No reduction depends on the order of its terms, so a transposed matrix needs no copy.
  const bool transposed =
      adjacent && long_axes_kept <= 1 && !a.is_row_major() && a.is_column_major();
  if (transposed) std::swap(axis.outer, axis.inner);
  result.source = &call.to_read(*result.source, transposed || result.source->is_row_major());
  return result;
}

Type type_of_sums(const Call& call, const Array& a, nb::handle dtype, nb::handle out) {
  if (dtype.is_none() && !out.is_none()) {
    Array target;
    view(target, out, call.function(), "out");
    if (target.holds_numbers) return target.type;
  }
  if (dtype.is_none()) {
    if (array::is_float(a.type)) return a.type;
    const bool is_unsigned = !array::is_signed(a.type) && a.type != Type::boolean;
    return a.type == Type::uint64 || (is_unsigned && a.library->sums_unsigned()) ? Type::uint64
                                                                                 : Type::int64;
  }
  const std::string name =
      text_of(nb::str(nb::module_::import_("lockstep._arrays").attr("type_name")(dtype)));
  const std::optional<Type> type = type_named(name);
  if (!type || type == Type::boolean) {
    call.refuse_type(fmt::format("dtype must be an integer or floating-point type, not {}", name));
  }
  return *type;
}

}  // namespace lockstep::python
