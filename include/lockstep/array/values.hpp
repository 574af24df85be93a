// Arrays of any type of number, as the functions along an axis take them.
#pragma once

#include <concepts>
#include <cstdint>
#include <iterator>
#include <optional>
#include <type_traits>

#include <lockstep/coop/half.hpp>
#include <lockstep/coop/launch_config.hpp>

namespace lockstep::array {

enum class Type {
  boolean,
  uint8,
  uint16,
  uint32,
  uint64,
  int8,
  int16,
  int32,
  int64,
  float16,
  bfloat16,
  float32,
  float64
};

template <class T>
concept Element = (std::integral<T> && sizeof(T) <= 8) || Float<T>;

template <Element T>
LOCKSTEP_DEVICE constexpr Type type_of() {
  if constexpr (Real<T>) {
    return sizeof(T) == 4 ? Type::float32 : Type::float64;
  } else if constexpr (NarrowFloat<T>) {
    return detail::Format<T>::fraction_bits == 10 ? Type::float16 : Type::bfloat16;
  } else {
    constexpr int first = static_cast<int>(std::is_signed_v<T> ? Type::int8 : Type::uint8);
    constexpr int doublings = sizeof(T) == 8 ? 3 : sizeof(T) / 2;
    return std::is_same_v<T, bool> ? Type::boolean : static_cast<Type>(first + doublings);
  }
}

LOCKSTEP_DEVICE constexpr bool is_float(Type type) { return type >= Type::float16; }
LOCKSTEP_DEVICE constexpr bool is_signed(Type type) { return type >= Type::int8; }

/// In bytes.
LOCKSTEP_DEVICE constexpr int size_of(Type type) {
  if (is_float(type)) return type == Type::float64 ? 8 : type == Type::float32 ? 4 : 2;
  return type == Type::boolean ? 1 : 1 << (static_cast<int>(type) - 1) % 4;
}

/// Consecutive values. A span, a vector or any other contiguous range converts to it.
template <class Void>
struct Values {
  Void* data = nullptr;
  std::int64_t size = 0;
  Type type = Type::float64;

  Values() = default;
  LOCKSTEP_DEVICE Values(Void* first, std::int64_t count, Type of)
      : data(first), size(count), type(of) {}

  template <class Range,
            class T = std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>>
    requires(Element<std::remove_const_t<T>> && std::convertible_to<T*, Void*>)
  Values(Range&& range)  // NOLINT(bugprone-forwarding-reference-overload): Values is no range.
      : Values(std::data(range), std::ssize(range), type_of<std::remove_const_t<T>>()) {}

  template <std::same_as<const Void> Constant>
  LOCKSTEP_DEVICE operator Values<Constant>() const {
    return {data, size, type};
  }
};

using Input = Values<const void>;
using Output = Values<void>;

/// on_host, other OnHost options, or on_device.
struct AnySide {
  AnySide(const OnHost& options) : host(options) {}
  AnySide(OnDevice /*device*/) {}

  std::optional<OnHost> host;
};

}  // namespace lockstep::array
