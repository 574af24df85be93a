// A Python array as Lockstep sees it, whichever library it belongs to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include <boost/container/small_vector.hpp>

#include <lockstep/array/values.hpp>

#include "bindings/python/gpu.hpp"
#include "bindings/python/interpreter.hpp"

namespace lockstep::python {

/// A list that needs no allocation in a usual call.
template <class T>
using Few = boost::container::small_vector<T, 6>;
using Sizes = Few<std::int64_t>;

class Library;

using array::Type;

/// As NumPy and PyTorch call it.
const char* name_of(Type type);
std::optional<Type> type_named(std::string_view name);
Type integer_type(bool is_signed, int bytes);

struct Array {
  nb::object object;
  const Library* library = nullptr;
  Device device = host;
  bool holds_numbers = false;  ///< Of a type that Lockstep has.
  Type type = Type::float64;
  std::byte* data = nullptr;
  Sizes shape;
  Sizes strides;  ///< In bytes.
  bool writable = true;
  bool negated = false;  ///< PyTorch may store the negatives of a tensor's values.
  std::string_view name;

  void set_type(std::optional<Type> known) {
    holds_numbers = known.has_value();
    type = known.value_or(Type::float64);
  }

  /// Works out what the functions below return. Call it once the members above are set.
  void measure();

  int value_bytes() const { return array::size_of(type); }
  std::int64_t size() const { return layout_.size; }

  /// Whether C++ can use the values where they are.
  bool is_plain() const { return !negated && is_aligned(); }
  bool is_aligned() const { return layout_.aligned; }
  /// Plain and without gaps, with the last index fastest; or with the first.
  bool is_row_major() const { return layout_.row_major; }
  bool is_column_major() const;
  /// Whether broadcasting has given several indices one address.
  bool repeats_entries() const { return layout_.repeats; }

  /// From the lowest address to beyond the highest.
  std::span<const std::byte> extent() const { return layout_.extent; }

  /// The values, if they have no gaps.
  template <class T>
  std::span<T> values() const {
    return {reinterpret_cast<T*>(data), static_cast<std::size_t>(size())};
  }
  array::Output all() const { return {data, size(), type}; }

 private:
  struct {
    std::int64_t size = 0;
    std::span<const std::byte> extent;
    bool aligned = true;
    bool row_major = true;
    bool repeats = false;
  } layout_;
};

void set_row_major_strides(Sizes& strides, const Sizes& shape, int value_bytes);

nb::object tuple_of(const Sizes& sizes);
/// As Python prints it: "(2, 3)".
std::string shape_text(const Sizes& shape);

}  // namespace lockstep::python
