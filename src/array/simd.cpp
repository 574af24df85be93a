#include "array/simd.hpp"

#include <algorithm>
#include <cmath>

#include "array/scan_tree.hpp"

// Arrays of vectors need vectors of a known size.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/simd.cpp"  // NOLINT(bugprone-suspicious-include)
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lockstep::array::backend::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Sums go chunk by chunk, each read once from memory and again from the first-level cache.
constexpr int chunk = 1024;
constexpr int chains = 4;  ///< Independent additions in flight.

using Doubles = hn::ScalableTag<double>;
using Vector = hn::Vec<Doubles>;
constexpr int lanes = hn::MaxLanes(Doubles{});

double largest_magnitude(const double* terms) {
  const Doubles d;
  Vector largest[chains];
  for (Vector& chain : largest) chain = hn::Zero(d);
  for (int at = 0; at < chunk; at += chains * lanes) {
    for (int chain = 0; chain < chains; ++chain) {
      largest[chain] = hn::Max(largest[chain], hn::Abs(hn::LoadU(d, terms + at + chain * lanes)));
    }
  }
  for (int chain = 1; chain < chains; ++chain) largest[0] = hn::Max(largest[0], largest[chain]);
  return hn::GetLane(hn::MaxOfLanes(d, largest[0]));
}

/// Adds a chunk whose terms are below 2^exponent, or returns false if they have bits below the last
/// level. A level's accumulators start from an anchor so large that they keep its exponent: adding
/// a term then takes exactly its bits above the anchor's last place, and the rest go to the next
/// level.
template <int Levels>
bool add_by_levels(const double* terms, int exponent, const double* upcoming, ExactSum& sum) {
  constexpr int headroom = 12;
  constexpr int bits_per_level = 52 - headroom;
  static_assert(chunk <= 1 << (headroom - 2));
  const Doubles d;

  double anchors[Levels];
  Vector sums[Levels][chains];
  for (int level = 0; level < Levels; ++level) {
    anchors[level] = std::ldexp(1.5, std::max(exponent + headroom - level * bits_per_level, -1022));
    for (Vector& chain : sums[level]) chain = hn::Set(d, anchors[level]);
  }

  // Subtracting by a multiply-add is as exact, and uses units that would otherwise be idle.
  const Vector one = hn::Set(d, 1.0);
  Vector left_over = hn::Zero(d);
  for (int at = 0; at < chunk; at += chains * lanes) {
    for (int line = 0; line < chains * lanes; line += 8) hwy::Prefetch(upcoming + at + line);
    for (int chain = 0; chain < chains; ++chain) {
      Vector rest = hn::LoadU(d, terms + at + chain * lanes);
      for (int level = 0; level < Levels; ++level) {
        const Vector grown = hn::Add(sums[level][chain], rest);
        rest = hn::NegMulAdd(one, hn::Sub(grown, sums[level][chain]), rest);
        sums[level][chain] = grown;
      }
      left_over = hn::Or(left_over, rest);
    }
  }
  if (!hn::AllTrue(d, hn::Eq(left_over, hn::Zero(d)))) return false;

  for (int level = 0; level < Levels; ++level) {
    const Vector anchor = hn::Set(d, anchors[level]);
    Vector taken = hn::Zero(d);
    for (const Vector& chain : sums[level]) taken = hn::Add(taken, hn::Sub(chain, anchor));
    sum.add(hn::GetLane(hn::SumOfLanes(d, taken)));
  }
  return true;
}

void add_chunk(const double* terms, const double* upcoming, ExactSum& sum) {
  // The levels would lose the sign of a zero.
  if (std::all_of(terms, terms + chunk, [](double t) { return t == 0 && std::signbit(t); })) {
    sum.add(-0.0);
    return;
  }
  const double largest = largest_magnitude(terms);
  if (largest < 0x1p1000) {
    int exponent = 0;
    std::frexp(largest, &exponent);
    if (add_by_levels<2>(terms, exponent, upcoming, sum)) return;
    if (add_by_levels<5>(terms, exponent, upcoming, sum)) return;
  }
  for (int at = 0; at < chunk; ++at) sum.add(terms[at]);
}

