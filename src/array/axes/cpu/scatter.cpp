// Scatters on the CPU. Short rows are added where they fall, into two doubles for each result, or
// for each that is touched. Long rows are sorted by bin and reduced as lines.
#include <algorithm>
#include <bit>
#include <exception>
#include <span>
#include <utility>
#include <vector>

#include "array/axes/cpu/cpu_engine.hpp"
#include "array/axes/cpu/in_pieces.hpp"
#include "array/axes/enclosures.hpp"
#include "runtime/buffer.hpp"

namespace lockstep::array::backend {
namespace {

/// An exact sum for each result: two doubles, and a list of the rare terms that do not fit them.
template <Float T>
class DenseSums {
 public:
  explicit DenseSums(std::int64_t results)
      : results_(results), parts_({Backend::cpu, 1}, 2 * results) {
    std::ranges::fill(parts_.span(), -0.0);
  }

  template <class Index>
  Fault add_rows(const ScatterJob& job, RowRange rows) {
    const Index* const index = typed<Index>(job.index);
    const T* const values = typed<T>(job.values);
    std::int64_t row = rows.begin;
    if (job.width == 1) {
      constexpr std::int64_t cached_results = 1 << 15;
      row = results_ <= cached_results ? add_values<0>(index, values, rows)
                                       : add_values<96>(index, values, rows);
    }
    for (; row < rows.end; ++row) {
      const std::int64_t bin = load(index + row);
      if (!job.has(bin)) return row;
      for (std::int64_t at = 0; at < job.width; ++at) {
        add(parts_.data(), bin * job.width + at, to_working(values[row * job.width + at]));
      }
    }
    return {};
  }

  void merge(const DenseSums& other) {
    for (std::int64_t result = 0; result < results_; ++result) {
      add(parts_.data(), result, other.parts_[step * result]);
      if (const double low = other.parts_[low_of(result)]; low != 0)
        add(parts_.data(), result, low);
    }
    left_over_.insert(left_over_.end(), other.left_over_.begin(), other.left_over_.end());
  }

  /// Nothing may fail from here on, as the output changes.
  void add_to(Output out) {
    std::ranges::sort(left_over_, {}, &Term::first);
    auto left_over = left_over_.begin();
    for (std::int64_t result = 0; result < results_; ++result) {
      const auto first = left_over;
      while (left_over != left_over_.end() && left_over->first == result) ++left_over;
      const double high = parts_[step * result];
      if (detail::to_bits(high) == detail::to_bits(-0.0) && first == left_over) continue;
      const double old = to_working(typed<T>(out)[result]);
      if (detail::is_nan(old)) continue;
      const double low = parts_[low_of(result)] == 0 ? -0.0 : parts_[low_of(result)];

      double sum = old;
      double error = two_sum(sum, high);
      const bool fits = two_sum(error, low) == 0 && first == left_over;
      if constexpr (sizeof(T) == 8) {
        if (fits && WideEnclosure{sum, 0, {error, error}}.settle(out, result)) continue;
      } else {
        const Enclosure bounds{add_down(sum, error), error == 0 ? sum : add_up(sum, error)};
        if (fits && bounds.settle(out, result)) continue;
      }
      ExactSum exact{};
      for (const double part : {old, high, low}) exact.add(part);
      for (auto term = first; term != left_over; ++term) exact.add(term->second);
      store_rounded(exact, out, result);
    }
  }

 private:
  using Pair = double __attribute__((vector_size(16)));
  using Term = std::pair<std::int64_t, double>;

  /// Narrow terms seldom need the second double, which then stays out of the cache.
  static constexpr int step = sizeof(T) == 8 ? 2 : 1;
  std::int64_t low_of(std::int64_t result) const {
    return step == 2 ? 2 * result + 1 : results_ + result;
  }

  /// The tight loop, which fetches the sums that far ahead. Returns the row at which it stopped.
  template <int Ahead, class Index>
  [[gnu::noinline]] std::int64_t add_values(const Index* index, const T* values, RowRange rows) {
    double* const parts = parts_.data();
    const auto results = static_cast<std::uint64_t>(results_);
    std::int64_t row = rows.begin;
    for (; row + 1 < rows.end - Ahead; row += 2) {
      const std::uint64_t first = std::int64_t{load(index + row)};
      const std::uint64_t second = std::int64_t{load(index + row + 1)};
      if (first >= results || second >= results) break;
      for (int at = Ahead; Ahead > 0 && at < Ahead + 2; ++at) {
        __builtin_prefetch(parts + step * std::min<std::uint64_t>(load(index + row + at), results));
      }
      const Pair terms{to_working(values[row]), to_working(values[row + 1])};
      if (first != second && add_pair(parts + step * first, parts + step * second, terms))
          [[likely]]
        continue;
      add(parts, first, terms[0]);
      add(parts, second, terms[1]);
    }
    return row;
  }

  /// The usual case of `add`, for two results at once. If it is not that, nothing changes.
  static bool add_pair(double* first, double* second, Pair terms) {
    Pair high{first[0], second[0]};
    Pair dropped = two_sum(high, terms);
    Pair low = {};
    if constexpr (step == 2) {
      low = Pair{first[1], second[1]};
      dropped = two_sum(low, dropped);
    }
    // Without their signs, only zeros have no bit set.
    if ((detail::to_bits(dropped[0]) | detail::to_bits(dropped[1])) << 1 != 0) return false;
    first[0] = high[0];
    second[0] = high[1];
    if constexpr (step == 2) {
      first[1] = low[0];
      second[1] = low[1];
    }
    return true;
  }

