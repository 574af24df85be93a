// Floating-point sums of lines. A CPU cannot round each addition its own way, so the enclosure
// comes from the sizes of the rounding errors.
#include <algorithm>
#include <cmath>

#include "array/axes/cpu/simd.hpp"
#include "array/axes/reducers.hpp"
#include "runtime/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/axes/cpu/simd_sums.cpp"  // NOLINT(bugprone-suspicious-include)
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lockstep::array::backend::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::ScalableTag<double>;
using Vector = hn::Vec<Doubles>;
constexpr int lanes = hn::MaxLanes(Doubles{});

HWY_INLINE Vector magnitude(Vector value) { return hn::Abs(value); }
HWY_INLINE double magnitude(double value) { return std::abs(value); }

HWY_INLINE Vector load_wide(const double* values) { return hn::LoadU(Doubles{}, values); }
HWY_INLINE Vector load_wide(const float* values) {
  return hn::PromoteTo(Doubles{}, hn::LoadU(hn::Rebind<float, Doubles>{}, values));
}

/// Of vectors or numbers. The exact sum is within about `slack` of sum + error. Terms of f32 need
/// no `error`, as a double has bits to spare.
template <Real W, class V>
struct Total {
  V sum;
  V error;
  V slack;

  /// That of two_sum.hpp, which is not compiled for this target's vectors.
  HWY_INLINE static V two_sum(V& to, V term) {
    const V old = to;
    to = old + term;
    const V taken = to - old;
    return (old - (to - taken)) + (term - taken);
  }

  HWY_INLINE void add(V term) {
    V dropped = two_sum(sum, term);
    if constexpr (sizeof(W) == 8) dropped = two_sum(error, dropped);
    slack = slack + magnitude(dropped);
  }

  HWY_INLINE void merge(const Total& other) {
    add(other.sum);
    if constexpr (sizeof(W) == 8) slack = slack + magnitude(two_sum(error, other.error));
    slack = slack + other.slack;
  }
};

/// Totals side by side in memory.
template <Real W, int Count>
struct Totals {
  HWY_ALIGN double sum[Count];
  HWY_ALIGN double error[Count];
  HWY_ALIGN double slack[Count];

  HWY_INLINE Total<W, double> at(int index) const {
    return {sum[index], sizeof(W) == 8 ? error[index] : 0, slack[index]};
  }
  HWY_INLINE void set(int index, const Total<W, double>& total) {
    sum[index] = total.sum;
    error[index] = total.error;
    slack[index] = total.slack;
  }
  HWY_INLINE Total<W, Vector> from(int index) const {
    return {load_wide(sum + index), sizeof(W) == 8 ? load_wide(error + index) : hn::Zero(Doubles{}),
            load_wide(slack + index)};
  }
  HWY_INLINE void set(int index, const Total<W, Vector>& total) {
    hn::Store(total.sum, Doubles{}, sum + index);
    if constexpr (sizeof(W) == 8) hn::Store(total.error, Doubles{}, error + index);
    hn::Store(total.slack, Doubles{}, slack + index);
  }
};

template <Real W>
class LineSums {
 public:
  LineSums(const ReduceJob& job, const Piece& piece) : job_(job), piece_(piece) {}

  void run() {
    const Lines& lines = job_.lines;
    for (std::int64_t line = piece_.lines.begin; line < piece_.lines.end; ++line) {
      const RowRange rows = lines.range(line);
      const std::int64_t first =
          (piece_.targets != nullptr ? piece_.targets[line] : line) * lines.inner;
      if (lines.inner == 1 && lines.order == nullptr) {
        finish(sum_consecutive(rows), rows, 0, first);
        continue;
      }
      sum_columns(rows);
      for (int at = 0; at < piece_.columns; ++at) {
        finish(columns_.at(at), rows, piece_.first_column + at, first);
      }
    }
  }

 private:
  static constexpr Total<W, double> empty{-0.0, 0, 0};

  /// Up to `most_columns` values, as W.
  HWY_INLINE const W* values_from(std::int64_t first, std::int64_t count) {
    if constexpr (sizeof(W) == 4) {
      if (job_.in.type != Type::float32) {
        to_floats(job_.in, first, count, widened_);
        return widened_;
      }
    }
    return typed<W>(job_.in) + first;
  }

