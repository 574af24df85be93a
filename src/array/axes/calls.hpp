// The functions of axes.hpp and scatter.hpp, once for every engine: their checks, and the
// conversions and transpositions that bring an array into a form that the engines take.
#pragma once

#include "array/axes/engine.hpp"

namespace lockstep::array::backend::checked {

void reduce(Engine& engine, Reduction reduction, Input in, const Axis& axis, Output out);
void scan(Engine& engine, Input in, const Axis& axis, Output out);
void normalize(Engine& engine, Normalization function, Input in, const Axis& axis, Output out,
               const RmsNormOptions& options = {});
void scatter_add(Engine& engine, Output out, Input index, Input values, std::int64_t width);
void segment_sum(Engine& engine, Input values, Input offsets, Output out, std::int64_t width);

}  // namespace lockstep::array::backend::checked