  [[gnu::always_inline]] void add(double* parts, std::int64_t result, double term) {
    double high = parts[step * result];
    const double dropped = two_sum(high, term);
    if (step == 2 || dropped != 0) {
      double low = parts[low_of(result)];
      if (two_sum(low, dropped) != 0) return put_aside(result, term);
      parts[low_of(result)] = low;
    }
    parts[step * result] = high;
  }

  [[gnu::noinline]] void put_aside(std::int64_t result, double term) {
    left_over_.emplace_back(result, term);
  }

  std::int64_t results_;
  internal::Buffer<double> parts_;
  std::vector<Term> left_over_;
};

void scatter_integers(const ScatterJob& job) {
  with_word(job.out.type, [&]<class Word>(Word) {
    for (std::int64_t row = 0; row < job.index.size; ++row) {
      Word* const sums = typed<Word>(job.out) + job.bin_of(row) * job.width;
      const Word* const terms = typed<Word>(job.values) + row * job.width;
      for (std::int64_t at = 0; at < job.width; ++at)
        store(sums + at, Sum{}(load(sums + at), load(terms + at)));
    }
  });
}

}  // namespace

template <Float T>
Fault CpuEngine::scatter_densely(const ScatterJob& job) {
  struct Share {
    DenseSums<T> sums;
    Fault fault = {};
    std::exception_ptr failure = {};
  };
  // Each thread has sums of its own, which must not cost more than its terms.
  const int threads =
      threads_for(host_, job.values.size / std::max(values_worth_a_thread, 4 * job.out.size));
  std::vector<Share> shares;
  shares.reserve(threads);
  for (int thread = 0; thread < threads; ++thread) shares.push_back({DenseSums<T>(job.out.size)});
  internal::run_on_threads(threads, [&](int thread) {
    Share& own = shares[thread];
    const RowRange rows{job.index.size * thread / threads, job.index.size * (thread + 1) / threads};
    try {
      own.fault = job.index.type == Type::int32
                      ? own.sums.template add_rows<std::int32_t>(job, rows)
                      : own.sums.template add_rows<std::int64_t>(job, rows);
    } catch (...) {
      own.failure = std::current_exception();
    }
  });
  for (const Share& share : shares) {
    if (share.failure) std::rethrow_exception(share.failure);
    if (share.fault) return share.fault;
    if (&share != shares.data()) shares[0].sums.merge(share.sums);
  }
  shares[0].sums.add_to(job.out);
  return {};
}

template <Float T>
void CpuEngine::scatter_sparsely(const ScatterJob& job) {
  // A hash table numbers the bins that occur, in the order in which they first do.
  const std::int64_t rows = job.index.size;
  const int bits = static_cast<int>(std::bit_width<std::uint64_t>(2 * rows));
  std::vector<std::int64_t> table(std::size_t{1} << bits, -1);
  std::vector<std::int64_t> numbers(rows);
  std::vector<std::int64_t> bins;
  bins.reserve(rows);
  for (std::int64_t row = 0; row < rows; ++row) {
    const std::int64_t bin = job.bin_of(row);
    std::uint64_t slot = static_cast<std::uint64_t>(bin) * 0x9e3779b97f4a7c15 >> (64 - bits);
    while (table[slot] >= 0 && bins[table[slot]] != bin) slot = (slot + 1) & (table.size() - 1);
    if (table[slot] < 0) {
      table[slot] = std::ssize(bins);
      bins.push_back(bin);
    }
    numbers[row] = table[slot];
  }

  std::vector<T> sums(bins.size() * job.width);
  const auto for_each_result = [&](const auto& move) {
    for (std::size_t number = 0; number < bins.size(); ++number) {
      for (std::int64_t at = 0; at < job.width; ++at) {
        move(sums[number * job.width + at], typed<T>(job.out)[bins[number] * job.width + at]);
      }
    }
  };
  for_each_result([](T& sum, const T& result) { sum = result; });
  scatter_densely<T>({sums, numbers, job.values, job.width, std::ssize(bins)});
  for_each_result([](const T& sum, T& result) { result = sum; });
}

void CpuEngine::scatter_sorted(const ScatterJob& job) {
  const std::int64_t rows = job.index.size;
  std::vector<std::pair<std::int64_t, std::int64_t>> sorted(rows);
  for (std::int64_t row = 0; row < rows; ++row) sorted[row] = {job.bin_of(row), row};
  std::sort(sorted.begin(), sorted.end(),
            [](const auto& a, const auto& b) { return a.first < b.first; });

  std::vector<std::int64_t> order(rows);
  std::vector<std::int64_t> offsets;
  std::vector<std::int64_t> bins;
  for (std::int64_t at = 0; at < rows; ++at) {
    order[at] = sorted[at].second;
    if (at > 0 && sorted[at].first == bins.back()) continue;
    bins.push_back(sorted[at].first);
    offsets.push_back(at);
  }
  offsets.push_back(rows);
  const Lines lines{std::ssize(bins), rows, job.width, 0, offsets.data(), order.data()};
  reduce_into({Reduction::sum, job.values, lines, job.out, true}, bins.data());
}

Fault CpuEngine::scatter_add(const ScatterJob& job) {
  const bool short_rows = job.width < 16;
  if (is_float(job.out.type) && short_rows && job.bins <= 4 * job.index.size) {
    return with_float(job.out.type, [&]<class T>(T) { return scatter_densely<T>(job); });
  }
  for (std::int64_t row = 0; row < job.index.size; ++row) {
    if (!job.has(job.bin_of(row))) return row;
  }
  if (!is_float(job.out.type)) {
    scatter_integers(job);
  } else if (short_rows) {
    with_float(job.out.type, [&]<class T>(T) { scatter_sparsely<T>(job); });
  } else {
    scatter_sorted(job);
  }
  return {};
}

}  // namespace lockstep::array::backend
