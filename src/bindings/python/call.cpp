#include "bindings/python/call.hpp"

#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include "bindings/python/libraries.hpp"

namespace lockstep::python {
namespace {

bool overlap(std::span<const std::byte> first, std::span<const std::byte> second) {
  const std::less<> before;
  return before(first.data(), second.data() + second.size()) &&
         before(second.data(), first.data() + first.size());
}

std::string dtype_of(const Array& array) {
  return text_of(nb::str(nb::handle(nb::getattr(array.object, "dtype"))));
}

}  // namespace

void Call::refuse(const std::string& problem) const {
  throw InputError(fmt::format("{}: {}", function_, problem));
}

void Call::refuse_type(const std::string& problem) const {
  throw_type_error(fmt::format("{}: {}", function_, problem));
}

void Call::check_type(const Array& array, Accepted accepted) const {
  const Type type = array.type;
  const std::pair<bool, const char*> rules[] = {
      {type == Type::float64, "float64"},
      {type == Type::float64 || type == Type::float32, "float32 or float64"},
      {lockstep::array::is_float(type), "floating-point numbers"},
      {!lockstep::array::is_float(type) && type != Type::boolean, "integers"},
      {true, "integers or floating-point numbers"}};
  const auto [holds, expected] = rules[static_cast<int>(accepted)];
  if (array.holds_numbers && holds) return;
  const std::string dtype = dtype_of(array);
  refuse_type(fmt::format("{} must hold {}, not {}{}", array.name, expected, dtype,
                          dtype.starts_with('>') ? ", which is big-endian" : ""));
}

void Call::note_stream(const Array& array) {
  if (array.device == host) return;
  // Not even its own library could copy it.
  if (!array.is_aligned()) refuse(fmt::format("{} is on a GPU and not aligned", array.name));
  if (std::ranges::count(streams_, array.library, &std::pair<const Library*, Stream>::first) > 0)
    return;
  streams_.emplace_back(array.library, array.library->current_stream(array.device));
  stream_ = streams_.front().second;
}

const Array& Call::input(std::string_view name, nb::handle object) {
  const Array& array = input(name, object, accepted_);
  if (array.type != first().type) {
    refuse_type(fmt::format("{} must hold {}, as {} does, not {}", name, dtype_of(first()),
                            first().name, dtype_of(array)));
  }
  return array;
}

const Array& Call::input(std::string_view name, nb::handle object, Accepted accepted) {
  Array& array = arrays_.emplace_back();
  view(array, object, function_, name);
  check_type(array, accepted);
  if (!current_) current_.emplace(array.device);
  if (array.device != first().device) {
    refuse(fmt::format("{} must be on {}, as {} is, not on {}", name, device_name(first().device),
                       first().name, device_name(array.device)));
  }
  note_stream(array);
  if (array.device != host && !array.object.is(object)) has_unknown_stream_ = true;
  return array;
}

const Array& Call::writable(std::string_view name, nb::handle object, std::optional<Type> type) {
  const Array& array = type ? input(name, object, Accepted::any_number) : input(name, object);
  if (type && array.type != type) {
    refuse_type(fmt::format("{} must hold {}, not {}", name, name_of(*type), dtype_of(array)));
  }
  if (!array.writable) refuse(fmt::format("{} must be writable, but is read-only", name));
  if (array.repeats_entries()) {
    refuse(fmt::format("{} must be writable, but is broadcast: its entries share memory", name));
  }
  // The library sees other overlaps, but not this one behind stand-ins.
  if (array.size() > 0 && std::ranges::count(written_, array.data) > 0) {
    refuse(fmt::format("{} overlaps another array that the call writes", name));
  }
  written_.push_back(array.data);
  return array;
}

const Array& Call::output(nb::handle out, const Sizes& shape, std::optional<Type> type) {
  if (out.is_none()) return allocate_like(first(), shape, type.value_or(first().type));
  const Array& array = writable("out", out, type);
  require_shape(array, shape);
  return array;
}

void Call::require_shape(const Array& array, const Sizes& shape) const {
  if (array.shape == shape) return;
  refuse(fmt::format("{} must have the shape {}, not {}", array.name, shape_text(shape),
                     shape_text(array.shape)));
}

const Array& Call::to_read(const Array& array, bool layout_suits) {
  if (layout_suits) {
    read_.push_back(array.extent());
    return array;
  }
  const Array& copy = allocate_like(array, array.shape, array.type);
  assign(copy, array);
  return copy;
}

const Array& Call::allocate_like(const Array& like, const Sizes& shape, Type type) {
  Array& array = arrays_.emplace_back();
  array.library = like.library;
  like.library->allocate(array, like, shape, type);
  array.measure();
  return array;
}

const Array& Call::to_write(const Array& array, bool layout_suits) {
  const auto overlaps = [extent = array.extent()](auto read) { return overlap(extent, read); };
  if (layout_suits && std::ranges::none_of(read_, overlaps)) return array;
  return *stand_ins_.emplace_back(&array, &allocate_like(array, array.shape, array.type)).second;
}

const Array& Call::to_update(const Array& array) {
  const Array& target = to_write(array, array.is_row_major());
  if (!target.object.is(array.object)) assign(target, array);
  return target;
}

void Call::finish() const {
  for (const auto& [array, stand_in] : stand_ins_) assign(*array, *stand_in);
  if (!has_unknown_stream_) return;
  // The library behind a view would read its array, or reuse the memory, before our work is done.
  const ReleasedGil released;
  for (const auto& [library, stream] : streams_) wait_for(stream);
}

nb::object result_of(nb::handle out, const Array& made) {
  if (!out.is_none()) return nb::borrow(out);
  if (!made.shape.empty() || made.library->scalar_type(made.type).is_none()) return made.object;
  return made.object[nb::tuple()];
}

}  // namespace lockstep::python
