#pragma once

#include <cstdint>

#include <lockstep/coop/detail/digits.hpp>

namespace lockstep {

/// A sum of up to 2^30 values of T that no order of the terms changes, small enough to have one for
/// each bin or particle. All-zero bytes are the empty sum.
///
/// By default it spans every T and is exact. A narrower range makes it smaller: each term is then
/// cut, toward zero, to a multiple of 2^Lowest, and one of 2^Highest or more counts as infinite.
template <Float T, int Lowest = detail::lowest_exponent<T>,
          int Highest = detail::Format<T>::bias + 1>
struct Accumulator {
 private:
  using F = detail::Format<T>;
  static_assert(detail::lowest_exponent<T> <= Lowest && Lowest < Highest && -F::bias < Highest &&
                    Highest <= F::bias + 1,
                "the range must lie within that of the type, and reach its normal numbers");

  static constexpr int parts = sizeof(T) == 8 ? 3 : 2;
  static constexpr int highest_position = Highest - 1 - F::fraction_bits - Lowest;
  static constexpr int digits =
      (highest_position > 0 ? highest_position : 0) / detail::digit_bits + parts;

  enum Flag : std::uint32_t { minus_zero = 1, plus_infinity = 2, minus_infinity = 4, nan = 8 };

 public:
  /// The digits, then a word of flags.
  static constexpr int words = digits + 1;
  static constexpr int flag_word = digits;
  static constexpr std::int64_t most_terms = std::int64_t{1} << 30;

  std::int64_t state[words];

  /// By one thread.
  LOCKSTEP_DEVICE void add(T value) {
    split(value, [this](int word, std::int64_t part) { add_word(word, part); });
  }

  LOCKSTEP_DEVICE void merge(const Accumulator& other) {
    for (int word = 0; word < words; ++word) add_word(word, other.state[word]);
  }

  /// By any threads, in shared or global memory. It takes two integer atomics; three for a double.
  LOCKSTEP_DEVICE void add_atomic(T value, CallSite site = CallSite::here()) {
    split(value, [&](int word, std::int64_t part) { add_word_at(&state[word], word, part, site); });
  }

  /// `other` must be at rest.
  LOCKSTEP_DEVICE void merge_atomic(const Accumulator& other, CallSite site = CallSite::here()) {
    for (int word = 0; word < words; ++word) {
      if (other.state[word] != 0) add_word_at(&state[word], word, other.state[word], site);
    }
  }

  /// The sum, rounded once, as ExactSum::round gives it.
  template <Float Result = T>
  LOCKSTEP_DEVICE Result round() const {
    const std::int64_t flags = state[flag_word];
    bool only_minus_zeros = flags == minus_zero;
    for (int digit = 0; only_minus_zeros && digit < digits; ++digit) {
      only_minus_zeros = state[digit] == 0;
    }
    return detail::round_sum<Result>(detail::leading_digits<digits>(state), Lowest,
                                     {(flags & nan) != 0, (flags & plus_infinity) != 0,
                                      (flags & minus_infinity) != 0, only_minus_zeros});
  }

  // For those who keep the words of many sums in a layout of their own.

  /// Calls `apply(word, part)` for each word that the value changes.
  template <class Apply>
  LOCKSTEP_DEVICE static void split(T value, Apply apply) {
    const auto bits = detail::to_bits(value);
    const bool negative = (bits & F::sign) != 0;
    const int exponent = static_cast<int>((bits & F::infinity) >> F::fraction_bits) - F::bias;
    const detail::Unpacked term = detail::unpack(value);
    if (bits == F::sign || exponent >= Highest) {
      const Flag infinity = negative ? minus_infinity : plus_infinity;
      apply(flag_word, bits == F::sign ? minus_zero : detail::is_nan(value) ? nan : infinity);
      return;
    }

    const int position = term.position - (Lowest - detail::lowest_exponent<T>);
    const int cut = position >= 0 ? 0 : position > -63 ? -position : 63;
    const auto size = static_cast<std::int64_t>(term.significand >> cut);
    const std::int64_t number = negative ? -size : size;
    const int digit = position > 0 ? position / detail::digit_bits : 0;
    const int shift = position > 0 ? position % detail::digit_bits : 0;

    // The lowest part is never 0 or less, so terms that cancel still leave a trace. That tells
    // their +0.0 from the -0.0 of a sum that has had no others.
    const std::uint32_t low_bits = static_cast<std::uint32_t>(number) << shift;
    const std::int64_t low = low_bits;
    const std::int64_t upper = (number >> (detail::digit_bits - shift)) - (low == 0 ? 1 : 0);
    apply(digit, low == 0 ? detail::digit_mask + 1 : low);
    if constexpr (parts == 2) {
      apply(digit + 1, upper);
    } else {
      apply(digit + 1, upper & detail::digit_mask);
      apply(digit + 2, upper >> detail::digit_bits);
    }
  }

  /// Atomically adds a part to a word that is kept at `place`.
  LOCKSTEP_DEVICE static void add_word_at(std::int64_t* place, int word, std::int64_t part,
                                          CallSite site = CallSite::here()) {
    if (word == flag_word) {
      atomic_or(reinterpret_cast<std::uint32_t*>(place), static_cast<std::uint32_t>(part), site);
    } else {
      detail::add_to_word(place, part, site);
    }
  }

  LOCKSTEP_DEVICE void add_word(int word, std::int64_t part) {
    state[word] = word == flag_word ? state[word] | part : state[word] + part;
  }
};

}  // namespace lockstep
