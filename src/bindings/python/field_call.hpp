// A call on element-local arrays of float64, which all have the shape of the first: either
// (elements, n, n, n) or flat.
#pragma once

#include <optional>

#include <lockstep/operators.hpp>

#include "bindings/python/call.hpp"

namespace lockstep::python {

struct FieldLayout {
  std::int64_t side = 0;
  std::optional<std::int64_t> elements = {};  ///< None stands for any number.

  static FieldLayout of(const Space& space) { return {space.order() + 1, space.element_count()}; }
};

class FieldCall : public Call {
 public:
  FieldCall(std::string_view function, FieldLayout layout)
      : Call(function, Accepted::float64), layout_(layout) {}

  ConstField field(std::string_view name, nb::handle object);
  /// With one more axis, of `count` values for each point.
  ConstField interleaved(std::string_view name, nb::handle object, int count);
  /// From a sequence of arrays, or from one array with a first axis of that length.
  template <std::size_t count = 3>
  std::array<ConstField, count> fields(std::string_view name, nb::handle sequence) {
    std::array<ConstField, count> result;
    const Few<nb::object> given = parts(name, sequence, count);
    for (std::size_t part = 0; part < count; ++part) result[part] = field(name, given[part]);
    return result;
  }
  AllCofactors all_cofactors(std::string_view name, nb::handle sequence);
  static Axis axis(std::string_view name, nb::handle object);
  PointwiseCoefficient coefficient(std::string_view name, nb::handle object);
  Few<nb::object> parts(std::string_view name, nb::handle sequence, int count) const;

  // These come after the inputs, and set `result`.
  Field output_field(nb::handle out);
  VectorField output_fields(nb::handle out);
  Field updated_field(std::string_view name, nb::handle object);

  nb::object result() const { return result_; }

 private:
  void check_shape(const Array& array);

  FieldLayout layout_;
  const Sizes* shape_ = nullptr;
  nb::object result_;
};

}  // namespace lockstep::python
