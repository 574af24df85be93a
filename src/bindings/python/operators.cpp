// The element operators, on a space and with the caller's own geometry. Operators.cmake writes the
// methods other than helmholtz.
#include "bindings/python/bindings.hpp"
#include "bindings/python/field_call.hpp"
#include "bindings/python/host_arrays.hpp"
#include "bindings/python/per_device.hpp"

namespace lockstep::python {
namespace {

/// Operators or RawOperators, on whichever device a call's arrays are.
template <class Object>
class Bound {
 public:
  Bound(FieldLayout layout, const Execution& execution, typename PerDevice<Object>::Make make)
      : layout_(layout), operators_(execution, std::move(make)) {}

  FieldLayout layout() const { return layout_; }

  template <class Method, class... Arguments>
  nb::object run(FieldCall& call, Method method, const Arguments&... arguments) {
    call.run([&](ReleasedGil&) {
      std::invoke(method, operators_.for_call(call).on(call.stream()), arguments...);
    });
    return call.result();
  }

 private:
  FieldLayout layout_;
  PerDevice<Object> operators_;
};

void make_operators(Bound<Operators>* self, const Space& space, const Execution& execution) {
  new (self) Bound<Operators>(FieldLayout::of(space), execution,
                              [space](const Execution& on) { return Operators(space, on); });
}

/// `matrices` has the shape (3, n, n), with a point's slopes in one row.
void make_raw_operators(Bound<RawOperators>* self, const HostArray<double>& matrices,
                        const HostArray<double>& weights, const Execution& execution) {
  const std::size_t n = matrices.shape(1);
  check_order(static_cast<int>(n) - 1);
  auto make = [n, slopes = vector_of(matrices), w = vector_of(weights)](const Execution& on) {
    const auto along = [&](int axis) { return std::span(slopes).subspan(axis * n * n, n * n); };
    return RawOperators({.order = static_cast<int>(n) - 1,
                         .derivatives = {along(0), along(1), along(2)},
                         .transposed = true,
                         .weights = w},
                        on);
  };
  new (self) Bound<RawOperators>({static_cast<std::int64_t>(n)}, execution, std::move(make));
}

constexpr auto apply_helmholtz = [](const auto& operators, const auto&... arguments) {
  operators.helmholtz(arguments...);
};

nb::object scalar_helmholtz(Bound<Operators>& self, nb::handle u, nb::handle h1, nb::handle h2,
                            nb::handle out) {
  FieldCall call("helmholtz", self.layout());
  const ConstField values = call.field("u", u);
  const PointwiseCoefficient first = call.coefficient("h1", h1);
  const PointwiseCoefficient second = call.coefficient("h2", h2);
  return self.run(call, apply_helmholtz, call.output_field(out), values, first, second);
}

nb::object vector_helmholtz(Bound<Operators>& self, nb::handle vector, nb::handle h1, nb::handle h2,
                            nb::handle out) {
  FieldCall call("vector_helmholtz", self.layout());
  const ConstVectorField values = call.fields("vector", vector);
  const PointwiseCoefficient first = call.coefficient("h1", h1);
  const PointwiseCoefficient second = call.coefficient("h2", h2);
  return self.run(call, apply_helmholtz, call.output_fields(out), values, first, second);
}

nb::object raw_helmholtz(Bound<RawOperators>& self, nb::handle u, nb::handle factors, nb::handle h1,
                         nb::handle h2, nb::handle mass, bool interleaved, nb::handle out) {
  FieldCall call("helmholtz", self.layout());
  if (h2.is_none() != mass.is_none()) call.refuse("h2 and mass must be given together");
  const ConstField values = call.field("u", u);
  const MetricFactors metric =
      interleaved ? MetricFactors::interleaved(call.interleaved("factors", factors, 6))
                  : MetricFactors{call.fields<6>("factors", factors), {}};
  const PointwiseCoefficient first = call.coefficient("h1", h1);
  if (h2.is_none()) {
    return self.run(call, apply_helmholtz, call.output_field(out), values, metric, first);
  }
  const PointwiseCoefficient second = call.coefficient("h2", h2);
  const ConstField masses = call.field("mass", mass);
  return self.run(call, apply_helmholtz, call.output_field(out), values, metric, first, second,
                  masses);
}

void bind_operators_on_space(nb::module_& module) {
  nb::class_<Bound<Operators>> bound(module, "Operators");
  bound.def("__init__", make_operators, "space"_a, "execution"_a)
      .def("helmholtz", scalar_helmholtz, "u"_a.none(), "h1"_a.none() = 1.0, "h2"_a.none() = 0.0,
           nb::kw_only(), "out"_a = nb::none(),
           "The weak form of -div(h1 grad u) + h2 u, where h1 and h2 are numbers or arrays.")
      .def("vector_helmholtz", vector_helmholtz, "vector"_a.none(), "h1"_a.none() = 1.0,
           "h2"_a.none() = 0.0, nb::kw_only(), "out"_a = nb::none(),
           "`helmholtz` on each of three components, in one pass.");
#include "bindings/python/Operators.inc"
}

void bind_raw_operators(nb::module_& module) {
  nb::class_<Bound<RawOperators>> bound(module, "RawOperators");
  bound.def("__init__", make_raw_operators, "matrices"_a, "weights"_a, "execution"_a)
      .def("helmholtz", raw_helmholtz, "u"_a.none(), "factors"_a.none(), "h1"_a.none() = 1.0,
           "h2"_a = nb::none(), "mass"_a = nb::none(), nb::kw_only(), "interleaved"_a = false,
           "out"_a = nb::none(),
           "As on a space. The factors are six arrays: rr, ss, tt, rs, rt, st. If `interleaved`,\n"
           "they are one array with a last axis of rr, rs, rt, ss, st, tt.");
#include "bindings/python/RawOperators.inc"
}

}  // namespace

void bind_operators(nb::module_& module) {
  bind_operators_on_space(module);
  bind_raw_operators(module);
}

}  // namespace lockstep::python
