// The `Number` of the cpu backend (runtime/number.hpp). Highway includes this once for each target.
#if defined(LOCKSTEP_SIMD_PACK) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_SIMD_PACK
#undef LOCKSTEP_SIMD_PACK
#else
#define LOCKSTEP_SIMD_PACK
#endif

#include <algorithm>
#include <bit>
#include <type_traits>

#include <hwy/highway.h>

#include "runtime/number.hpp"

HWY_BEFORE_NAMESPACE();
namespace lockstep::internal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// None of this may be `always_inline`: pointwise code calls it before it is itself inlined into a
// function of this target.
template <int lanes>
struct Pack {
  using Tag = hn::FixedTag<double, lanes>;
  struct Raw {};

  hn::Vec<Tag> vector;

  Pack() {}  // NOLINT(modernize-use-equals-default): the implicit one is not of this target.
  explicit Pack(double value) : vector(hn::Set(Tag(), value)) {}
  Pack(Raw /*raw*/, hn::Vec<Tag> raw) : vector(raw) {}

  // GCC would copy a plain struct in 16-byte halves, and stall each time that it read one whole.
  Pack(const Pack& other) { vector.raw = other.vector.raw; }
  Pack& operator=(const Pack& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    vector.raw = other.vector.raw;
    return *this;
  }

  static Pack load(const double* source, int stride) {
    if (stride == 1) return {Raw(), hn::LoadU(Tag(), source)};
    double values[lanes];
    for (int lane = 0; lane < lanes; ++lane) values[lane] = source[lane * stride];
    return {Raw(), hn::LoadU(Tag(), values)};
  }

  /// From the upper halves of doubles.
  static Pack load_widened(const std::uint32_t* source) {
    const auto halves = hn::LoadU(hn::Rebind<std::uint32_t, Tag>(), source);
    const auto words = hn::PromoteTo(hn::RebindToUnsigned<Tag>(), halves);
    return {Raw(), hn::BitCast(Tag(), hn::ShiftLeft<32>(words))};
  }
};

template <int lanes>
void store(const Pack<lanes>& value, double* target) {
  hn::StoreU(value.vector, typename Pack<lanes>::Tag(), target);
}
template <int lanes>
Pack<lanes> operator+(const Pack<lanes>& a, const Pack<lanes>& b) {
  return {{}, hn::Add(a.vector, b.vector)};
}
template <int lanes>
Pack<lanes> operator-(const Pack<lanes>& a, const Pack<lanes>& b) {
  return {{}, hn::Sub(a.vector, b.vector)};
}
template <int lanes>
Pack<lanes> operator-(const Pack<lanes>& a) {
  return {{}, hn::Neg(a.vector)};
}
template <int lanes>
Pack<lanes> operator*(const Pack<lanes>& a, const Pack<lanes>& b) {
  return {{}, hn::Mul(a.vector, b.vector)};
}
template <int lanes>
Pack<lanes> operator/(const Pack<lanes>& a, const Pack<lanes>& b) {
  return {{}, hn::Div(a.vector, b.vector)};
}
template <int lanes>
Pack<lanes> magnitude(const Pack<lanes>& x) {
  return {{}, hn::Abs(x.vector)};
}
template <int lanes>
Pack<lanes> reciprocal(const Pack<lanes>& x) {
  return Pack<lanes>(1.0) / x;
}
template <int lanes>
Pack<lanes> mul_add(const Pack<lanes>& a, const Pack<lanes>& b, const Pack<lanes>& c) {
  return {{}, hn::MulAdd(a.vector, b.vector, c.vector)};
}
template <int lanes>
Pack<lanes> mul_sub(const Pack<lanes>& a, const Pack<lanes>& b, const Pack<lanes>& c) {
  return {{}, hn::MulSub(a.vector, b.vector, c.vector)};
}

using internal::mul_add;
using internal::store;

/// Where Highway's MulAdd is not fused, work goes point by point through std::fma.
inline constexpr int max_lanes = HWY_NATIVE_FMA ? hn::MaxLanes(hn::ScalableTag<double>()) : 1;

/// The widest pack that fits into `length` values.
constexpr int lanes_for(int length) {
  return std::min<int>(max_lanes, std::bit_floor(static_cast<unsigned>(length)));
}

template <int lanes>
using NumberOf = std::conditional_t<lanes == 1, double, Pack<lanes>>;

/// Covers `length` values with packs. The last is moved back to overlap its neighbour, so there are
/// no masks and nothing past the end is touched; work on packs must therefore be out of place.
template <int length>
struct Cover {
  static constexpr int lanes = lanes_for(length);
  static constexpr int packs = (length + lanes - 1) / lanes;
  using Number = NumberOf<lanes>;

  static constexpr int start(int pack) { return std::min(pack * lanes, length - lanes); }
};

/// Calls `work.template at<Number>(start)` with the widest packs that cover [start, end) exactly.
template <int lanes = max_lanes, class Work>
HWY_INLINE void for_each_pack(int start, int end, Work& work) {
  for (; start + lanes <= end; start += lanes) work.template at<NumberOf<lanes>>(start);
  if constexpr (lanes > 1) for_each_pack<(lanes > 4 ? lanes / 2 : 1)>(start, end, work);
}

}  // namespace lockstep::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
