// The functions that Clang calls for what a Tensix core has no instruction. No library of them is
// packaged for this target. They are not inline, so that the compiler keeps them for its own calls.
#pragma once

#include <cstdint>
#include <cstring>

#include <lockstep/group/tensix/soft_float.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses)
namespace lockstep::group::tensix::soft {
extern "C" {

/// `mode` is the compiler's name for T.
#define LOCKSTEP_FLOAT_BUILTINS(T, mode)                                         \
  T __add##mode##3(T a, T b) { return add(a, b); }                               \
  T __sub##mode##3(T a, T b) { return add(a, -b); }                              \
  T __mul##mode##3(T a, T b) { return mul(a, b); }                               \
  T __div##mode##3(T a, T b) { return divide(a, b); }                            \
  int __eq##mode##2(T a, T b) { return compare(a, b, 1); }                       \
  int __ne##mode##2(T a, T b) { return compare(a, b, 1); }                       \
  int __lt##mode##2(T a, T b) { return compare(a, b, 1); }                       \
  int __le##mode##2(T a, T b) { return compare(a, b, 1); }                       \
  int __gt##mode##2(T a, T b) { return compare(a, b, -1); }                      \
  int __ge##mode##2(T a, T b) { return compare(a, b, -1); }                      \
  int __unord##mode##2(T a, T b) { return compare(a, b, 2) == 2; }               \
  T __floatsi##mode(std::int32_t value) { return from_integer<T>(value); }       \
  T __floatunsi##mode(std::uint32_t value) { return from_integer<T>(value); }    \
  T __floatdi##mode(std::int64_t value) { return from_integer<T>(value); }       \
  T __floatundi##mode(std::uint64_t value) { return round<T>(false, value, 0); } \
  std::int32_t __fix##mode##si(T value) { return truncate(value); }              \
  std::uint32_t __fixuns##mode##si(T value) { return truncate(value); }          \
  std::int64_t __fix##mode##di(T value) { return truncate(value); }              \
  std::uint64_t __fixuns##mode##di(T value) { return truncate(value); }

LOCKSTEP_FLOAT_BUILTINS(float, sf)
LOCKSTEP_FLOAT_BUILTINS(double, df)
#undef LOCKSTEP_FLOAT_BUILTINS

double __extendsfdf2(float value) { return convert<double>(value); }
float __truncdfsf2(double value) { return convert<float>(value); }

std::uint64_t __udivdi3(std::uint64_t a, std::uint64_t b) {
  std::uint64_t quotient = 0;
  for (int shift = 63; shift >= 0; --shift) {
    if (a >> shift < b) continue;
    a -= b << shift;
    quotient |= std::uint64_t{1} << shift;
  }
  return quotient;
}

std::int64_t __divdi3(std::int64_t a, std::int64_t b) {
  const auto negated_if = [](bool negate, std::uint64_t bits) { return negate ? 0 - bits : bits; };
  return negated_if((a < 0) != (b < 0), __udivdi3(negated_if(a < 0, a), negated_if(b < 0, b)));
}

std::uint64_t __umoddi3(std::uint64_t a, std::uint64_t b) { return a - __udivdi3(a, b) * b; }
std::int64_t __moddi3(std::int64_t a, std::int64_t b) { return a - __divdi3(a, b) * b; }
}
}  // namespace lockstep::group::tensix::soft
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

extern "C" void* memcpy(void* target, const void* source, size_t bytes) {
  for (size_t at = 0; at < bytes; ++at) {
    static_cast<char*>(target)[at] = static_cast<const char*>(source)[at];
  }
  return target;
}

extern "C" void* memset(void* target, int value, size_t bytes) {
  for (size_t at = 0; at < bytes; ++at) static_cast<char*>(target)[at] = static_cast<char>(value);
  return target;
}
