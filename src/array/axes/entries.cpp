// The public functions: each picks its side's engine.
#include <fmt/format.h>

#include <lockstep/array/axes.hpp>
#include <lockstep/array/scatter.hpp>

#include "array/axes/calls.hpp"

namespace lockstep::array {
namespace {

using backend::Normalization;
using backend::Reduction;

std::unique_ptr<backend::Engine> engine(const AnySide& where, Stream stream) {
  return where.host ? backend::make_cpu_engine(*where.host) : backend::make_gpu_engine(stream);
}

}  // namespace

Axis along(std::span<const std::int64_t> shape, int axis) {
  const std::int64_t axes = std::ssize(shape);
  if (axis < -axes || axis >= axes) {
    throw InputError(fmt::format("an array of {} dimensions has no axis {}", axes, axis));
  }
  const std::int64_t chosen = axis < 0 ? axis + axes : axis;
  Axis result;
  for (std::int64_t at = 0; at < axes; ++at) {
    std::int64_t& part = at < chosen ? result.outer : at == chosen ? result.length : result.inner;
    if (shape[at] < 0 || __builtin_mul_overflow(part, shape[at], &part)) {
      throw InputError(fmt::format("no array has the shape ({})", fmt::join(shape, ", ")));
    }
  }
  return result;
}

void sum(const AnySide& where, Input in, const Axis& axis, Output out, Stream stream) {
  backend::checked::reduce(*engine(where, stream), Reduction::sum, in, axis, out);
}

void min(const AnySide& where, Input in, const Axis& axis, Output out, Stream stream) {
  backend::checked::reduce(*engine(where, stream), Reduction::min, in, axis, out);
}

void max(const AnySide& where, Input in, const Axis& axis, Output out, Stream stream) {
  backend::checked::reduce(*engine(where, stream), Reduction::max, in, axis, out);
}

void logsumexp(const AnySide& where, Input in, const Axis& axis, Output out, Stream stream) {
  backend::checked::normalize(*engine(where, stream), Normalization::logsumexp, in, axis, out);
}

void inclusive_scan(const AnySide& where, Input in, const Axis& axis, Output out, Stream stream) {
  backend::checked::scan(*engine(where, stream), in, axis, out);
}

void softmax(const AnySide& where, Input in, const Axis& axis, Output out, Stream stream) {
  backend::checked::normalize(*engine(where, stream), Normalization::softmax, in, axis, out);
}

void rms_norm(const AnySide& where, Input in, const Axis& axis, Output out,
              const RmsNormOptions& options) {
  backend::checked::normalize(*engine(where, options.stream), Normalization::rms_norm, in, axis,
                              out, options);
}

void scatter_add(const AnySide& where, Output out, Input index, Input values, std::int64_t width,
                 Stream stream) {
  backend::checked::scatter_add(*engine(where, stream), out, index, values, width);
}

void segment_sum(const AnySide& where, Input values, Input offsets, Output out, std::int64_t width,
                 Stream stream) {
  backend::checked::segment_sum(*engine(where, stream), values, offsets, out, width);
}

}  // namespace lockstep::array
