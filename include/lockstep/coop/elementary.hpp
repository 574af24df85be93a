// exp, log and tanh within 1 ulp. They are made of IEEE operations in a fixed order, so they give
// the same bits on every CPU and GPU, under any compiler flags. A NaN result is that of `add`.
#pragma once

#include <type_traits>

#include <lockstep/coop/arithmetic.hpp>

namespace lockstep {
namespace detail {

/// The operations that the functions below are written in. The library's own loops, whose flags it
/// controls, pass ones that a compiler can see through and so vectorise.
struct GuardedOperations {
  template <Real T>
  LOCKSTEP_DEVICE static T add(T a, T b) {
    return any_nan::add(a, b);
  }
  template <Real T>
  LOCKSTEP_DEVICE static T mul(T a, T b) {
    return any_nan::mul(a, b);
  }
  template <Real T>
  LOCKSTEP_DEVICE static T fma(T a, T b, T c) {
    return any_nan::fma(a, b, c);
  }
  template <Real T>
  LOCKSTEP_DEVICE static T divide(T a, T b) {
    return any_nan::divide(a, b);
  }
  template <Real T>
  LOCKSTEP_DEVICE static T from_bits(typename Format<T>::Bits bits) {
    return detail::from_bits<T>(bits);
  }
};

template <Real T, class Ops = GuardedOperations>
class Elementary {
 public:
  LOCKSTEP_DEVICE static T exp(T x) {
    constexpr T highest = single ? 89 : 710;  // It gives infinity.
    const T result = exp_of_moderate(x < highest ? x : highest);
    return Ops::template from_bits<T>(is_nan(x) ? F::nan : to_bits(result));
  }

  /// For an x that is not far past overflow. NaN gives 0.
  LOCKSTEP_DEVICE static T exp_of_moderate(T x) {
    constexpr T lowest = single ? -104 : -746;  // It gives 0.
    const Reduced y = reduce(x > lowest ? x : lowest);
    const T p = fma(fma(fma(exp_tail(y.r), y.r, 0.5), y.r, 1), y.r, 1);
    // 2^k itself may be out of range. Half of it goes into p's exponent, which is exact.
    const Signed half = y.k >> 1;
    return mul(bit_cast<T>(to_bits(p) + as_exponent(half)), power_of_two(y.k - half));
  }

  /// With x = 2^k (1 + s) / (1 - s), it is k ln 2 + 2 s + 2 s^3 / 3 + ...
  LOCKSTEP_DEVICE static T log(T x) {
    const Bits given = to_bits(x);
    const bool subnormal = given <= F::fraction;
    const Bits bits = subnormal ? to_bits(mul(x, power_of_two(F::fraction_bits))) : given;
    const Signed above = static_cast<Signed>(bits - to_bits(T(0.70710678))) >> F::fraction_bits;
    const T f = add(bit_cast<T>(bits - as_exponent(above)), -1);
    const auto k = static_cast<T>(static_cast<int>(above) - (subnormal ? F::fraction_bits : 0));

    const T reciprocal = Ops::divide(T{1}, add(f, 2));
    const T s = mul(f, reciprocal);
    const T s_low = mul(fma(-s, f, fma(s, -2, f)), reciprocal);
    const T square = mul(s, s);
    const T rest = fma(mul(s, square), log_tail(square), fma(k, ln2_low, add(s_low, s_low)));
    const Pair leading = ordered_sum(mul(k, ln2_high), add(s, s));

    Bits result = to_bits(add(leading.high, add(leading.low, rest)));
    if (given >= F::infinity) result = given == F::infinity ? given : F::nan;
    if ((given & ~F::sign) == 0) result = F::sign | F::infinity;
    return Ops::template from_bits<T>(result);
  }

  /// E / (E + 2) with E = exp(2 |x|) - 1, each as a pair of numbers.
  LOCKSTEP_DEVICE static T tanh(T x) {
    constexpr T tiny = single ? 0x1p-13 : 0x1p-28;  // Below it the result is x.
    constexpr T large = single ? 10 : 20;           // Above it the result is 1.
    const Bits magnitude = to_bits(x) & ~F::sign;
    const Pair top = expm1(mul(magnitude < to_bits(large) ? bit_cast<T>(magnitude) : large, 2));
    const bool above_two = top.high > 2;
    const Pair bottom = ordered_sum(above_two ? top.high : 2, above_two ? 2 : top.high);

    const T reciprocal = Ops::divide(T{1}, bottom.high);
    const T quotient = mul(top.high, reciprocal);
    const T remainder = add(fma(-quotient, bottom.high, top.high),
                            fma(-quotient, add(bottom.low, top.low), top.low));
    const Bits result = to_bits(fma(remainder, reciprocal, quotient)) | (to_bits(x) & F::sign);
    return Ops::template from_bits<T>(magnitude > F::infinity     ? F::nan
                                      : magnitude < to_bits(tiny) ? to_bits(x)
                                                                  : result);
  }

 private:
  using F = Format<T>;
  using Bits = typename F::Bits;
  using Signed = std::make_signed_t<Bits>;
  static constexpr bool single = std::is_same_v<T, float>;

