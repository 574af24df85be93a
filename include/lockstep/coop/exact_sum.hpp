#pragma once

#include <cstdint>

#include <lockstep/coop/detail/digits.hpp>

namespace lockstep {

/// A sum of doubles with no rounding error, so that no order or split of the terms changes it.
///
/// It is a fixed-point number that spans every double, and takes any number of terms. All-zero
/// bytes are the empty sum: write `ExactSum sum{}`.
struct ExactSum {
  static constexpr int words = 72;

  /// Adding the states of up to 2^30 normalized sums word by word, as an integer all-reduce does,
  /// merges them.
  std::int64_t state[words];

  LOCKSTEP_DEVICE void add(double value) {
    state[kind_of(value)] = 1;
    bool crowded = false;
    for_each_digit(value, [&](int digit, std::int64_t part) {
      state[digit] += part;
      crowded |= static_cast<std::uint64_t>(state[digit] + carry_threshold) > 2 * carry_threshold;
    });
    if (crowded) normalize();
  }

  LOCKSTEP_DEVICE void merge(const ExactSum& other) {
    for (int word = 0; word < words; ++word) state[word] += other.state[word];
    normalize();
  }

  /// For a sum in shared or global memory. At most 2^29 atomic additions and atomic merges may
  /// follow one another before a normalize().
  LOCKSTEP_DEVICE void add_atomic(double value, CallSite site = CallSite::here()) {
    add_to_word(kind_of(value), 1, site);
    for_each_digit(value, [&](int digit, std::int64_t part) { add_to_word(digit, part, site); });
  }

  /// Calling this once for each word, from any threads, merges `other`, which must be at rest.
  LOCKSTEP_DEVICE void merge_word_atomic(const ExactSum& other, int word,
                                         CallSite site = CallSite::here()) {
    if (word >= digits) {
      if (other.state[word] != 0) add_to_word(word, 1, site);
      return;
    }
    // Each digit hands its carry up on the way, so that a merge uses no more room than two terms.
    const std::int64_t own = word < digits - 1 ? settled(other.state[word]) : other.state[word];
    add_to_word(word, own + (word > 0 ? carry_of(other.state[word - 1]) : 0), site);
  }

  /// Settles the waiting carries. The value stays the same.
  LOCKSTEP_DEVICE void normalize() {
    for (int digit = 0; digit < digits - 1; ++digit) {
      state[digit + 1] += carry_of(state[digit]);
      state[digit] = settled(state[digit]);
    }
    for (int word = digits; word < words; ++word) state[word] = state[word] != 0 ? 1 : 0;
  }

  /// The sum, rounded once to nearest even. Infinities and NaN give what IEEE addition gives, with
  /// the NaN that Sum uses. It is -0.0 if every term was, and +0.0 if there was none.
  template <Float T = double>
  LOCKSTEP_DEVICE T round() const {
    return detail::round_sum<T>(
        detail::leading_digits<digits>(state), detail::lowest_exponent<double>,
        {state[nans] != 0, state[plus_infinities] != 0, state[minus_infinities] != 0,
         state[minus_zeros] != 0 && state[finite_terms] == 0});
  }

 private:
  // Bit 0 of digit 0 is worth 2^-1074. Each word after the digits is nonzero once a term of its
  // kind was added.
  static constexpr int digits = 67;
  static constexpr int digit_bits = detail::digit_bits;
  static constexpr std::int64_t carry_threshold = std::int64_t{1} << 52;
  enum Kind { finite_terms = digits, minus_zeros, plus_infinities, minus_infinities, nans };

  /// Digits stay signed, so that a negative sum leaves the high ones zero and rounds quickly.
  LOCKSTEP_DEVICE static std::int64_t settled(std::int64_t word) {
    return static_cast<std::int32_t>(word);
  }
  LOCKSTEP_DEVICE static std::int64_t carry_of(std::int64_t word) {
    return (word - settled(word)) >> digit_bits;
  }

  LOCKSTEP_DEVICE static Kind kind_of(double value) {
    using Format = detail::Format<double>;
    const std::uint64_t bits = detail::to_bits(value);
    if ((bits & Format::infinity) != Format::infinity) {
      return bits == Format::sign ? minus_zeros : finite_terms;
    }
    if ((bits & Format::fraction) != 0) return nans;
    return (bits & Format::sign) != 0 ? minus_infinities : plus_infinities;
  }

  /// Cuts a finite value into the three digits that it touches.
  template <class Apply>
  LOCKSTEP_DEVICE static void for_each_digit(double value, Apply apply) {
    using Format = detail::Format<double>;
    const std::uint64_t bits = detail::to_bits(value);
    if ((bits & Format::infinity) == Format::infinity) return;

    const auto [significand, position] = detail::unpack(value);
    const int digit = position / digit_bits;
    const int shift = position % digit_bits;
    const auto upper = static_cast<std::int64_t>(significand >> (digit_bits - shift));
    const std::int64_t sign = 1 - 2 * static_cast<std::int64_t>(bits >> 63);
    apply(digit, sign * (static_cast<std::int64_t>(significand << shift) & detail::digit_mask));
    apply(digit + 1, sign * (upper & detail::digit_mask));
    apply(digit + 2, sign * (upper >> digit_bits));
  }

  LOCKSTEP_DEVICE void add_to_word(int word, std::int64_t part, CallSite site) {
    if (part != 0) detail::add_to_word(&state[word], part, site);
  }
};

}  // namespace lockstep
