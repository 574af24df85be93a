// softmax, logsumexp and rms_norm of rows. A team holds a row in its registers; a long row takes
// several resident blocks, which post their peaks and sums to each other.
//
// Traffic: one read and one write of each value. A row that is too long for all the blocks
// together takes several rounds, and is read three times.
#pragma once

#include "array/axes/gpu/team.hpp"
#include "array/axes/normalizers.hpp"
#include "array/posted.hpp"

namespace lockstep::array::backend {

template <class Rule>
struct NormalizeKernel {
  using W = typename Rule::Value;
  static constexpr int max_threads = team_block_threads;
  static constexpr int min_blocks = 4;
  static constexpr int held = 128 / sizeof(W);  ///< Values in a thread's registers.

  /// What a block tells the others of its row. Every byte starts as 0xff.
  struct Post {
    Posted<W> peak;
    Posted<std::uint64_t> counts[FixedSum<W>::digits];
  };

  NormalizeJob job;
  Teams team;
  int parts = 1;  ///< The blocks of a row.
  int rounds = 1;
  bool aligned = false;  ///< Whether rows and weights are made of whole 16-byte vectors.
  Post* posts = nullptr;

  LOCKSTEP_DEVICE void operator()() const {
    const int id = block::id_3d().x;
    if (parts == 1) return normalize(std::int64_t{id} * team.in_block() + team.id(), 0);
    for (std::int64_t row = id / parts; row < job.rows; row += grid::size_3d().x / parts) {
      normalize(row, id % parts);
    }
  }

 private:
  LOCKSTEP_DEVICE void normalize(std::int64_t row, int part) const {
    const int span = held * team.along();
    const auto start_of = [&](int round) { return (std::int64_t{round} * parts + part) * span; };
    const auto present_in = [&](int round) {
      const std::int64_t left = row < job.rows ? job.length - start_of(round) : 0;
      return static_cast<int>(Max{}(std::int64_t{0}, Min{}(left, std::int64_t{span})));
    };
    W values[held];
    const auto load_round = [&](int round) {
      with_storage_of<W>(job.in.type, [&]<class T>(T) {
        load_values<T>(values, typed<T>(job.in), row * job.length + start_of(round),
                       present_in(round));
      });
    };

    W peak = Rule::padding;
    int last = 0;
    do {
      load_round(last);
      LOCKSTEP_UNROLL
      for (const W value : values) peak = larger_or_nan(peak, Rule::height(value));
    } while (++last < rounds);
    const Rule rule(merged_peak(peak, row, part), job);

    // Rounds go back and then forth, so that each pass starts with the one that is held.
    FixedSum<W> sum;
    W factor = 0;
    for (int step = 1 - rounds;; ++step) {
      const int round = step < 0 ? -step : step;
      if (step != 1 - rounds) load_round(round);
      LOCKSTEP_UNROLL
      for (W& value : values) value = rule.scaled(value);
      if (step <= 0) {
        typename FixedSum<W>::Short own;
        LOCKSTEP_UNROLL
        for (const W value : values) own.add(Rule::term(value));
        sum.merge(own);
      }
      if (step < 0) continue;
      if (step == 0) {
        const W total = merged_sum(sum, row, part);
        if constexpr (!Rule::takes_weight) {
          if (job.function == Normalization::logsumexp)
            return store_one(rule.logsumexp(total), row, part);
        }
        factor = rule.factor(total);
      }
      with_storage_of<W>(job.out.type, [&]<class T>(T) {
        store_values<T>(values, factor, row, start_of(round), present_in(round));
      });
      if (step == rounds - 1) return;
    }
  }

