// The built-in operations of reductions and scans. An operation is a function object op(a, b);
// where a collective needs its identity, it asks for op.identity<T>().
#pragma once

#include <concepts>
#include <type_traits>

#include <lockstep/coop/arithmetic.hpp>
#include <lockstep/coop/detail/bits.hpp>
#include <lockstep/coop/detail/invoke.hpp>
#include <lockstep/coop/float_mode.hpp>
#include <lockstep/coop/half.hpp>

namespace lockstep {

template <class T>
concept Integer = std::integral<T> && !std::same_as<T, bool>;

template <class T>
concept Number = Integer<T> || Float<T>;

template <class Op, class T>
concept HasIdentity = requires(const Op& op) {
  { op.template identity<T>() } -> std::convertible_to<T>;
};

namespace detail {

/// The base of operations that commute bit for bit, and whose results the identity leaves as they
/// are. Collectives may skip steps for these, but not for a caller's operation derived from one.
template <class Op>
struct BuiltIn {};  // NOLINT(bugprone-crtp-constructor-accessibility): Sum{} needs it public.

template <class Op>
concept BuiltInOperation = std::is_base_of_v<BuiltIn<Op>, Op>;

inline float flush_subnormal(float value) {
  const auto bits = to_bits(value);
  const bool subnormal = (bits & Format<float>::infinity) == 0;
  return from_bits<float>(subnormal ? bits & Format<float>::sign : bits);
}

/// An integer that sorts as the value does: in IEEE 754's total order, for floating point.
template <Number T>
LOCKSTEP_DEVICE auto order_key(T value) {
  if constexpr (Float<T>) {
    using Key = std::make_signed_t<typename Format<T>::Bits>;
    const auto bits = to_bits(value);
    return static_cast<Key>((bits & Format<T>::sign) != 0 ? bits ^ (Format<T>::sign - 1) : bits);
  } else {
    return value;
  }
}

template <Number T>
LOCKSTEP_DEVICE T last_in_order() {
  if constexpr (Float<T>) {
    return from_bits<T>(Format<T>::sign - 1);
  } else {
    using Unsigned = std::make_unsigned_t<T>;
    return static_cast<T>(static_cast<Unsigned>(-1) >> (std::is_signed_v<T> ? 1 : 0));
  }
}

template <Number T>
LOCKSTEP_DEVICE T first_in_order() {
  if constexpr (Float<T>) {
    return from_bits<T>(Format<T>::sign | (Format<T>::sign - 1));
  } else {
    return static_cast<T>(~last_in_order<T>());
  }
}

}  // namespace detail

/// Integers wrap. f32 takes subnormal inputs and results for zeros of the same sign; f64 keeps
/// them. A NaN result is 0x7fffffff or 0x7ff8000000000000. The floating-point identity is -0.0.
struct Sum : detail::BuiltIn<Sum> {
  template <Integer T>
  LOCKSTEP_DEVICE T operator()(T a, T b) const {
    using Unsigned = std::make_unsigned_t<T>;
    return static_cast<T>(static_cast<Unsigned>(a) + static_cast<Unsigned>(b));
  }

