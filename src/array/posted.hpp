#pragma once

#include <cstdint>

#include <lockstep/coop/atomics.hpp>
#include <lockstep/coop/barrier.hpp>

#include "array/types.hpp"

namespace lockstep::array::backend {

/// A float, double or std::uint64_t that one block hands to others. It is its own flag, so it needs
/// no fence. Every byte starts as 0xff.
template <class T>
struct Posted {
  /// No canonical number has these bits. An integer may, so it goes in two halves.
  static constexpr std::uint64_t pending = ~std::uint64_t{0};
  static constexpr int last = Real<T> ? 0 : 1;

  std::uint64_t words[last + 1];

  LOCKSTEP_DEVICE static Posted of(T value) {
    if constexpr (Real<T>) {
      return {{detail::to_bits(detail::canonical(value))}};
    } else {
      return {{value & UINT32_MAX, value >> 32}};
    }
  }

  LOCKSTEP_DEVICE void post(T value) {
    const Posted full = of(value);
    for (int at = 0; at <= last; ++at) atomic_store(words + at, full.words[at]);
  }

  LOCKSTEP_DEVICE Posted look() const {
    Posted seen;
    for (int at = 0; at <= last; ++at) seen.words[at] = atomic_load(words + at);
    return seen;
  }

  LOCKSTEP_DEVICE bool ready() const { return words[0] != pending && words[last] != pending; }

  LOCKSTEP_DEVICE T value() const {
    if constexpr (Real<T>) {
      return detail::from_bits<T>(static_cast<typename detail::Format<T>::Bits>(words[0]));
    } else {
      return words[0] | words[1] << 32;
    }
  }

  LOCKSTEP_DEVICE T await() const {
    Posted seen;
    detail::poll_until([&] { return (seen = look()).ready(); });
    return seen.value();
  }
};

}  // namespace lockstep::array::backend
