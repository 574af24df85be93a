// IEEE operations, rounded to nearest, that no compiler flag can fuse, split or reorder.
// On the host they need the CPU's default mode, which the executor and StrictFloatMode set.
#pragma once

#include <cmath>
#include <type_traits>

#include <lockstep/coop/config.hpp>
#include <lockstep/coop/detail/bits.hpp>

namespace lockstep {

template <class T>
concept Real = std::is_same_v<T, float> || std::is_same_v<T, double>;

namespace detail {

/// Hides from the host compiler where a value comes from and where it goes.
template <Real T>
inline T opaque(T value) {
#ifdef __x86_64__
  asm volatile("" : "+x"(value));
#else
  asm volatile("" : "+w"(value));
#endif
  return value;
}

template <Real T>
inline T host_fma(T a, T b, T c) {
#if defined(__FMA__) || defined(__aarch64__)
  return opaque(std::fma(opaque(a), opaque(b), opaque(c)));
#else
  // Without the instruction, Clang's fast-math splits a direct call into a product and a sum, also
  // inside std::fma's overloads. So this reaches the C library through a pointer.
  T (*volatile library_fma)(T, T, T) = nullptr;
  if constexpr (std::is_same_v<T, float>) {
    library_fma = ::fmaf;
  } else {
    library_fma = ::fma;
  }
  return library_fma(a, b, c);
#endif
}

// Fast-math may replace these two by estimates, so the instructions are spelt out.

template <Real T>
inline T host_divide(T a, T b) {
#ifdef __x86_64__
  if constexpr (sizeof(T) == 4) asm volatile("divss %1, %0" : "+x"(a) : "x"(b));
  if constexpr (sizeof(T) == 8) asm volatile("divsd %1, %0" : "+x"(a) : "x"(b));
#else
  if constexpr (sizeof(T) == 4) asm volatile("fdiv %s0, %s0, %s1" : "+w"(a) : "w"(b));
  if constexpr (sizeof(T) == 8) asm volatile("fdiv %d0, %d0, %d1" : "+w"(a) : "w"(b));
#endif
  return a;
}

template <Real T>
inline T host_square_root(T a) {
#ifdef __x86_64__
  if constexpr (sizeof(T) == 4) asm volatile("sqrtss %0, %0" : "+x"(a));
  if constexpr (sizeof(T) == 8) asm volatile("sqrtsd %0, %0" : "+x"(a));
#else
  if constexpr (sizeof(T) == 4) asm volatile("fsqrt %s0, %s0" : "+w"(a));
  if constexpr (sizeof(T) == 8) asm volatile("fsqrt %d0, %d0" : "+w"(a));
#endif
  return a;
}

}  // namespace detail

/// These leave the sign and payload of a NaN to the processor. They are for inner loops whose last
/// step is one of the ordinary forms below.
namespace any_nan {

// The f32 forms are written in PTX because --use_fast_math makes the intrinsics flush subnormals.

template <Real T>
LOCKSTEP_DEVICE T add(T a, T b) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) {
    asm("add.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
  } else {
    return __dadd_rn(a, b);
  }
#else
  return detail::opaque(detail::opaque(a) + detail::opaque(b));
#endif
}

template <Real T>
LOCKSTEP_DEVICE T mul(T a, T b) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) {
    asm("mul.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
  } else {
    return __dmul_rn(a, b);
  }
#else
  return detail::opaque(detail::opaque(a) * detail::opaque(b));
#endif
}

/// a * b + c, rounded once.
template <Real T>
LOCKSTEP_DEVICE T fma(T a, T b, T c) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) {
    asm("fma.rn.f32 %0, %1, %2, %0;" : "+f"(c) : "f"(a), "f"(b));
    return c;
  } else {
    return __fma_rn(a, b, c);
  }
#else
  return detail::host_fma(a, b, c);
#endif
}

template <Real T>
LOCKSTEP_DEVICE T divide(T a, T b) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) {
    asm("div.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
  } else {
    return __ddiv_rn(a, b);
  }
#else
  return detail::host_divide(a, b);
#endif
}

template <Real T>
LOCKSTEP_DEVICE T square_root(T a) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) {
    asm("sqrt.rn.f32 %0, %0;" : "+f"(a));
    return a;
  } else {
    return __dsqrt_rn(a);
  }
#else
  return detail::host_square_root(a);
#endif
}

}  // namespace any_nan

// A NaN result is 0x7fffffff or 0x7ff8000000000000 on every processor.

template <Real T>
LOCKSTEP_DEVICE T add(T a, T b) {
  return detail::canonical(any_nan::add(a, b));
}

template <Real T>
LOCKSTEP_DEVICE T mul(T a, T b) {
  return detail::canonical(any_nan::mul(a, b));
}

/// a * b + c, rounded once.
template <Real T>
LOCKSTEP_DEVICE T fma(T a, T b, T c) {
  return detail::canonical(any_nan::fma(a, b, c));
}

template <Real T>
LOCKSTEP_DEVICE T divide(T a, T b) {
  return detail::canonical(any_nan::divide(a, b));
}

template <Real T>
LOCKSTEP_DEVICE T square_root(T a) {
  return detail::canonical(any_nan::square_root(a));
}

}  // namespace lockstep
