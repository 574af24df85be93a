// Test data that no standard library or compiler flag can change, and comparison by bits.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <cstring>
#include <iomanip>
#include <numeric>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include <lockstep/coop/operations.hpp>

namespace lockstep::test {

template <Float T>
using Bits = typename detail::Format<T>::Bits;

inline float f32(std::uint32_t bits) { return detail::from_bits<float>(bits); }
inline double f64(std::uint64_t bits) { return detail::from_bits<double>(bits); }
using detail::to_bits;

enum class Mix {
  ordinary,   ///< Within a factor of 2^20 of each other, so that every addition rounds.
  tiny,       ///< Subnormal, or just above.
  zeros,      ///< Mostly -0.0.
  wide,       ///< Any finite exponent.
  non_finite  ///< Ordinary, with a few infinities and NaNs of any sign and payload.
};
inline constexpr Mix mixes[] = {Mix::ordinary, Mix::tiny, Mix::zeros, Mix::wide, Mix::non_finite};

template <Float T>
T random_real(std::mt19937_64& random, Mix mix) {
  using Format = detail::Format<T>;
  constexpr Bits<T> exponents = Format::infinity >> Format::fraction_bits;
  const auto noise = static_cast<Bits<T>>(random());
  const auto choice = static_cast<Bits<T>>(random());
  Bits<T> exponent = exponents / 2 - 10 + choice % 20;
  if (mix == Mix::tiny) exponent = choice % 3;
  if (mix == Mix::wide) exponent = choice % exponents;
  if (mix == Mix::zeros) return detail::from_bits<T>(choice % 50 == 0 ? 0 : Format::sign);
  if (mix == Mix::non_finite && choice % 61 < 3) {
    const Bits<T> kept = choice % 61 == 0 ? Format::sign | Format::fraction : Format::sign;
    return detail::from_bits<T>((noise & kept) | Format::infinity);
  }
  return detail::from_bits<T>((noise & ~Format::infinity) | exponent << Format::fraction_bits);
}

template <Number T>
std::vector<T> random_values(std::size_t count, Mix mix = Mix::ordinary, std::uint64_t seed = 1) {
  std::mt19937_64 random(seed * 1000003 + count);
  std::vector<T> values(count);
  for (T& value : values) {
    if constexpr (Float<T>) {
      value = random_real<T>(random, mix);
    } else {
      value = static_cast<T>(random());
    }
  }
  return values;
}

inline std::vector<int> thread_ids(int threads) {
  std::vector<int> ids(threads);
  std::iota(ids.begin(), ids.end(), 0);
  return ids;
}

/// x -> scale x + shift in wrapping integers. Composing such maps is associative but does not
/// commute.
struct Affine {
  std::uint32_t scale = 1;
  std::uint32_t shift = 0;
};

struct Compose {
  LOCKSTEP_DEVICE Affine operator()(Affine first, Affine then) const {
    return {then.scale * first.scale, then.scale * first.shift + then.shift};
  }
  template <class>
  LOCKSTEP_DEVICE static Affine identity() {
    return {};
  }
};

inline std::vector<Affine> random_maps(std::size_t count) {
  std::vector<Affine> maps;
  for (const std::uint64_t bits : random_values<std::uint64_t>(count)) {
    maps.push_back({static_cast<std::uint32_t>(bits) | 1, static_cast<std::uint32_t>(bits >> 32)});
  }
  return maps;
}

inline std::string hex(const void* value, std::size_t bytes) {
  std::ostringstream text;
  while (bytes-- > 0) {
    text << std::hex << std::setw(2) << std::setfill('0')
         << int{static_cast<const unsigned char*>(value)[bytes]};
  }
  return text.str();
}

inline testing::AssertionResult same_bytes(const void* actual, const void* expected,
                                           std::size_t count, std::size_t size) {
  for (std::size_t i = 0; i < count; ++i) {
    const void* found = static_cast<const char*>(actual) + i * size;
    const void* wanted = static_cast<const char*>(expected) + i * size;
    if (std::memcmp(found, wanted, size) != 0) {
      return testing::AssertionFailure() << "value " << i << " of " << count << " is "
                                         << hex(found, size) << ", not " << hex(wanted, size);
    }
  }
  return testing::AssertionSuccess();
}

/// For types without padding.
template <class T>
testing::AssertionResult same_bits(const T& actual, const T& expected) {
  return same_bytes(&actual, &expected, 1, sizeof(T));
}

template <class T>
testing::AssertionResult same_bits(const std::vector<T>& actual, const std::vector<T>& expected) {
  if (actual.size() != expected.size()) return testing::AssertionFailure() << "the sizes differ";
  return same_bytes(actual.data(), expected.data(), actual.size(), sizeof(T));
}

/// FNV-1a, for pinning results that must stay the same in every release.
template <class T>
std::uint64_t fingerprint(const std::vector<T>& values) {
  std::uint64_t hash = 0xcbf29ce484222325;
  const auto* bytes = reinterpret_cast<const unsigned char*>(values.data());
  for (std::size_t i = 0; i < values.size() * sizeof(T); ++i) {
    hash = (hash ^ bytes[i]) * 0x100000001b3;
  }
  return hash;
}

}  // namespace lockstep::test
