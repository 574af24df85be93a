// Values whose type is known only at run time. One kernel then serves several types, which keeps
// the build short; the choice is made outside the loops that matter.
#pragma once

#include <cstdint>
#include <type_traits>

#include <lockstep/array/values.hpp>
#include <lockstep/coop/operations.hpp>

namespace lockstep::array::backend {

LOCKSTEP_DEVICE constexpr std::int64_t pieces_of(std::int64_t size, std::int64_t piece) {
  return (size + piece - 1) / piece;
}

#ifdef __NVCC__
/// Lets a template take a kernel's lambdas as well as the host's.
#define LOCKSTEP_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define LOCKSTEP_EITHER_SIDE
#endif

// Each calls `work` with a value of the type.

LOCKSTEP_EITHER_SIDE
template <class Work>
LOCKSTEP_DEVICE auto with_single_or_less(Type type, const Work& work) {
  if (type == Type::float32) return work(float{});
  return type == Type::float16 ? work(Half{}) : work(BFloat16{});
}

LOCKSTEP_EITHER_SIDE
template <class Work>
LOCKSTEP_DEVICE auto with_float(Type type, const Work& work) {
  return type == Type::float64 ? work(double{}) : with_single_or_less(type, work);
}

/// The unsigned integer of the type's size.
LOCKSTEP_EITHER_SIDE
template <class Work>
LOCKSTEP_DEVICE auto with_word(Type type, const Work& work) {
  if (size_of(type) <= 2) return size_of(type) == 1 ? work(std::uint8_t{}) : work(std::uint16_t{});
  return size_of(type) == 4 ? work(std::uint32_t{}) : work(std::uint64_t{});
}

/// The types that are worked on as a W: float, double, or std::uint64_t for all integers.
LOCKSTEP_EITHER_SIDE
template <class W, class Work>
LOCKSTEP_DEVICE auto with_storage_of([[maybe_unused]] Type type, const Work& work) {
  if constexpr (std::is_same_v<W, double>) {
    return work(double{});
  } else if constexpr (std::is_same_v<W, float>) {
    return with_single_or_less(type, work);
  } else {
    return with_word(type, work);
  }
}

/// The type in which a T is worked on.
template <class T>
using Working =
    std::conditional_t<NarrowFloat<T>, float, std::conditional_t<Real<T>, T, std::uint64_t>>;

/// The top bit of a signed integer type, or 0.
LOCKSTEP_DEVICE constexpr std::uint64_t sign_bit_of(Type type) {
  return is_signed(type) ? std::uint64_t{1} << (8 * size_of(type) - 1) : 0;
}

/// An unsigned word stands for a signed one if `sign_bit` is set.
template <class T>
LOCKSTEP_DEVICE Working<T> to_working(T value, [[maybe_unused]] std::uint64_t sign_bit = 0) {
  if constexpr (NarrowFloat<T>) {
    return to_float(value);
  } else if constexpr (Real<T>) {
    return value;
  } else {
    return (value ^ sign_bit) - sign_bit;
  }
}

/// Rounds or wraps. A NaN becomes the canonical one.
template <class T, class From>
LOCKSTEP_DEVICE T stored_as(From value) {
  if constexpr (!Float<T>) {
    return static_cast<T>(value);
  } else if constexpr (sizeof(T) < sizeof(From)) {
    return round_to<T>(value);
  } else {
    return detail::canonical(value);
  }
}

template <class T>
LOCKSTEP_DEVICE T* typed(Output values) {
  return static_cast<T*>(values.data);
}

template <class T>
LOCKSTEP_DEVICE const T* typed(Input values) {
  return static_cast<const T*>(values.data);
}

/// For a word that stands for a value of another type, which the host may not read directly.
template <class T>
LOCKSTEP_DEVICE T load(const T* address) {
#ifdef __CUDA_ARCH__
  return *address;
#else
  T value;
  __builtin_memcpy(&value, address, sizeof value);
  return value;
#endif
}

template <class T>
LOCKSTEP_DEVICE void store(T* address, const T& value) {
#ifdef __CUDA_ARCH__
  *address = value;
#else
  __builtin_memcpy(address, &value, sizeof value);
#endif
}

/// Loads of 16 bytes are the widest.
template <class T, int Count>
struct alignas(sizeof(T) * Count < 16 ? sizeof(T) * Count : 16) Vector {
  T items[Count];
};

template <int Count, class T>
LOCKSTEP_DEVICE Vector<T, Count> load_vector(const T* first) {
  return load(reinterpret_cast<const Vector<T, Count>*>(first));
}

LOCKSTEP_DEVICE std::uint64_t bits_at(Input values, std::int64_t index) {
  return with_word(values.type, [&]<class Word>(Word) -> std::uint64_t {
    return load(typed<Word>(values) + index);
  });
}

LOCKSTEP_DEVICE void set_bits(Output values, std::int64_t index, std::uint64_t bits) {
  with_word(values.type,
            [&]<class Word>(Word) { store(typed<Word>(values) + index, static_cast<Word>(bits)); });
}

LOCKSTEP_DEVICE std::int64_t integer_at(Input values, std::int64_t index) {
  return static_cast<std::int64_t>(to_working(bits_at(values, index), sign_bit_of(values.type)));
}

LOCKSTEP_DEVICE double real_at(Input values, std::int64_t index) {
  return with_float(values.type,
                    [&]<class T>(T) -> double { return to_working(typed<T>(values)[index]); });
}

LOCKSTEP_DEVICE std::uint64_t rounded_bits(double value, Type type) {
  return with_float(
      type, [&]<class T>(T) -> std::uint64_t { return detail::to_bits(stored_as<T>(value)); });
}

/// Floating point rounds once. To an integer it is cut toward zero, and to 64 bits at most; NaN
/// gives 0. Integers wrap.
LOCKSTEP_DEVICE void convert(Input from, Output to, std::int64_t index) {
  if (is_float(from.type)) {
    const double value = real_at(from, index);
    if (is_float(to.type)) return set_bits(to, index, rounded_bits(value, to.type));
    const bool wide = !is_signed(to.type) && value >= 0x1p63;
    std::uint64_t bits = value < 0 ? INT64_MIN : wide ? UINT64_MAX : INT64_MAX;
    if (value > -0x1p63 && value < 0x1p63) bits = static_cast<std::int64_t>(value);
    if (wide && value < 0x1p64) bits = static_cast<std::uint64_t>(value);
    return set_bits(to, index, detail::is_nan(value) ? 0 : bits);
  }
  const std::int64_t value = integer_at(from, index);
  if (!is_float(to.type)) return set_bits(to, index, value);
  const bool negative = is_signed(from.type) && value < 0;
  std::uint64_t size = negative ? -static_cast<std::uint64_t>(value) : value;
  // Before a second rounding, the first must not lose that low bits were set.
  if (to.type != Type::float64 && size >> 53 != 0 && (size & 0x7ff) != 0) {
    size = (size & ~std::uint64_t{0x7ff}) | 0x800;
  }
  set_bits(to, index, rounded_bits((negative ? -1 : 1) * static_cast<double>(size), to.type));
}

}  // namespace lockstep::array::backend
