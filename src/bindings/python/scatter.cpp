// scatter_add and segment_sum.
#include <fmt/core.h>

#include <lockstep/array/scatter.hpp>

#include "bindings/python/axes.hpp"
#include "bindings/python/bindings.hpp"

namespace lockstep::python {
namespace {

/// A list becomes an array beside `like`.
const Array& integers(Call& call, std::string_view name, nb::handle given, const Array& like) {
  const bool listed = nb::isinstance<nb::list>(given) || nb::isinstance<nb::tuple>(given);
  const nb::object object = listed
                                ? nb::module_::import_("lockstep._arrays")
                                      .attr("integers_beside")(to_python(name), given, like.object)
                                : nb::borrow(given);
  return call.input(name, object, Accepted::integer);
}

/// Appends the shape of one of the array's rows, and returns its size.
std::int64_t append_row(const Call& call, const Array& rows, Sizes& shape) {
  if (rows.shape.empty())
    call.refuse(fmt::format("{} must have at least one dimension", rows.name));
  std::int64_t width = 1;
  for (std::size_t axis = 1; axis < rows.shape.size(); ++axis)
    width *= shape.emplace_back(rows.shape[axis]);
  return width;
}

nb::object scatter_add(nb::handle given_out, nb::handle given_index, nb::handle given_values,
                       int threads) {
  Call call("scatter_add", Accepted::any_number);
  const Array& out = call.writable("out", given_out);
  const Array& index = integers(call, "index", given_index, out);
  Sizes shape = index.shape;
  const std::int64_t width = append_row(call, out, shape);
  const bool is_number = PyLong_Check(given_values.ptr()) ||
                         (PyFloat_Check(given_values.ptr()) && array::is_float(out.type));
  const Array* const given = is_number ? nullptr : &call.input("values", given_values);
  const bool is_single = is_number || given->shape.empty();
  const Array& values = is_single ? call.output(nb::none(), shape) : *given;
  if (is_single) values.object[nb::ellipsis()] = given_values;
  call.require_shape(values, shape);
  if (width == 0) return nb::borrow(given_out);

  const Array& bins = call.to_read(index, index.is_row_major());
  const Array& terms = call.to_read(values, values.is_row_major());
  const Array& target = call.to_update(out);
  call.run([&](ReleasedGil&) {
    array::scatter_add(call.side(threads), target.all(), bins.all(), terms.all(), width,
                       call.stream());
  });
  return nb::borrow(given_out);
}

nb::object segment_sum(nb::handle given_values, nb::handle given_offsets, nb::handle dtype,
                       nb::handle out, int threads) {
  Call call("segment_sum", Accepted::any_number);
  const Array& values = call.input("values", given_values);
  const Array& offsets = integers(call, "offsets", given_offsets, values);
  if (offsets.shape.size() != 1 || offsets.size() == 0) {
    call.refuse(fmt::format("offsets must have the shape (segments + 1,), not {}",
                            shape_text(offsets.shape)));
  }
  Sizes shape{offsets.size() - 1};
  const std::int64_t width = append_row(call, values, shape);
  const Array& result = call.output(out, shape, type_of_sums(call, values, dtype, out));
  if (width == 0) return result_of(out, result);

  const Array& starts = call.to_read(offsets, offsets.is_row_major());
  const Array& terms = call.to_read(values, values.is_row_major());
  const Array& target = call.to_write(result, result.is_row_major());
  call.run([&](ReleasedGil&) {
    array::segment_sum(call.side(threads), terms.all(), starts.all(), target.all(), width,
                       call.stream());
  });
  return result_of(out, result);
}

}  // namespace

void bind_scatter(nb::module_& module) {
  const auto threads = "threads"_a = 0;
  module.def("scatter_add", scatter_add, "out"_a.none(), "index"_a.none(), "values"_a.none(),
             nb::kw_only(), threads,
             "`out[index[i]] += values[i]` for every i, exactly and rounded once. Returns `out`.");
  module.def("segment_sum", segment_sum, "values"_a.none(), "offsets"_a.none(), nb::kw_only(),
             "dtype"_a = nb::none(), "out"_a = nb::none(), threads,
             "`sum(values[offsets[s]:offsets[s + 1]], axis=0)` for every segment s.");
}

}  // namespace lockstep::python