  template <class T>
  LOCKSTEP_DEVICE void load_values(W (&values)[held], const T* in, std::int64_t start,
                                   int present) const {
    constexpr int width = 16 / sizeof(T);
    const T padding = stored_as<T>(Rule::padding);
    if (present > 0) in += start;
    if (aligned) {
      Vector<T, width> vectors[held / width];
      LOCKSTEP_UNROLL
      for (int at = 0; at < held / width; ++at) {
        LOCKSTEP_UNROLL
        for (T& item : vectors[at].items) item = padding;
        if (place(at) * width < present) vectors[at] = load_vector<width>(in + place(at) * width);
      }
      LOCKSTEP_UNROLL
      for (int at = 0; at < held; ++at)
        values[at] = to_working(vectors[at / width].items[at % width]);
    } else {
      LOCKSTEP_UNROLL
      for (int at = 0; at < held; ++at)
        values[at] = to_working(place(at) < present ? in[place(at)] : padding);
    }
  }

  template <class T>
  LOCKSTEP_DEVICE void store_values(const W (&values)[held], W factor, std::int64_t row,
                                    std::int64_t start, int present) const {
    constexpr int width = 16 / sizeof(T);
    if (present == 0) return;
    T* const out = typed<T>(job.out) + row * job.length + start;
    const bool weighted = Rule::takes_weight && job.weight != nullptr;
    const W* const weights = static_cast<const W*>(job.weight) + (weighted ? start : 0);
    if (aligned) {
      LOCKSTEP_UNROLL
      for (int at = 0; at < held / width; ++at) {
        if (place(at) * width >= present) break;
        Vector<W, width> results;
        LOCKSTEP_UNROLL
        for (int j = 0; j < width; ++j) results.items[j] = values[at * width + j] * factor;
        if (weighted) {
          const Vector<W, width> own = load_vector<width>(weights + place(at) * width);
          LOCKSTEP_UNROLL
          for (int j = 0; j < width; ++j) results.items[j] *= own.items[j];
        }
        Vector<T, width> rounded;
        LOCKSTEP_UNROLL
        for (int j = 0; j < width; ++j) rounded.items[j] = stored_as<T>(results.items[j]);
        store(reinterpret_cast<Vector<T, width>*>(out + place(at) * width), rounded);
      }
    } else {
      LOCKSTEP_UNROLL
      for (int at = 0; at < held; ++at) {
        if (place(at) >= present) break;
        out[place(at)] = stored_as<T>(values[at] * factor * (weighted ? weights[place(at)] : 1));
      }
    }
  }

  /// Of this thread's vectors, or of its values where there are none.
  LOCKSTEP_DEVICE int place(int at) const { return at * team.along() + team.y(); }

  LOCKSTEP_DEVICE void store_one(W result, std::int64_t row, int part) const {
    if (row >= job.rows || part != 0 || team.y() != 0) return;
    with_storage_of<W>(job.out.type,
                       [&]<class T>(T) { typed<T>(job.out)[row] = stored_as<T>(result); });
  }

  LOCKSTEP_DEVICE W merged_peak(W peak, std::int64_t row, int part) const {
    const auto merge = [](W& own, W other) { own = larger_or_nan(own, other); };
    team.reduce(peak, merge);
    if (parts == 1) return peak;
    if (team.y() == 0) posts[row * parts + part].peak.post(peak);
    for (int other = team.y(); other < parts; other += max_threads) {
      merge(peak, posts[row * parts + other].peak.await());
    }
    team.reduce(peak, merge);
    return peak;
  }

  LOCKSTEP_DEVICE W merged_sum(FixedSum<W> sum, std::int64_t row, int part) const {
    constexpr int digits = FixedSum<W>::digits;
    const auto merge = [](FixedSum<W>& own, const FixedSum<W>& other) { own.merge(other); };
    team.reduce(sum, merge);
    if (parts == 1) return sum.value();
    LOCKSTEP_UNROLL
    for (int digit = 0; digit < digits; ++digit) {
      if (team.y() == 0) posts[row * parts + part].counts[digit].post(sum.counts[digit]);
      sum.counts[digit] = 0;
    }
    for (int at = team.y(); at < parts * digits; at += max_threads) {
      const std::uint64_t count = posts[row * parts + at / digits].counts[at % digits].await();
      LOCKSTEP_UNROLL
      for (int digit = 0; digit < digits; ++digit)
        sum.counts[digit] += digit == at % digits ? count : 0;
    }
    team.reduce(sum, merge);
    return sum.value();
  }
};

}  // namespace lockstep::array::backend