  /// The first has so few bits that its product with any exponent is exact.
  static constexpr T ln2_high = single ? 0x1.62e4p-1 : 0x1.62e42fefa2p-1;
  static constexpr T ln2_low = single ? 0x1.7f7d1cp-20 : 0x1.9ef35793c7673p-41;

  /// A number as an unevaluated sum.
  struct Pair {
    T high;
    T low;
  };

  /// x = k ln 2 + r + r_low, with |r| at most about ln 2 / 2.
  struct Reduced {
    Signed k;
    T r;
    T r_low;
  };

  LOCKSTEP_DEVICE static T add(T a, T b) { return Ops::add(a, b); }
  LOCKSTEP_DEVICE static T mul(T a, T b) { return Ops::mul(a, b); }
  LOCKSTEP_DEVICE static T fma(T a, T b, T c) { return Ops::fma(a, b, c); }

  LOCKSTEP_DEVICE static Bits as_exponent(Signed k) {
    return static_cast<Bits>(k) << F::fraction_bits;
  }
  LOCKSTEP_DEVICE static T power_of_two(Signed k) { return bit_cast<T>(as_exponent(k + F::bias)); }

  /// Exact if `larger` is 0 or at least as large as `smaller`.
  LOCKSTEP_DEVICE static Pair ordered_sum(T larger, T smaller) {
    const T high = add(larger, smaller);
    return {high, add(add(larger, -high), smaller)};
  }

  /// From the highest coefficient down.
  template <class... Lower>
  LOCKSTEP_DEVICE static T horner(T x, T highest, Lower... lower) {
    ((highest = fma(highest, x, lower)), ...);
    return highest;
  }

  LOCKSTEP_DEVICE static Reduced reduce(T x) {
    constexpr T rounder = single ? 0x1.8p23 : 0x1.8p52;  // Its last place is 1.
    const T shifted = fma(x, static_cast<T>(0x1.71547652b82fep0), rounder);
    const T k = add(shifted, -rounder);
    const T exact = fma(k, -ln2_high, x);
    const T r = fma(k, -ln2_low, exact);
    return {static_cast<Signed>(to_bits(shifted) - to_bits(rounder)), r,
            fma(k, -ln2_low, add(exact, -r))};
  }

  // Both polynomials interpolate at Chebyshev points.

  /// (exp(r) - 1 - r - r^2 / 2) / r^3
  LOCKSTEP_DEVICE static T exp_tail(T r) {
    if constexpr (single) {
      return horner(r, 0x1.a0f8d4p-13F, 0x1.6d117cp-10F, 0x1.1110f6p-7F, 0x1.555518p-5F,
                    0x1.555556p-3F);
    } else {
      return horner(r, 0x1.1f6717774d5e0p-29, 0x1.af390ba7e6f47p-26, 0x1.27e4e1dcf773bp-22,
                    0x1.71de0d85293b8p-19, 0x1.a01a01a48116fp-16, 0x1.a01a01a7cebcdp-13,
                    0x1.6c16c16c167dap-10, 0x1.11111111109a6p-7, 0x1.5555555555555p-5,
                    0x1.5555555555556p-3);
    }
  }

  /// (2 atanh(s) - 2 s) / s^3, of the square of s
  LOCKSTEP_DEVICE static T log_tail(T square) {
    if constexpr (single) {
      return horner(square, 0x1.ddd00cp-3F, 0x1.245c3ep-2F, 0x1.9999ecp-2F, 0x1.555556p-1F);
    } else {
      return horner(square, 0x1.0c05166ec4148p-3, 0x1.0fbe71ad855c9p-3, 0x1.3b1c36b445cebp-3,
                    0x1.745cf8fe328f9p-3, 0x1.c71c720168526p-3, 0x1.2492492476c42p-2,
                    0x1.9999999999a38p-2, 0x1.5555555555555p-1);
    }
  }

  /// For x of at least 0.
  LOCKSTEP_DEVICE static Pair expm1(T x) {
    const Reduced y = reduce(x);
    const T square = mul(y.r, y.r);
    const T small = fma(mul(square, y.r), exp_tail(y.r),
                        fma(fma(y.r, y.r, -square), 0.5, fma(y.r_low, y.r, y.r_low)));
    const Pair curved = ordered_sum(mul(square, 0.5), small);
    const Pair of_r = ordered_sum(y.r, curved.high);
    const T scale = power_of_two(y.k);
    const Pair whole = ordered_sum(add(scale, -1), mul(scale, of_r.high));
    return {whole.high, fma(scale, add(of_r.low, curved.low), whole.low)};
  }
};

}  // namespace detail

template <Real T>
LOCKSTEP_DEVICE T exp(T x) {
  return detail::Elementary<T>::exp(x);
}

template <Real T>
LOCKSTEP_DEVICE T log(T x) {
  return detail::Elementary<T>::log(x);
}

template <Real T>
LOCKSTEP_DEVICE T tanh(T x) {
  return detail::Elementary<T>::tanh(x);
}

}  // namespace lockstep
