// The two 16-bit floating-point formats, and conversions that no compiler flag or CPU mode changes.
#pragma once

#include <cstdint>
#include <type_traits>

#include <lockstep/coop/arithmetic.hpp>
#include <lockstep/coop/detail/bits.hpp>

// CUDA's own types, so that the primitives take them without its headers.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
struct __half;
struct __half2;
struct __nv_bfloat16;
struct __nv_bfloat162;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace lockstep {

template <int FractionBits>
struct SixteenBits;

/// IEEE 754's binary16.
using Half = SixteenBits<10>;
/// The upper half of a float.
using BFloat16 = SixteenBits<7>;

namespace detail {

template <int FractionBits>
struct Format<SixteenBits<FractionBits>> : BinaryFormat<std::uint16_t, FractionBits, 0x7fff> {};
template <>
struct Format<__half> : Format<Half> {};
template <>
struct Format<__nv_bfloat16> : Format<BFloat16> {};

}  // namespace detail

/// Half, BFloat16, or CUDA's __half or __nv_bfloat16.
template <class T>
concept NarrowFloat = std::is_same_v<T, Half> || std::is_same_v<T, BFloat16> ||
                      std::is_same_v<T, __half> || std::is_same_v<T, __nv_bfloat16>;

template <class T>
concept Float = Real<T> || NarrowFloat<T>;

namespace detail {

/// Rounds to nearest even in integers, and without branches, so that a CPU can vectorise it.
template <Float To, Real From>
LOCKSTEP_DEVICE typename Format<To>::Bits rounded_bits(From value) {
  using Wide = Format<From>;
  using Bits = typename Wide::Bits;
  constexpr Bits one = 1;
  constexpr Bits dropped = Wide::fraction_bits - Format<To>::fraction_bits;
  constexpr Bits lowest_normal = Wide::bias - Format<To>::bias + 1;
  constexpr Bits longest_shift = Wide::fraction_bits + 2;

  const Bits magnitude = to_bits(value) & ~Wide::sign;
  const Bits field = magnitude >> Wide::fraction_bits;
  const Bits exponent = field < 1 ? 1 : field > lowest_normal ? lowest_normal : field;
  const Bits kept = magnitude - ((exponent - 1) << Wide::fraction_bits);
  const Bits wanted_shift = dropped + lowest_normal - exponent;
  const Bits shift = wanted_shift < longest_shift ? wanted_shift : longest_shift;
  const Bits rounded = (kept + (one << (shift - 1)) - 1 + (kept >> shift & 1)) >> shift;

  const Bits sign = to_bits(value) != magnitude ? Format<To>::sign : 0;
  const Bits number = sign | (rounded < Format<To>::infinity ? rounded : Format<To>::infinity);
  return static_cast<typename Format<To>::Bits>(is_nan(value) ? Format<To>::nan : number);
}

LOCKSTEP_DEVICE float binary16_to_float(std::uint16_t half) {
#ifdef __CUDA_ARCH__
  float value = 0;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half));
  return canonical(value);
#else
  using Narrow = Format<Half>;
  using Wide = Format<float>;
  const std::uint32_t magnitude = half & ~Narrow::sign;
  std::uint32_t bits = (magnitude << (Wide::fraction_bits - Narrow::fraction_bits)) +
                       ((Wide::bias - Narrow::bias) << Wide::fraction_bits);
  const std::uint32_t subnormal = to_bits(static_cast<float>(int(magnitude)) * 0x1p-24F);
  bits = magnitude <= Narrow::fraction ? subnormal : bits;
  bits = (magnitude == Narrow::infinity ? Wide::infinity : bits) | (half ^ magnitude) << 16;
  return bit_cast<float>(magnitude > Narrow::infinity ? Wide::nan : bits);
#endif
}

}  // namespace detail

/// Exact.
template <NarrowFloat T>
LOCKSTEP_DEVICE float to_float(T value) {
  if constexpr (detail::Format<T>::fraction_bits == detail::Format<Half>::fraction_bits) {
    return detail::binary16_to_float(detail::to_bits(value));
  } else {
    return detail::bit_cast<float>(std::uint32_t{detail::to_bits(value)} << 16);
  }
}

/// Rounds once, to nearest even, to a narrower type. A NaN has all bits set but the sign.
template <Float To, Real From>
  requires(sizeof(To) < sizeof(From))
LOCKSTEP_DEVICE To round_to(From value) {
#ifdef __CUDA_ARCH__
  [[maybe_unused]] std::uint16_t half = 0;
  if constexpr (std::is_same_v<To, float>) {
    float single = 0;
    asm("cvt.rn.f32.f64 %0, %1;" : "=f"(single) : "d"(value));
    return detail::canonical(single);
    // NOLINTNEXTLINE(bugprone-branch-clone): the instructions differ.
  } else if constexpr (sizeof(From) == 4 && detail::Format<To>::fraction_bits == 10) {
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(value));
    return detail::bit_cast<To>(half);
  } else if constexpr (sizeof(From) == 4 && __CUDA_ARCH__ >= 800) {
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(half) : "f"(value));
    return detail::bit_cast<To>(half);
  } else
#endif
    return detail::bit_cast<To>(detail::rounded_bits<To>(value));
}

/// A format for storage: convert it to compute.
template <int FractionBits>
struct SixteenBits {
  std::uint16_t bits;

  SixteenBits() = default;
  LOCKSTEP_DEVICE explicit SixteenBits(float value) : SixteenBits(round_to<SixteenBits>(value)) {}
  LOCKSTEP_DEVICE explicit SixteenBits(double value) : SixteenBits(round_to<SixteenBits>(value)) {}
  LOCKSTEP_DEVICE explicit SixteenBits(int value) : SixteenBits(static_cast<double>(value)) {}
  LOCKSTEP_DEVICE explicit operator float() const { return to_float(*this); }
};

}  // namespace lockstep
