// matmul, with NumPy's rules for vectors and stacks of matrices.
#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include <lockstep/array/matmul.hpp>

#include "bindings/python/bindings.hpp"
#include "bindings/python/call.hpp"

namespace lockstep::python {
namespace {

/// An array as a stack of matrices, with strides in entries. An axis that a vector lacks has 1.
class Stack {
 public:
  Stack(const Array& array, bool has_rows, bool has_columns)
      : array_(array), axes_(std::ssize(array.shape)) {
    if (has_columns) columns_ = take_axis();
    if (has_rows) rows_ = take_axis();
  }

  std::int64_t rows() const { return rows_.length; }
  std::int64_t columns() const { return columns_.length; }
  std::int64_t batch_axes() const { return axes_; }

  // Counted from the last axis of the batch, as broadcasting does.
  std::int64_t length(std::int64_t axis) const {
    return axis < axes_ ? array_.shape[axes_ - 1 - axis] : 1;
  }
  std::int64_t stride(std::int64_t axis) const {
    return length(axis) > 1 ? array_.strides[axes_ - 1 - axis] / array_.value_bytes() : 0;
  }

  /// Whether the entries of each row, or of each column, are next to each other.
  bool suits() const {
    for (std::int64_t axis = 0; axis < axes_; ++axis) {
      if (stride(axis) < 0) return false;
    }
    return array_.is_plain() && (lies_along(rows_, columns_) || lies_along(columns_, rows_));
  }

  template <class T>
  array::MatrixView<T> matrix(std::int64_t offset) const {
    T* const data = array_.values<T>().data() + (array_.size() > 0 ? offset : 0);
    return lies_along(rows_, columns_)
               ? array::row_major(data, rows(), columns(), std::max(rows_.stride, columns()))
               : array::column_major(data, rows(), columns(), std::max(columns_.stride, rows()));
  }

 private:
  struct Axis {
    std::int64_t length = 1;
    std::int64_t stride = 0;
  };

  Axis take_axis() {
    const std::int64_t length = array_.shape[--axes_];
    return {length, length > 1 ? array_.strides[axes_] / array_.value_bytes() : 0};
  }

  bool lies_along(Axis lines, Axis line) const {
    return array_.size() == 0 || ((line.length == 1 || line.stride == 1) &&
                                  (lines.length == 1 || lines.stride >= line.length));
  }

  const Array& array_;
  std::int64_t axes_;
  Axis rows_;
  Axis columns_;
};

/// The last axes of the batch that have one stride go in one call, and the others in a loop.
template <class T, class Where>
void multiply_stacks(const Where& where, const Stack& a, const Stack& b, const Stack& c,
                     Stream stream) {
  array::Batch batch;
  std::int64_t merged = 0;
  for (; merged < c.batch_axes(); ++merged) {
    if (c.length(merged) == 1) continue;
    if (batch.count == 1) {
      batch = {1, a.stride(merged), b.stride(merged), c.stride(merged)};
    } else if (a.stride(merged) != batch.count * batch.a_stride ||
               b.stride(merged) != batch.count * batch.b_stride) {
      break;
    }
    batch.count *= c.length(merged);
  }
  std::int64_t calls = 1;
  for (std::int64_t axis = merged; axis < c.batch_axes(); ++axis) calls *= c.length(axis);

  for (std::int64_t call = 0; call < calls; ++call) {
    const auto offset_in = [&](const Stack& stack) {
      std::int64_t offset = 0;
      for (std::int64_t axis = merged, rest = call; axis < c.batch_axes();
           rest /= c.length(axis++)) {
        offset += rest % c.length(axis) * stack.stride(axis);
      }
      return offset;
    };
    array::matmul(where, a.matrix<const T>(offset_in(a)), b.matrix<const T>(offset_in(b)),
                  c.matrix<T>(offset_in(c)), {.stream = stream, .batch = batch});
  }
}

/// Nothing if the shapes do not fit.
std::optional<Sizes> batch_shape(const Stack& a, const Stack& b) {
  Sizes shape;
  for (std::int64_t axis = std::max(a.batch_axes(), b.batch_axes()); axis-- > 0;) {
    const std::int64_t length =
        shape.emplace_back(a.length(axis) == 1 ? b.length(axis) : a.length(axis));
    if (b.length(axis) != length && b.length(axis) != 1) return std::nullopt;
  }
  return a.columns() == b.rows() ? std::optional(shape) : std::nullopt;
}

nb::object matmul(nb::handle given_a, nb::handle given_b, nb::handle out, int threads) {
  Call call("matmul", Accepted::real);
  const Array& a = call.input("a", given_a);
  const Array& b = call.input("b", given_b);
  const bool has_rows = a.shape.size() > 1;
  const bool has_columns = b.shape.size() > 1;
  const auto left_of = [&](const Array& array) { return Stack(array, has_rows, true); };
  const auto right_of = [&](const Array& array) { return Stack(array, true, has_columns); };
  const auto result_in = [&](const Array& array) { return Stack(array, has_rows, has_columns); };

  std::optional<Sizes> shape;
  if (!a.shape.empty() && !b.shape.empty()) shape = batch_shape(left_of(a), right_of(b));
  if (!shape) {
    call.refuse(
        fmt::format("a and b must have the shapes (..., m, k) and (..., k, n), not {} and {}",
                    shape_text(a.shape), shape_text(b.shape)));
  }
  const bool stacked = !shape->empty();
  if (has_rows) shape->push_back(left_of(a).rows());
  if (has_columns) shape->push_back(right_of(b).columns());
  const Array& result = call.output(out, *shape);

  const Stack left = left_of(call.to_read(a, left_of(a).suits()));
  const Stack right = right_of(call.to_read(b, right_of(b).suits()));
  const Stack target =
      result_in(call.to_write(result, stacked ? result.is_row_major() : result_in(result).suits()));
  call.run([&](ReleasedGil&) {
    const auto multiply = [&](const auto& where) {
      if (result.size() == 0) return;
      a.type == Type::float32 ? multiply_stacks<float>(where, left, right, target, call.stream())
                              : multiply_stacks<double>(where, left, right, target, call.stream());
    };
    call.device() == host ? multiply(OnHost{threads}) : multiply(on_device);
  });
  return result_of(out, result);
}

}  // namespace

void bind_matmul(nb::module_& module) {
  module.def("matmul", matmul, "a"_a.none(), "b"_a.none(), nb::kw_only(), "out"_a = nb::none(),
             "threads"_a = 0,
             "`a @ b` in float32 or float64. Each entry is one chain of fused multiply-adds.");
}

}  // namespace lockstep::python
