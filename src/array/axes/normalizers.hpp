// The arithmetic of softmax, logsumexp and rms_norm. Changing it changes their bits.
//
// A row's peak scales its values so that their terms lie in [0, 1]. The terms are then added in
// fixed point, which no order changes, so every side may walk a row as suits it.
#pragma once

#include <lockstep/coop/elementary.hpp>

#include "array/axes/engine.hpp"

namespace lockstep::array::backend {

/// A sum of terms in [0, 1], each rounded to a multiple of 2^-44 for f32, and of 2^-84 for f64.
template <Real W, class Count = std::uint64_t>
struct FixedSum {
  static constexpr int digits = sizeof(W) == 4 ? 2 : 3;
  static constexpr W radix = sizeof(W) == 4 ? 0x1p22 : 0x1p28;

  Count counts[digits] = {};  ///< In two's complement.

  /// In integers as wide as W, for up to 256 terms.
  using Short = FixedSum<W, typename detail::Format<W>::Bits>;

  /// Adding to a number whose last place is a digit's unit rounds the term to that unit.
  LOCKSTEP_DEVICE void add(W term) {
    W rounder = sizeof(W) == 4 ? 0x1.8p23 : 0x1.8p52;
    LOCKSTEP_UNROLL
    for (Count& count : counts) {
      rounder /= radix;
      const W shifted = term + rounder;
      count += detail::to_bits(shifted) - detail::to_bits(rounder);
      term -= shifted - rounder;
    }
  }

  template <class Other>
  LOCKSTEP_DEVICE void merge(const FixedSum<W, Other>& other) {
    LOCKSTEP_UNROLL
    for (int digit = 0; digit < digits; ++digit) {
      counts[digit] += static_cast<std::make_signed_t<Other>>(other.counts[digit]);
    }
  }

  LOCKSTEP_DEVICE W value() const {
    double sum = 0;
    LOCKSTEP_UNROLL
    for (int digit = digits - 1; digit >= 0; --digit) {
      sum = (sum + static_cast<double>(static_cast<std::int64_t>(counts[digit]))) * (1.0 / radix);
    }
    return static_cast<W>(sum);
  }
};

/// Either NaN will do, and either zero.
template <Real W>
LOCKSTEP_DEVICE W larger_or_nan(W a, W b) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (sizeof(W) == 4) {
    asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
  } else
#endif
    return b > a || b != b ? b : a;  // NOLINT(misc-redundant-expression): a NaN.
}

// A value x becomes scaled(x), adds term(that) to the sum, and ends as that times factor(sum).

template <Real W, class Operations = detail::GuardedOperations>
class Softmax {
 public:
  using Value = W;
  static constexpr bool takes_weight = false;
  static constexpr W padding = -__builtin_huge_val();  ///< Changes neither the peak nor the sum.

  LOCKSTEP_DEVICE static W height(W x) { return x; }

  LOCKSTEP_DEVICE Softmax(W peak, const NormalizeJob& /*job*/) : peak_(peak) {}
  LOCKSTEP_DEVICE W scaled(W x) const {
    return detail::Elementary<W, Operations>::exp_of_moderate(x - peak_);
  }
  LOCKSTEP_DEVICE static W term(W scaled) { return scaled; }
  /// NaN unless the peak is finite.
  LOCKSTEP_DEVICE W factor(W sum) const { return 1 / sum + (peak_ - peak_); }

  LOCKSTEP_DEVICE W logsumexp(W sum) const {
    return peak_ - peak_ == 0 ? peak_ + detail::Elementary<W, Operations>::log(sum) : peak_;
  }

 private:
  W peak_;
};

template <Real W>
class RmsNorm {
 public:
  using Value = W;
  static constexpr bool takes_weight = true;
  static constexpr W padding = 0;

  LOCKSTEP_DEVICE static W height(W x) { return std::abs(x); }

  /// Scaling by powers of two changes no rounding. It takes two to reach every subnormal.
  LOCKSTEP_DEVICE RmsNorm(W peak, const NormalizeJob& job) : peak_(peak), length_(job.length) {
    using Format = detail::Format<W>;
    const auto epsilon = static_cast<W>(job.epsilon);
    const W size = larger_or_nan(peak, std::sqrt(epsilon));
    boost_ = size < W{0x1p-64} ? W{0x1p64} : W{1};
    const auto exponent =
        Max{}(detail::to_bits(size * boost_) & Format::infinity, Format::fraction + 1);
    scale_ = detail::bit_cast<W>(Format::infinity - exponent) * W{0.25};
    epsilon_ = scaled(scaled(epsilon));
  }

  LOCKSTEP_DEVICE W scaled(W x) const { return x * boost_ * scale_; }
  LOCKSTEP_DEVICE static W term(W scaled) { return scaled * scaled; }

  /// An infinity has a scale of 0: it gives NaN, and the others of its row zeros.
  LOCKSTEP_DEVICE W factor(W sum) const {
    if (peak_ - peak_ != 0) return peak_ == peak_ ? 1 : peak_;
    return 1 / std::sqrt(sum / static_cast<W>(length_) + epsilon_);
  }

 private:
  W peak_;
  std::int64_t length_;
  W boost_;
  W scale_;
  W epsilon_;
};

}  // namespace lockstep::array::backend
