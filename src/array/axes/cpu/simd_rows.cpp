// Conversions and normalisations of rows, as plain loops that the compiler vectorises for each of
// Highway's targets.
#include <algorithm>
#include <cmath>

#include "array/axes/cpu/simd.hpp"
#include "array/axes/normalizers.hpp"
#include "runtime/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/axes/cpu/simd_rows.cpp"  // NOLINT(bugprone-suspicious-include)
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#ifndef LOCKSTEP_PLAIN_OPERATIONS  // This file is read once for each target.
#define LOCKSTEP_PLAIN_OPERATIONS
namespace lockstep::array::backend::simd {

/// The library's flags keep these as exact as the guarded ones.
struct PlainOperations {
  template <Real T>
  static T add(T a, T b) {
    return a + b;
  }
  template <Real T>
  static T mul(T a, T b) {
    return a * b;
  }
  template <Real T>
  static T fma(T a, T b, T c) {
    return std::fma(a, b, c);
  }
  template <Real T>
  static T divide(T a, T b) {
    return a / b;
  }
  template <Real T>
  static T from_bits(typename detail::Format<T>::Bits bits) {
    return detail::bit_cast<T>(bits);
  }
};

}  // namespace lockstep::array::backend::simd
#endif

HWY_BEFORE_NAMESPACE();
namespace lockstep::array::backend::simd::HWY_NAMESPACE {

template <class T>
HWY_FLATTEN void widen_all(const T* in, std::int64_t count, float* floats) {
  for (std::int64_t at = 0; at < count; ++at) floats[at] = to_working(in[at]);
}

template <class T, Real W>
HWY_FLATTEN void store_all(const W* values, std::int64_t count, T* out) {
  using Format = detail::Format<T>;
  for (std::int64_t at = 0; at < count; ++at) {
    typename Format::Bits bits = Format::nan;
    if constexpr (NarrowFloat<T>) {
      bits = detail::rounded_bits<T>(values[at]);
    } else {
      bits = detail::is_nan(values[at]) ? bits : detail::to_bits(values[at]);
    }
    store(reinterpret_cast<typename Format::Bits*>(out + at), bits);
  }
}

void widen_values(Input in, std::int64_t first, std::int64_t count, float* floats) {
  with_single_or_less(in.type, [&]<class T>(T) { widen_all(typed<T>(in) + first, count, floats); });
}

void round_values(const float* floats, std::int64_t count, Output out, std::int64_t first) {
  with_single_or_less(out.type,
                      [&]<class T>(T) { store_all(floats, count, typed<T>(out) + first); });
}

/// A row goes by in pieces. Those that fit the buffer are scaled only once.
template <class Rule>
class RowNormalizer {
  using W = typename Rule::Value;

 public:
  explicit RowNormalizer(const NormalizeJob& job) : job_(job) {}

  HWY_FLATTEN void normalize(std::int64_t row) {
    const std::int64_t start = row * job_.length;
    W peak = Rule::padding;
    for (std::int64_t at = 0; at < job_.length; at += piece) {
      peak = larger_or_nan(peak, peak_of(values_from(start, at), count_from(at)));
    }
    const Rule rule(peak, job_);

    FixedSum<W> sum;
    for (std::int64_t at = 0; at < job_.length; at += piece) {
      const W* const scaled = scale(rule, start, at);
      const int count = count_from(at);
      typename FixedSum<W>::Short own;
      for (int j = 0; j < count; ++j) own.add(Rule::term(scaled[j]));
      sum.merge(own);
    }
    if constexpr (!Rule::takes_weight) {
      if (job_.function == Normalization::logsumexp) {
        return set_bits(job_.out, row, rounded_bits(rule.logsumexp(sum.value()), job_.out.type));
      }
    }

    const W factor = rule.factor(sum.value());
    for (std::int64_t at = 0; at < job_.length; at += piece) {
      W* const results = at < kept ? buffer_ + at : scale(rule, start, at);
      const int count = count_from(at);
      for (int j = 0; j < count; ++j) results[j] *= factor;
      if (Rule::takes_weight && job_.weight != nullptr) {
        for (int j = 0; j < count; ++j) results[j] *= static_cast<const W*>(job_.weight)[at + j];
      }
      if constexpr (sizeof(W) == 4) {
        from_floats(results, count, job_.out, start + at);
      } else {
        store_all(results, count, typed<W>(job_.out) + start + at);
      }
    }
  }

 private:
  static constexpr int piece = 256;
  static constexpr int kept = 8192;

  int count_from(std::int64_t at) const {
    return static_cast<int>(std::min<std::int64_t>(job_.length - at, piece));
  }

  const W* values_from(std::int64_t start, std::int64_t at) {
    if constexpr (sizeof(W) == 4) {
      if (job_.in.type != Type::float32) {
        to_floats(job_.in, start + at, count_from(at), widened_);
        return widened_;
      }
    }
    return typed<W>(job_.in) + start + at;
  }

  /// In integers, whose maximum a compiler may reorder. NaNs of either sign lie at their ends.
  static W peak_of(const W* values, int count) {
    auto least = detail::order_key(Rule::height(values[0]));
    auto greatest = least;
    for (int j = 0; j < count; ++j) {
      const auto key = detail::order_key(Rule::height(values[j]));
      least = std::min(least, key);
      greatest = std::max(greatest, key);
    }
    // The key of a key is the value again.
    const auto value = [](auto key) {
      return detail::bit_cast<W>(detail::order_key(detail::bit_cast<W>(key)));
    };
    return larger_or_nan(value(least), value(greatest));
  }

  W* scale(const Rule rule, std::int64_t start, std::int64_t at) {
    const W* const values = values_from(start, at);
    W* const scaled = buffer_ + std::min<std::int64_t>(at, kept);
    const int count = count_from(at);
    for (int j = 0; j < count; ++j) scaled[j] = rule.scaled(values[j]);
    return scaled;
  }

  const NormalizeJob job_;
  W buffer_[kept + piece];
  float widened_[piece];
};

template <class Rule>
void normalize_by(const NormalizeJob& job, RowRange rows) {
  RowNormalizer<Rule> normalizer(job);
  for (std::int64_t row = rows.begin; row < rows.end; ++row) normalizer.normalize(row);
}

void normalize_range(const NormalizeJob& job, RowRange rows) {
  const bool doubles = job.in.type == Type::float64;
  if (job.function == Normalization::rms_norm) {
    doubles ? normalize_by<RmsNorm<double>>(job, rows) : normalize_by<RmsNorm<float>>(job, rows);
  } else {
    doubles ? normalize_by<Softmax<double, PlainOperations>>(job, rows)
            : normalize_by<Softmax<float, PlainOperations>>(job, rows);
  }
}

}  // namespace lockstep::array::backend::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep::array::backend::simd {

HWY_EXPORT(widen_values);
HWY_EXPORT(round_values);
HWY_EXPORT(normalize_range);

void to_floats(Input in, std::int64_t first, std::int64_t count, float* floats) {
  HWY_DYNAMIC_DISPATCH(widen_values)(in, first, count, floats);
}

void from_floats(const float* floats, std::int64_t count, Output out, std::int64_t first) {
  HWY_DYNAMIC_DISPATCH(round_values)(floats, count, out, first);
}

void normalize_rows(const NormalizeJob& job, RowRange rows) {
  HWY_DYNAMIC_DISPATCH(normalize_range)(job, rows);
}

}  // namespace lockstep::array::backend::simd
#endif