  LOCKSTEP_DEVICE float operator()(float a, float b) const {
#ifdef __CUDA_ARCH__
    asm("add.rn.ftz.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
#else
    const StrictFloatMode strict;
    const float sum = any_nan::add(detail::flush_subnormal(a), detail::flush_subnormal(b));
    return detail::canonical(detail::flush_subnormal(sum));
#endif
  }

  LOCKSTEP_DEVICE double operator()(double a, double b) const {
#ifndef __CUDA_ARCH__
    const StrictFloatMode strict;
#endif
    return add(a, b);
  }

  /// A collective adds all its 16-bit values in f32, and rounds only its results.
  template <NarrowFloat T>
  LOCKSTEP_DEVICE T operator()(T a, T b) const {
    return round_to<T>((*this)(to_float(a), to_float(b)));
  }

  template <Number T>
  LOCKSTEP_DEVICE static T identity() {
    if constexpr (Float<T>) {
      return detail::from_bits<T>(detail::Format<T>::sign);
    } else {
      return 0;
    }
  }
};

/// Returns one input unchanged. Floating point follows IEEE 754's total order:
/// -NaN < -infinity < -0.0 < +0.0 < +infinity < +NaN.
struct Min : detail::BuiltIn<Min> {
  template <Number T>
  LOCKSTEP_DEVICE T operator()(T a, T b) const {
    return detail::order_key(b) < detail::order_key(a) ? b : a;
  }
  template <Number T>
  LOCKSTEP_DEVICE static T identity() {
    return detail::last_in_order<T>();
  }
};

/// The mirror image of Min.
struct Max : detail::BuiltIn<Max> {
  template <Number T>
  LOCKSTEP_DEVICE T operator()(T a, T b) const {
    return detail::order_key(a) < detail::order_key(b) ? b : a;
  }
  template <Number T>
  LOCKSTEP_DEVICE static T identity() {
    return detail::first_in_order<T>();
  }
};

/// Min, but any NaN input gives the NaN that Sum gives.
struct MinOrNan : detail::BuiltIn<MinOrNan> {
  template <Float T>
  LOCKSTEP_DEVICE T operator()(T a, T b) const {
    const bool nan = detail::is_nan(a) || detail::is_nan(b);
    return nan ? detail::from_bits<T>(detail::Format<T>::nan) : Min{}(a, b);
  }
  template <Float T>
  LOCKSTEP_DEVICE static T identity() {
    return detail::from_bits<T>(detail::Format<T>::infinity);
  }
};

/// Max, but any NaN input gives the NaN that Sum gives.
struct MaxOrNan : detail::BuiltIn<MaxOrNan> {
  template <Float T>
  LOCKSTEP_DEVICE T operator()(T a, T b) const {
    const bool nan = detail::is_nan(a) || detail::is_nan(b);
    return nan ? detail::from_bits<T>(detail::Format<T>::nan) : Max{}(a, b);
  }
  template <Float T>
  LOCKSTEP_DEVICE static T identity() {
    return detail::from_bits<T>(detail::Format<T>::sign | detail::Format<T>::infinity);
  }
};

struct BitAnd : detail::BuiltIn<BitAnd> {
  template <Integer T>
  LOCKSTEP_DEVICE T operator()(T a, T b) const {
    return a & b;
  }
  template <Integer T>
  LOCKSTEP_DEVICE static T identity() {
    return static_cast<T>(-1);
  }
};

struct BitOr : detail::BuiltIn<BitOr> {
  template <Integer T>
  LOCKSTEP_DEVICE T operator()(T a, T b) const {
    return a | b;
  }
  template <Integer T>
  LOCKSTEP_DEVICE static T identity() {
    return 0;
  }
};

struct BitXor : detail::BuiltIn<BitXor> {
  template <Integer T>
  LOCKSTEP_DEVICE T operator()(T a, T b) const {
    return a ^ b;
  }
  template <Integer T>
  LOCKSTEP_DEVICE static T identity() {
    return 0;
  }
};

/// An operation of the caller's, such as a lambda, together with its identity.
template <class Op, class T>
struct WithIdentity {
  Op op;
  T neutral;

  // The values decide the type, so that an identity written as 0 does not truncate floats.
  template <class Value>
  LOCKSTEP_DEVICE Value operator()(const Value& a, const Value& b) const {
    return detail::invoke(op, a, b);
  }
  template <class Value>
  LOCKSTEP_DEVICE Value identity() const {
    return detail::convert<Value>(neutral);
  }
};

template <class Op, class T>
LOCKSTEP_DEVICE WithIdentity<Op, T> with_identity(Op op, const T& identity) {
  return {op, identity};
}

namespace detail {

template <class T, class Op>
LOCKSTEP_DEVICE T identity_of(const Op& op) {
  static_assert(HasIdentity<Op, T>,
                "this collective needs the identity: pass lockstep::with_identity(op, identity)");
  return invoke_identity<T>(op);
}

template <class Op>
inline constexpr bool is_sum = std::is_same_v<Op, Sum>;
template <class T>
inline constexpr bool is_sum<WithIdentity<Sum, T>> = true;

/// The type in which a collective works on values of T.
template <class T, class Op>
using Promoted = std::conditional_t<NarrowFloat<T> && is_sum<Op>, float, T>;

template <class Op, class T>
LOCKSTEP_DEVICE Promoted<T, Op> promote(const T& value) {
  if constexpr (std::is_same_v<Promoted<T, Op>, T>) {
    return value;
  } else {
    return to_float(value);
  }
}

template <class T, class Result>
LOCKSTEP_DEVICE T demote(const Result& result) {
  if constexpr (std::is_same_v<Result, T>) {
    return result;
  } else {
    return round_to<T>(result);
  }
}

/// Combines a value with a lane or sub-group that does not exist.
template <class T, class Op>
LOCKSTEP_DEVICE T combine_with_absent(const T& value, const Op& op) {
  if constexpr (HasIdentity<Op, T>) {
    return detail::invoke(op, value, identity_of<T>(op));
  } else {
    return value;
  }
}

}  // namespace detail
}  // namespace lockstep
