// IEEE arithmetic from integer instructions, rounded to nearest even, with subnormals. A Tensix
// core has no doubles, and its own multiply-add on floats is only partly fused. Every NaN result is
// that of lockstep::fma. The host can compile this too, which is how it is tested.
#pragma once

#include <cstdint>

#include <lockstep/coop/detail/bits.hpp>

namespace lockstep::group::tensix::soft {

using lockstep::detail::Format;

template <class T>
T with_sign(bool negative, typename Format<T>::Bits magnitude) {
  return __builtin_bit_cast(T, negative ? magnitude | Format<T>::sign : magnitude);
}

template <class T>
T nan() {
  return with_sign<T>(false, Format<T>::nan);
}

/// Its value is significand x 2^exponent, and a significand other than 0 has its top bit at 62.
struct Unpacked {
  bool negative;
  bool is_infinite;
  bool is_nan;
  int exponent;
  std::uint64_t significand;

  bool is_zero() const { return significand == 0; }
};

template <class T>
Unpacked unpack(T value) {
  using F = Format<T>;
  const auto bits = __builtin_bit_cast(typename F::Bits, value);
  const auto magnitude = bits & ~F::sign;
  const auto biased = static_cast<int>(magnitude >> F::fraction_bits);
  const std::uint64_t whole = (bits & F::fraction) | (biased > 0 ? F::fraction + 1 : 0);
  const int shift = __builtin_clzll(whole | 1) - 1;
  return {bits != magnitude, magnitude == F::infinity, magnitude > F::infinity,
          (biased > 0 ? biased : 1) - F::bias - F::fraction_bits - shift, whole << shift};
}

// A sticky shift sets the lowest bit if any that it drops was set, which is all that rounding
// needs.

inline std::uint64_t sticky_shift(std::uint64_t bits, int right) {
  if (right >= 64) return bits != 0;
  return bits >> right | (bits >> right << right != bits);
}

struct Wide {
  std::uint64_t high;
  std::uint64_t low;

