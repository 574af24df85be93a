// NumPy's arguments `axis`, `keepdims` and `dtype`.
#pragma once

#include <lockstep/array/axes.hpp>

#include "bindings/python/call.hpp"

namespace lockstep::python {

/// A whole number, or None for the flattened array.
array::Axis one_axis(const Call& call, const Array& a, nb::handle axis);

struct ReducedAxes {
  const Array* source;  ///< What C++ should read, in which the reduced axes are one.
  array::Axis axis;
  Sizes result_shape;
};

/// `axes` is a whole number, a tuple of them, or None for all.
ReducedAxes reduce_over(Call& call, const Array& a, nb::handle axes, bool keepdims);

/// `dtype`, or else that of `out`, or else a's own, with integers widened to 64 bits.
Type type_of_sums(const Call& call, const Array& a, nb::handle dtype, nb::handle out);

}  // namespace lockstep::python
