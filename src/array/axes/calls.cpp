#include "array/axes/calls.hpp"

#include <cmath>
#include <limits>
#include <string>

#include <fmt/format.h>

namespace lockstep::array::backend::checked {
namespace {

std::int64_t product(std::int64_t a, std::int64_t b) {
  constexpr std::int64_t most_values = std::int64_t{1} << 56;
  if (a < 0 || b < 0 || (a > 0 && b > most_values / a)) {
    throw InputError(fmt::format("no array has {} x {} values", a, b));
  }
  return a * b;
}

void check_array(Engine& engine, Input values, std::int64_t size, const char* name) {
  if (values.size != size) {
    throw InputError(fmt::format("{} must have {} values, not {}", name, size, values.size));
  }
  if (size == 0) return;
  engine.check_reachable(values.data, name);
  if (reinterpret_cast<std::uintptr_t>(values.data) % size_of(values.type) != 0) {
    throw InputError(fmt::format("{} is not aligned to the size of its values", name));
  }
}

void check_apart(Input out, Input in, const char* name) {
  const auto start = [](Input values) { return reinterpret_cast<std::uintptr_t>(values.data); };
  const auto end = [&](Input values) { return start(values) + values.size * size_of(values.type); };
  if (out.size > 0 && in.size > 0 && start(out) < end(in) && start(in) < end(out)) {
    throw InputError(fmt::format("the output overlaps {}", name));
  }
}

enum class Results { for_each_line, for_each_value };

void check_arrays(Engine& engine, Input in, const Axis& axis, Output out, Results results) {
  const std::int64_t lines = product(axis.outer, axis.inner);
  check_array(engine, in, product(lines, axis.length), "the input");
  check_array(engine, out, results == Results::for_each_line ? lines : in.size, "the output");
  const bool in_place = results == Results::for_each_value && in.data == out.data &&
                        size_of(in.type) == size_of(out.type);
  if (!in_place) check_apart(out, in, "the input");
}

void require(bool holds, const char* rule) {
  if (!holds) throw InputError(rule);
}

Output scratch_array(Engine& engine, std::int64_t size, Type type) {
  return {engine.scratch(size * size_of(type)), size, type};
}

Input converted(Engine& engine, Input values, Type type) {
  if (values.type == type) return values;
  const Output copy = scratch_array(engine, values.size, type);
  if (values.size > 0) engine.convert(values, copy);
  return copy;
}

/// The engines themselves make the conversions that change no value, and those that only wrap.
Input summable_as(Engine& engine, Input values, Type type) {
  require(type != Type::boolean, "a sum cannot be a boolean");
  const bool direct = is_float(values.type) ? is_float(type) && size_of(type) > size_of(values.type)
                                            : !is_float(type);
  return direct ? values : converted(engine, values, type);
}

/// Calls `work(in, out)` with arrays in which each line's values are consecutive.
template <class Work>
void on_rows(Engine& engine, Input in, const Axis& axis, Output out, Results results, Work work) {
  if (axis.inner == 1 || axis.length <= 1) return work(in, out);
  const Output rows = scratch_array(engine, in.size, in.type);
  engine.transpose(in, axis, rows);
  if (results == Results::for_each_line) return work(rows, out);
  const Output done = in.type == out.type ? rows : scratch_array(engine, out.size, out.type);
  work(rows, done);
  engine.transpose(done, {axis.outer, axis.inner, axis.length}, out);
}

std::int64_t rows_of(Input values, std::int64_t width, const char* name) {
  if (width < 1 || values.size % width != 0) {
    throw InputError(
        fmt::format("{} has {} values, which do not make rows of {}", name, values.size, width));
  }
  return values.size / width;
}

void check_integers(Engine& engine, Input values, const char* name) {
  if (is_float(values.type) || values.type == Type::boolean) {
    throw InputError(fmt::format("{} must hold integers", name));
  }
  check_array(engine, values, values.size, name);
}

/// As the caller stored it.
std::string text_at(Engine& engine, Input integers, std::int64_t position) {
  std::uint64_t word = 0;
  const int bytes = size_of(integers.type);
  engine.fetch(&word, typed<std::byte>(integers) + position * bytes, bytes);
  if (!is_signed(integers.type)) return std::to_string(word);
  return std::to_string(integer_at({&word, 1, integers.type}, 0));
}

}  // namespace

void reduce(Engine& engine, Reduction reduction, Input in, const Axis& axis, Output out) {
  check_arrays(engine, in, axis, out, Results::for_each_line);
  if (reduction == Reduction::sum) {
    in = summable_as(engine, in, out.type);
  } else {
    require(in.type == out.type, "an extreme must have the type of its input");
  }
  if (out.size == 0) return;
  engine.reduce(
      {reduction, in, {axis.outer, axis.outer * axis.length, axis.inner, axis.length}, out});
}

void scan(Engine& engine, Input in, const Axis& axis, Output out) {
  check_arrays(engine, in, axis, out, Results::for_each_value);
  in = out.type == Type::float64 ? converted(engine, in, out.type)
                                 : summable_as(engine, in, out.type);
  if (out.size == 0) return;
  on_rows(engine, in, axis, out, Results::for_each_value,
          [&](Input from, Output to) { engine.scan({from, to, axis.length}); });
}

void normalize(Engine& engine, Normalization function, Input in, const Axis& axis, Output out,
               const RmsNormOptions& options) {
  const Results results =
      function == Normalization::logsumexp ? Results::for_each_line : Results::for_each_value;
  check_arrays(engine, in, axis, out, results);
  require(is_float(in.type) && in.type == out.type,
          "the input and the output must have one floating-point type");
  const bool doubles = in.type == Type::float64;
  const double epsilon = options.epsilon.value_or(doubles ? 0x1p-52 : 0x1p-23);
  const double largest =
      doubles ? std::numeric_limits<double>::max() : std::numeric_limits<float>::max();
  if (!(epsilon >= 0 && epsilon <= largest)) {
    throw InputError(fmt::format("epsilon must be finite and at least 0, not {}", epsilon));
  }
  const void* weight = nullptr;
  if (options.weight) {
    check_array(engine, *options.weight, axis.length, "the weight");
    check_apart(out, *options.weight, "the weight");
    weight = converted(engine, *options.weight, doubles ? Type::float64 : Type::float32).data;
  }
  if (out.size == 0) return;
  on_rows(engine, in, axis, out, results, [&](Input from, Output to) {
    engine.normalize({function, from, to, axis.outer * axis.inner, axis.length, weight, epsilon});
  });
}

void scatter_add(Engine& engine, Output out, Input index, Input values, std::int64_t width) {
  const std::int64_t bins = rows_of(out, width, "the output");
  check_integers(engine, index, "the index");
  check_array(engine, out, out.size, "the output");
  check_array(engine, values, product(index.size, width), "the array of terms");
  require(values.type == out.type && out.type != Type::boolean,
          "the output and the values must have one type of number");
  check_apart(out, index, "the index");
  check_apart(out, values, "the values");
  if (index.size == 0) return;

  const Input wide = index.type == Type::int32 ? index : converted(engine, index, Type::int64);
  if (const Fault fault = engine.scatter_add({out, wide, values, width, bins})) {
    throw InputError(fmt::format("index[{}] is {}, but the output has {} {}", *fault,
                                 text_at(engine, index, *fault), bins,
                                 width == 1 ? "entries" : "rows"));
  }
}

void segment_sum(Engine& engine, Input values, Input offsets, Output out, std::int64_t width) {
  const std::int64_t rows = rows_of(values, width, "the input");
  check_integers(engine, offsets, "the array of offsets");
  require(offsets.size > 0,
          "there must be one offset more than there are segments, but there is none");
  check_array(engine, values, values.size, "the input");
  check_array(engine, out, product(offsets.size - 1, width), "the output");
  check_apart(out, offsets, "the offsets");
  check_apart(out, values, "the input");

  const Lines lines{.count = offsets.size - 1,
                    .rows = rows,
                    .inner = width,
                    .offsets = typed<std::int64_t>(converted(engine, offsets, Type::int64))};
  const Fault fault =
      engine.reduce({Reduction::sum, summable_as(engine, values, out.type), lines, out});
  if (!fault) return;
  throw InputError(fmt::format(
      "offsets[{}] is {}, but must be from {} to the number of {}, {}", *fault,
      text_at(engine, offsets, *fault),
      *fault == 0 ? "0" : "the one before, " + text_at(engine, offsets, *fault - 1) + ",",
      width == 1 ? "values" : "rows", rows));
}

}  // namespace lockstep::array::backend::checked