  HWY_INLINE Total<W, double> sum_consecutive(RowRange range) {
    const Doubles d;
    // An implicit constructor would not be compiled for this target's vectors.
    const Total<W, Vector> start{hn::Set(d, -0.0), hn::Zero(d), hn::Zero(d)};
    Total<W, Vector> chains[2] = {start, start};
    Total<W, double> total = empty;
    for (std::int64_t first = range.begin; first < range.end; first += most_columns) {
      const auto count = static_cast<int>(std::min<std::int64_t>(range.end - first, most_columns));
      const W* const values = values_from(first, count);
      constexpr std::int64_t ahead = 2048 / sizeof(W);
      const std::int64_t last = job_.in.type == type_of<W>() ? job_.in.size - first - 1 : 0;
      int at = 0;
      for (; at + 2 * lanes <= count; at += 2 * lanes) {
        hwy::Prefetch(values + std::min(at + ahead, last));
        chains[0].add(load_wide(values + at));
        chains[1].add(load_wide(values + at + lanes));
      }
      for (; at < count; ++at) total.add(values[at]);
    }
    if (range.end - range.begin < 2 * lanes) return total;
    chains[0].merge(chains[1]);
    Totals<W, lanes> each;
    each.set(0, chains[0]);
    for (int lane = 0; lane < lanes; ++lane) total.merge(each.at(lane));
    return total;
  }

  void sum_columns(RowRange rows) {
    constexpr int rows_ahead = 4;
    for (int at = 0; at < piece_.columns; ++at) columns_.set(at, empty);
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
      if (job_.lines.order != nullptr && row + rows_ahead < job_.lines.rows)
        prefetch(row + rows_ahead);
      const W* const values =
          values_from(job_.lines.start_of(row) + piece_.first_column, piece_.columns);
      int at = 0;
      for (; at + lanes <= piece_.columns; at += lanes) {
        Total<W, Vector> total = columns_.from(at);
        total.add(load_wide(values + at));
        columns_.set(at, total);
      }
      for (; at < piece_.columns; ++at) {
        Total<W, double> total = columns_.at(at);
        total.add(values[at]);
        columns_.set(at, total);
      }
    }
  }

  void prefetch(std::int64_t row) const {
    const int bytes = size_of(job_.in.type);
    const char* const start =
        typed<char>(job_.in) + (job_.lines.start_of(row) + piece_.first_column) * bytes;
    for (int at = 0; at < std::min(piece_.columns * bytes, 512); at += 64)
      hwy::Prefetch(start + at);
  }

  /// The margin also covers the roundings of the slack itself, and those of the bounds.
  static Enclosure around(double centre, double slack) {
    if (slack == 0) return {centre, centre};
    const double margin = 2 * slack + std::abs(centre) * 0x1p-51;
    return {centre - margin, centre + margin};
  }

  HWY_INLINE void finish(Total<W, double> total, RowRange rows, std::int64_t column,
                         std::int64_t first) const {
    const std::int64_t index = first + column;
    const double old = job_.adds_to_out         ? real_at(job_.out, index)
                       : rows.begin == rows.end ? 0
                                                : -0.0;
    if (std::isnan(old)) return;
    total.add(old);
    if constexpr (sizeof(W) == 8) {
      if (WideEnclosure{total.sum, 0, around(total.error, total.slack)}.settle(job_.out, index))
        return;
    } else {
      if (around(total.sum, is_finite(total.sum) ? total.slack : 0).settle(job_.out, index)) return;
    }
    sum_exactly(old, rows, column, index);
  }

  HWY_NOINLINE void sum_exactly(double old, RowRange rows, std::int64_t column,
                                std::int64_t index) const {
    ExactSum sum{};
    sum.add(old);
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
      sum.add(real_at(job_.in, job_.lines.start_of(row) + column));
    }
    store_rounded(sum, job_.out, index);
  }

  const ReduceJob job_;
  const Piece piece_;
  Totals<W, most_columns> columns_;
  float widened_[most_columns];
};

}  // namespace

void sum_piece(const ReduceJob& job, const Piece& piece) {
  job.in.type == Type::float64 ? LineSums<double>(job, piece).run()
                               : LineSums<float>(job, piece).run();
}

}  // namespace lockstep::array::backend::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep::array::backend::simd {

HWY_EXPORT(sum_piece);

void sum_lines(const ReduceJob& job, const Piece& piece) {
  HWY_DYNAMIC_DISPATCH(sum_piece)(job, piece);
}

}  // namespace lockstep::array::backend::simd
#endif
