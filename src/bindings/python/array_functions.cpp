// sum, dot, min, max, cumsum, softmax, logsumexp and rms_norm.
#include <fmt/core.h>
#include <nanobind/stl/optional.h>

#include <lockstep/array.hpp>

#include "bindings/python/axes.hpp"
#include "bindings/python/bindings.hpp"
#include "bindings/python/call.hpp"
#include "bindings/python/libraries.hpp"

namespace lockstep::python {
namespace {

bool is_real(Type type) { return type == Type::float32 || type == Type::float64; }

/// The sum of `a`, or of its products with `b`. Both have no gaps, and hold float32 or float64.
nb::object sum_all(Call& call, const Array& a, const Array* b, nb::handle out, int threads) {
  const auto run_typed = [&](const auto& work) {
    call.run([&](ReleasedGil&) { a.type == Type::float32 ? work(float{}) : work(double{}); });
  };
  const auto on_cpu = [&]<class T>(T /*type*/) {
    const OnHost where{threads};
    return b == nullptr ? array::sum(where, a.values<const T>())
                        : array::dot(where, a.values<const T>(), b->values<const T>());
  };
  if (const nb::handle scalar = a.library->scalar_type(a.type);
      !scalar.is_none() && out.is_none()) {
    double value = 0;
    run_typed([&](auto type) { value = on_cpu(type); });
    return scalar(value);
  }
  const Array& result = call.output(out, {});
  const Array& target = call.to_write(result, result.is_plain());
  run_typed([&]<class T>(T type) {
    T* const value = target.values<T>().data();
    if (call.device() == host) {
      *value = on_cpu(type);
    } else if (b == nullptr) {
      array::sum_async(on_device, a.values<const T>(), value, call.stream());
    } else {
      array::dot_async(on_device, a.values<const T>(), b->values<const T>(), value, call.stream());
    }
  });
  return result_of(out, result);
}

using AlongAxis = void (*)(const array::AnySide&, array::Input, const array::Axis&, array::Output,
                           Stream);

nb::object reduce(Call& call, AlongAxis function, const ReducedAxes& axes, Type type,
                  nb::handle out, int threads) {
  const Array& result = call.output(out, axes.result_shape, type);
  const Array& target = call.to_write(result, result.is_row_major());
  call.run([&](ReleasedGil&) {
    function(call.side(threads), axes.source->all(), axes.axis, target.all(), call.stream());
  });
  return result_of(out, result);
}

/// As in NumPy, any object with a truth value will do.
bool truth_of(nb::handle flag) { return static_cast<bool>(nb::bool_(flag)); }

nb::object sum(nb::handle given, nb::handle axis, nb::handle dtype, nb::handle out,
               nb::handle keepdims, int threads) {
  Call call("sum", Accepted::any_number);
  const Array& a = call.input("a", given);
  const Type type = type_of_sums(call, a, dtype, out);
  if (axis.is_none() && !truth_of(keepdims) && type == a.type && is_real(type)) {
    // Exact sums do not depend on the order of their terms, so Fortran's order needs no copy.
    return sum_all(call, call.to_read(a, a.is_row_major() || a.is_column_major()), nullptr, out,
                   threads);
  }
  return reduce(call, array::sum, reduce_over(call, a, axis, truth_of(keepdims)), type, out,
                threads);
}

nb::object dot(nb::handle given_a, nb::handle given_b, nb::handle out, int threads) {
  Call call("dot", Accepted::real);
  const Array& a = call.input("a", given_a);
  const Array& b = call.input("b", given_b);
  call.require_shape(b, a.shape);
  const bool same_order =
      (a.is_row_major() && b.is_row_major()) || (a.is_column_major() && b.is_column_major());
  const Array& left = call.to_read(a, same_order || a.is_row_major());
  const Array& right = call.to_read(b, same_order || b.is_row_major());
  return sum_all(call, left, &right, out, threads);
}

template <bool Largest>
nb::object extreme(nb::handle given, nb::handle axis, nb::handle out, nb::handle keepdims,
                   int threads) {
  Call call(Largest ? "max" : "min", Accepted::any_number);
  const Array& a = call.input("a", given);
  const ReducedAxes axes = reduce_over(call, a, axis, truth_of(keepdims));
  if (axes.axis.length == 0)
    call.refuse(fmt::format("an axis of a is empty: its shape is {}", shape_text(a.shape)));
  return reduce(call, Largest ? AlongAxis{array::max} : AlongAxis{array::min}, axes, a.type, out,
                threads);
}

nb::object logsumexp(nb::handle given, nb::handle axis, nb::handle keepdims, nb::handle out,
                     int threads) {
  Call call("logsumexp", Accepted::any_float);
  const Array& a = call.input("a", given);
  return reduce(call, array::logsumexp, reduce_over(call, a, axis, truth_of(keepdims)), a.type, out,
                threads);
}

/// For the functions with a result for each value, which can work in place.
template <class Function>
nb::object transform(Call& call, const Array& a, const Array& result, nb::handle out,
                     const Function& function) {
  const bool in_place =
      result.data == a.data && result.type == a.type && result.is_row_major() && a.is_row_major();
  const Array& source = in_place ? a : call.to_read(a, a.is_row_major());
  const Array& target = call.to_write(result, result.is_row_major());
  call.run([&](ReleasedGil&) { function(source.all(), target.all()); });
  return result_of(out, result);
}

nb::object cumsum(nb::handle given, nb::handle axis, nb::handle dtype, nb::handle out,
                  int threads) {
  Call call("cumsum", Accepted::any_number);
  const Array& a = call.input("a", given);
  const array::Axis along = one_axis(call, a, axis);
  const Array& result = call.output(out, axis.is_none() ? Sizes{a.size()} : a.shape,
                                    type_of_sums(call, a, dtype, out));
  return transform(call, a, result, out, [&](array::Input in, array::Output to) {
    array::inclusive_scan(call.side(threads), in, along, to, call.stream());
  });
}

nb::object softmax(nb::handle given, nb::handle axis, nb::handle out, int threads) {
  Call call("softmax", Accepted::any_float);
  const Array& a = call.input("a", given);
  const array::Axis along = one_axis(call, a, axis);
  return transform(call, a, call.output(out, a.shape), out, [&](array::Input in, array::Output to) {
    array::softmax(call.side(threads), in, along, to, call.stream());
  });
}

nb::object rms_norm(nb::handle given, nb::handle given_weight, std::optional<double> eps,
                    nb::handle axis, nb::handle out, int threads) {
  Call call("rms_norm", Accepted::any_float);
  const Array& a = call.input("a", given);
  const array::Axis along = one_axis(call, a, axis);
  array::RmsNormOptions options{.epsilon = eps, .stream = call.stream()};
  if (!given_weight.is_none()) {
    const Array& weight = call.input("weight", given_weight, Accepted::any_float);
    call.require_shape(weight, {along.length});
    options.weight = call.to_read(weight, weight.is_row_major()).all();
  }
  return transform(call, a, call.output(out, a.shape), out, [&](array::Input in, array::Output to) {
    array::rms_norm(call.side(threads), in, along, to, options);
  });
}

}  // namespace

void bind_array_functions(nb::module_& module) {
  const auto a = "a"_a.none();
  const auto all_axes = "axis"_a = nb::none();
  const auto last_axis = "axis"_a.none() = -1;
  const auto dtype = "dtype"_a = nb::none();
  const auto out = "out"_a = nb::none();
  const auto keepdims = "keepdims"_a = false;
  const auto threads = "threads"_a = 0;
  module.def("sum", sum, a, all_axes, dtype, out, keepdims, nb::kw_only(), threads,
             "The exact sum over the axes, rounded once.\n\n"
             "Over all of them it is a scalar for NumPy; else an array of no dimensions.");
  module.def("dot", dot, a, "b"_a.none(), nb::kw_only(), out, threads,
             "`sum(a * b)` for two arrays of one shape, without storing the products.");
  module.def("min", extreme<false>, a, all_axes, out, keepdims, nb::kw_only(), threads,
             "The least value over the axes. -0.0 is below +0.0, and any NaN gives NaN.");
  module.def("max", extreme<true>, a, all_axes, out, keepdims, nb::kw_only(), threads,
             "The greatest value over the axes. -0.0 is below +0.0, and any NaN gives NaN.");
  module.def("cumsum", cumsum, a, all_axes, dtype, out, nb::kw_only(), threads,
             "The running sums along an axis, or of the flattened array, in one order everywhere.");
  module.def("softmax", softmax, a, last_axis, nb::kw_only(), out, threads,
             "`exp(a)` divided by its sum along an axis, without overflow.");
  module.def("logsumexp", logsumexp, a, last_axis, keepdims, nb::kw_only(), out, threads,
             "`log(sum(exp(a)))` over the axes, without overflow.");
  module.def("rms_norm", rms_norm, a, "weight"_a = nb::none(), "eps"_a = nb::none(), nb::kw_only(),
             last_axis, out, threads, "`a / sqrt(mean(a * a) + eps) * weight` along an axis.");
}

}  // namespace lockstep::python
