// Bit patterns of floating-point numbers. Tests on bits are the only ones that fast-math leaves
// alone.
#pragma once

#include <cstdint>
#include <cstring>

#include <lockstep/coop/config.hpp>

namespace lockstep::detail {

/// std::bit_cast, which nvcc refuses in device code unless it is given an extra flag.
template <class To, class From>
LOCKSTEP_DEVICE To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

template <class Unsigned, int Fraction, Unsigned CanonicalNan>
struct BinaryFormat {
  using Bits = Unsigned;
  static constexpr int fraction_bits = Fraction;
  static constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
  static constexpr Bits fraction = (Bits{1} << Fraction) - 1;
  static constexpr Bits infinity = sign - 1 - fraction;
  static constexpr Bits nan = CanonicalNan;
  static constexpr int bias = static_cast<int>(infinity >> Fraction) / 2;
};

template <class T>
struct Format;
template <>
struct Format<float> : BinaryFormat<std::uint32_t, 23, 0x7fffffff> {};
template <>
struct Format<double> : BinaryFormat<std::uint64_t, 52, 0x7ff8000000000000> {};

template <class T>
LOCKSTEP_DEVICE typename Format<T>::Bits to_bits(T value) {
  return detail::bit_cast<typename Format<T>::Bits>(value);
}

/// The bits are hidden from a fast-math host compiler, which takes -0.0 and +0.0 for one constant.
template <class T>
LOCKSTEP_DEVICE T from_bits(typename Format<T>::Bits bits) {
#ifndef __CUDA_ARCH__
  asm("" : "+r"(bits));
#endif
  return detail::bit_cast<T>(bits);
}

template <class T>
LOCKSTEP_DEVICE bool is_nan(T value) {
  return (to_bits(value) & ~Format<T>::sign) > Format<T>::infinity;
}

/// CPUs and GPUs give NaN results different payloads; this replaces them all by one.
template <class T>
LOCKSTEP_DEVICE T canonical(T value) {
  return is_nan(value) ? from_bits<T>(Format<T>::nan) : value;
}

}  // namespace lockstep::detail
