// Fixed-point numbers in 32-bit digits, each in a signed 64-bit word whose spare bits let carries
// wait. Only integer instructions touch them, so compiler flags and the CPU's mode do not matter.
#pragma once

#include <cstdint>

#include <lockstep/coop/atomics.hpp>
#include <lockstep/coop/bit_counts.hpp>
#include <lockstep/coop/half.hpp>

namespace lockstep::detail {

inline constexpr int digit_bits = 32;
inline constexpr std::int64_t digit_mask = 0xffffffff;

/// The exponent of T's smallest subnormal.
template <Float T>
inline constexpr int lowest_exponent = 1 - Format<T>::bias - Format<T>::fraction_bits;

/// A finite value's magnitude is significand * 2^(position + lowest_exponent).
struct Unpacked {
  std::uint64_t significand;
  int position;
};

template <Float T>
LOCKSTEP_DEVICE Unpacked unpack(T value) {
  using F = Format<T>;
  const std::uint64_t fraction = to_bits(value) & F::fraction;
  const auto exponent = static_cast<int>((to_bits(value) & F::infinity) >> F::fraction_bits);
  if (exponent == 0) return {fraction, 0};
  return {fraction + F::fraction + 1, exponent - 1};
}

/// A GPU's shared memory adds 32 bits in one instruction, but 64 only in a compare-and-swap loop.
LOCKSTEP_DEVICE void add_to_word(std::int64_t* word, std::int64_t part, CallSite site) {
#ifdef __CUDA_ARCH__
  if (__isShared(word)) {
    auto* halves = reinterpret_cast<std::uint32_t*>(word);
    const auto low = static_cast<std::uint32_t>(part);
    const std::uint32_t carry = atomic_add(halves, low) > ~low ? 1 : 0;
    const std::uint32_t high = static_cast<std::uint32_t>(part >> 32) + carry;
    if (high != 0) atomic_add(halves + 1, high);
    return;
  }
#endif
  atomic_add(word, part, site);
}

/// What a sum knows of its terms beside their digits.
struct SpecialTerms {
  bool nan;
  bool plus_infinity;
  bool minus_infinity;
  bool only_minus_zeros;
};

/// The three highest digits of a number's absolute value, from the first that is not zero.
struct Magnitude {
  bool negative = false;
  int leading_digit = 0;
  std::uint32_t leading = 0;
  std::uint64_t next_two = 0;
  bool more_below = false;
};

template <int Digits>
LOCKSTEP_DEVICE Magnitude leading_digits(const std::int64_t* words) {
  // Few digits are in use as a rule, and finding them takes only independent loads.
  int first = Digits;
  int last = -1;
  LOCKSTEP_UNROLL
  for (int digit = 0; digit < Digits; ++digit) {
    if (words[digit] != 0) last = digit;
    if (words[Digits - 1 - digit] != 0) first = Digits - 1 - digit;
  }

  std::int64_t carry = 0;
  for (int digit = first; digit <= last; ++digit) carry = (carry + words[digit]) >> digit_bits;
  const bool negative = carry < 0;

  Magnitude result;
  std::uint64_t previous_two = 0;
  bool more_below = false;
  carry = 0;
  for (int digit = first; digit <= last || carry != 0; ++digit) {
    if (digit <= last) carry += negative ? -words[digit] : words[digit];
    const auto value = static_cast<std::uint32_t>(carry);
    carry >>= digit_bits;
    if (value != 0) result = {negative, digit, value, previous_two, more_below};
    more_below |= static_cast<std::uint32_t>(previous_two) != 0;
    previous_two = std::uint64_t{value} << digit_bits | previous_two >> digit_bits;
  }
  return result;
}

/// Bit 0 of digit 0 is worth 2^unit_exponent.
template <Float T>
LOCKSTEP_DEVICE std::uint64_t round_magnitude(const Magnitude& sum, int unit_exponent) {
  using F = Format<T>;
  constexpr std::uint64_t half = std::uint64_t{1} << 63;

  // The leading 64 bits, of which the lowest also records whether any lower one is set.
  const int zeros = countl_zero(sum.leading);
  std::uint64_t window =
      std::uint64_t{sum.leading} << (digit_bits + zeros) | sum.next_two >> (digit_bits - zeros);
  if (sum.more_below || sum.next_two << (digit_bits + zeros) != 0) window |= 1;

  const int biased = (sum.leading_digit + 1) * digit_bits - 1 - zeros + unit_exponent + F::bias;
  if (biased > 2 * F::bias) return F::infinity;
  const int kept_bits = F::fraction_bits + (biased < 1 ? biased : 1);
  if (kept_bits < 0) return 0;

  const std::uint64_t kept = kept_bits == 0 ? 0 : window >> (64 - kept_bits);
  const std::uint64_t dropped = window << kept_bits;
  const bool round_up = dropped > half || (dropped == half && kept % 2 == 1);
  // The leading bit of `kept`, and any carry out of it, raise the exponent field.
  const std::uint64_t exponent_field = biased < 1 ? 0 : biased - 1;
  return (exponent_field << F::fraction_bits) + kept + (round_up ? 1 : 0);
}

/// To nearest even, with the results of IEEE addition for infinities, NaN and signed zeros.
template <Float T>
LOCKSTEP_DEVICE T round_sum(const Magnitude& sum, int unit_exponent, SpecialTerms terms) {
  using F = Format<T>;
  std::uint64_t bits = terms.only_minus_zeros ? F::sign : 0;
  if (sum.leading != 0) {
    bits = (sum.negative ? F::sign : 0) | round_magnitude<T>(sum, unit_exponent);
  }
  if (terms.plus_infinity) bits = F::infinity;
  if (terms.minus_infinity) bits = F::sign | F::infinity;
  if (terms.nan || (terms.plus_infinity && terms.minus_infinity)) bits = F::nan;
  return from_bits<T>(static_cast<typename F::Bits>(bits));
}

}  // namespace lockstep::detail