template <class T>
void accumulate_terms(std::span<const T> a, std::span<const T> b, ExactSum& sum) {
  HWY_ALIGN double widened[chunk];
  std::size_t first = 0;
  for (; first + chunk <= a.size(); first += chunk) {
    if constexpr (std::is_same_v<T, double>) {
      if (b.empty()) {
        const std::size_t upcoming = std::min(first + 2 * chunk, a.size() - chunk);
        add_chunk(&a[first], &a[upcoming], sum);
        continue;
      }
    }
    for (int at = 0; at < chunk; ++at) {
      widened[at] = b.empty() ? a[first + at] : a[first + at] * b[first + at];
    }
    add_chunk(widened, widened, sum);
  }
  for (; first < a.size(); ++first) sum.add(b.empty() ? a[first] : a[first] * b[first]);
}

template <class T>
Range<T> range_of(std::span<const T> values) {
  const hn::ScalableTag<T> d;
  const hn::RebindToSigned<decltype(d)> keys;
  constexpr std::size_t step = hn::MaxLanes(d);
  // Turns bits into integers that sort in the total order, and back.
  const auto flip = [keys](auto bits) HWY_ATTR {
    return hn::Xor(bits, hn::AndNot(hn::SignBit(keys), hn::BroadcastSignBit(bits)));
  };

  auto first = flip(hn::BitCast(keys, hn::Set(d, Min::identity<T>())));
  auto last = flip(hn::BitCast(keys, hn::Set(d, Max::identity<T>())));
  std::size_t at = 0;
  for (; at + step <= values.size(); at += step) {
    const auto key = flip(hn::BitCast(keys, hn::LoadU(d, &values[at])));
    first = hn::Min(first, key);
    last = hn::Max(last, key);
  }
  Range<T> range{hn::GetLane(hn::BitCast(d, flip(hn::MinOfLanes(keys, first)))),
                 hn::GetLane(hn::BitCast(d, flip(hn::MaxOfLanes(keys, last))))};
  for (; at < values.size(); ++at) {
    range = {Min{}(range.first, values[at]), Max{}(range.last, values[at])};
  }
  return range;
}

template <class T>
void add_starts(std::span<T> values, const T* starts) {
  constexpr std::size_t run = ScanTree<T>::run;
  const hn::CappedTag<T, run> d;
  constexpr std::size_t step = hn::MaxLanes(d);
  const auto nan = hn::Set(d, detail::from_bits<T>(detail::Format<T>::nan));
  std::size_t at = 0;
  for (; at + step <= values.size(); at += step) {
    const auto sum = hn::Add(hn::Set(d, starts[at / run]), hn::LoadU(d, &values[at]));
    hn::StoreU(hn::IfThenElse(hn::Eq(sum, sum), sum, nan), d, &values[at]);
  }
  for (; at < values.size(); ++at) values[at] = detail::canonical(starts[at / run] + values[at]);
}

// Highway dispatches only to functions that are not templates.

void accumulate_f32(std::span<const float> a, std::span<const float> b, ExactSum& sum) {
  accumulate_terms(a, b, sum);
}
void accumulate_f64(std::span<const double> a, std::span<const double> b, ExactSum& sum) {
  accumulate_terms(a, b, sum);
}
Range<float> range_f32(std::span<const float> values) { return range_of(values); }
Range<double> range_f64(std::span<const double> values) { return range_of(values); }
void add_starts_f32(std::span<float> values, const float* starts) { add_starts(values, starts); }
void add_starts_f64(std::span<double> values, const double* starts) { add_starts(values, starts); }

}  // namespace lockstep::array::backend::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep::array::backend::simd {

HWY_EXPORT(accumulate_f32);
HWY_EXPORT(accumulate_f64);
HWY_EXPORT(range_f32);
HWY_EXPORT(range_f64);
HWY_EXPORT(add_starts_f32);
HWY_EXPORT(add_starts_f64);

void accumulate(std::span<const float> a, std::span<const float> b, ExactSum& sum) {
  HWY_DYNAMIC_DISPATCH(accumulate_f32)(a, b, sum);
}
void accumulate(std::span<const double> a, std::span<const double> b, ExactSum& sum) {
  HWY_DYNAMIC_DISPATCH(accumulate_f64)(a, b, sum);
}
Range<float> range(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(range_f32)(values);
}
Range<double> range(std::span<const double> values) {
  return HWY_DYNAMIC_DISPATCH(range_f64)(values);
}
void add_run_starts(std::span<float> values, const float* starts) {
  HWY_DYNAMIC_DISPATCH(add_starts_f32)(values, starts);
}
void add_run_starts(std::span<double> values, const double* starts) {
  HWY_DYNAMIC_DISPATCH(add_starts_f64)(values, starts);
}

}  // namespace lockstep::array::backend::simd
#endif