  Wide operator+(const Wide& b) const { return {high + b.high + (low + b.low < low), low + b.low}; }
  Wide operator-() const { return {~high + (low == 0), 0 - low}; }
};

inline Wide sticky_shift(const Wide& bits, int right) {
  if (right == 0) return bits;
  if (right >= 64) return {0, sticky_shift(bits.high, right - 64) | (bits.low != 0)};
  return {bits.high >> right, bits.high << (64 - right) | sticky_shift(bits.low, right)};
}

/// Of factors below 2^63, so that the two middle terms cannot overflow.
inline Wide wide_product(std::uint64_t a, std::uint64_t b) {
  constexpr std::uint64_t half = 0xffffffff;
  const std::uint64_t middle = (a >> 32) * (b & half) + (a & half) * (b >> 32);
  return Wide{(a >> 32) * (b >> 32), (a & half) * (b & half)} + Wide{middle >> 32, middle << 32};
}

/// The T that is nearest to significand x 2^exponent.
template <class T>
T round(bool negative, std::uint64_t significand, int exponent) {
  using F = Format<T>;
  if (significand == 0) return with_sign<T>(negative, 0);
  const int zeros = __builtin_clzll(significand);
  const int biased = exponent + 63 - zeros + F::bias;
  if (biased > 2 * F::bias) return with_sign<T>(negative, F::infinity);

  // Two bits stay below the last place: one worth a half, and a sticky one.
  const int below_normal = biased < 1 ? 1 - biased : 0;
  const std::uint64_t kept =
      sticky_shift(significand << zeros, 61 - F::fraction_bits + below_normal);
  const std::uint64_t rounded = (kept + 1 + (kept >> 2 & 1)) >> 2;
  // The leading bit, and any carry from rounding, add to the exponent.
  const std::uint64_t field = biased + below_normal - 1;
  return with_sign<T>(negative, (field << F::fraction_bits) + rounded);
}

/// a * b + c, rounded once.
template <class T>
T fma(T a, T b, T c) {
  const Unpacked x = unpack(a);
  const Unpacked y = unpack(b);
  const Unpacked z = unpack(c);
  bool negative = x.negative != y.negative;
  if (x.is_nan || y.is_nan || z.is_nan) return nan<T>();
  if (x.is_infinite || y.is_infinite) {
    const bool invalid = x.is_zero() || y.is_zero() || (z.is_infinite && z.negative != negative);
    return invalid ? nan<T>() : with_sign<T>(negative, Format<T>::infinity);
  }
  if (z.is_infinite) return c;
  if (x.is_zero() || y.is_zero()) return z.is_zero() ? with_sign<T>(negative && z.negative, 0) : c;

  // Both terms have their top bit at 124 or 125, and 20 zeros at the bottom. So a shift drops bits
  // only where the terms are too far apart to cancel.
  Wide sum = wide_product(x.significand, y.significand);
  int exponent = x.exponent + y.exponent;
  if (!z.is_zero()) {
    Wide addend{z.significand >> 1, 0};
    const int distance = z.exponent - 63 - exponent;
    if (distance > 0) {
      sum = sticky_shift(sum, distance);
      exponent += distance;
    } else {
      addend = sticky_shift(addend, -distance);
    }
    sum = sum + (z.negative == negative ? addend : -addend);
    if (sum.high >> 63 != 0) {
      sum = -sum;
      negative = !negative;
    }
  }
  if (sum.high == 0) return round<T>(negative && sum.low != 0, sum.low, exponent);
  const int excess = 64 - __builtin_clzll(sum.high);
  return round<T>(negative, sticky_shift(sum, excess).low, exponent + excess);
}

template <class T>
T add(T a, T b) {
  return soft::fma(a, T{1}, b);
}

template <class T>
T mul(T a, T b) {
  return soft::fma(a, b, with_sign<T>(true, 0));
}

template <class T>
T divide(T a, T b) {
  const Unpacked x = unpack(a);
  const Unpacked y = unpack(b);
  const bool negative = x.negative != y.negative;
  if (x.is_nan || y.is_nan || (x.is_infinite && y.is_infinite) || (x.is_zero() && y.is_zero())) {
    return nan<T>();
  }
  if (x.is_infinite || y.is_zero()) return with_sign<T>(negative, Format<T>::infinity);
  if (y.is_infinite) return with_sign<T>(negative, 0);

  constexpr int digits = Format<T>::fraction_bits + 4;
  std::uint64_t quotient = 0;
  std::uint64_t rest = x.significand;
  for (int digit = 0; digit < digits; ++digit) {
    const bool fits = rest >= y.significand;
    quotient = quotient << 1 | fits;
    rest = (fits ? rest - y.significand : rest) << 1;
  }
  return round<T>(negative, quotient | (rest != 0), x.exponent - y.exponent - (digits - 1));
}

/// -1, 0 or 1; and `unordered` if either is a NaN.
template <class T>
int compare(T a, T b, int unordered) {
  if (lockstep::detail::is_nan(a) || lockstep::detail::is_nan(b)) return unordered;
  const auto key = [](T value) {
    const auto bits = __builtin_bit_cast(typename Format<T>::Bits, value);
    const auto magnitude = static_cast<std::int64_t>(bits & ~Format<T>::sign);
    return (bits & Format<T>::sign) != 0 ? -magnitude : magnitude;
  };
  return (key(a) > key(b)) - (key(a) < key(b));
}

/// Between float and double.
template <class To, class From>
To convert(From value) {
  const Unpacked x = unpack(value);
  if (x.is_nan) return nan<To>();
  if (x.is_infinite) return with_sign<To>(x.negative, Format<To>::infinity);
  return round<To>(x.negative, x.significand, x.exponent);
}

template <class T>
T from_integer(std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  return round<T>(value < 0, value < 0 ? 0 - bits : bits, 0);
}

/// Towards zero, in two's complement. As in C++, the result must fit the caller's type.
template <class T>
std::uint64_t truncate(T value) {
  const Unpacked x = unpack(value);
  if (x.exponent < -62) return 0;
  const std::uint64_t whole = x.exponent > 0 ? x.significand << 1 : x.significand >> -x.exponent;
  return x.negative ? 0 - whole : whole;
}

}  // namespace lockstep::group::tensix::soft
