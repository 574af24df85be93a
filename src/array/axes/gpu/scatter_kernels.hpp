// Two ways to scatter. Many short rows go into an Accumulator for each result, by atomics.
// Otherwise the rows are sorted by bin, in any order within one, and reduced as lines.
#pragma once

#include <lockstep/coop/accumulator.hpp>

#include "array/axes/gpu/reduce_kernel.hpp"

namespace lockstep::array::backend {

/// The accumulators lie word after word, so that the few words which similar terms use share the
/// L2 cache. Each block keeps some in shared memory, for the results that it meets first: those are
/// likely the frequent ones, whose atomics would otherwise queue.
///
/// Traffic: one read of each term and index, and two or three atomics in L2 for each term.
template <Real W>
struct ScatterKernel {
  using Total = Accumulator<W>;
  static constexpr int max_threads = team_block_threads;
  static constexpr int in_flight = 4;
  static constexpr int cached = sizeof(W) == 4 ? 256 : 64;
  static constexpr std::uint32_t unclaimed = UINT32_MAX;

  struct Shared {
    std::int64_t words[Total::words][cached];
    std::uint32_t results[cached];
  };

  ScatterJob job;
  std::int64_t* words;
  FaultWord* fault;

  LOCKSTEP_DEVICE void operator()() const {
    Shared& shared = *block::shared_memory<Shared>();
    const int thread = block::thread_id();
    for (int at = thread; at < Total::words * cached; at += max_threads)
      shared.words[at / cached][at % cached] = 0;
    if (thread < cached) shared.results[thread] = unclaimed;
    block::barrier();

    constexpr int tile = in_flight * max_threads;
    for (std::int64_t first = std::int64_t{block::id()} * tile + thread; first < job.values.size;
         first += std::int64_t{grid::size()} * tile) {
      W terms[in_flight];
      std::int64_t rows[in_flight];
      std::int64_t bins[in_flight];
      const auto position = [&](int at) {
        return Min{}(first + at * max_threads, job.values.size - 1);
      };
      with_storage_of<W>(job.values.type, [&]<class T>(T) {
        LOCKSTEP_UNROLL
        for (int at = 0; at < in_flight; ++at)
          terms[at] = to_working(typed<T>(job.values)[position(at)]);
      });
      LOCKSTEP_UNROLL
      for (int at = 0; at < in_flight; ++at)
        rows[at] = job.width == 1 ? position(at) : position(at) / job.width;
      LOCKSTEP_UNROLL
      for (int at = 0; at < in_flight; ++at) bins[at] = job.bin_of(rows[at]);
      LOCKSTEP_UNROLL
      for (int at = 0; at < in_flight; ++at) {
        if (first + at * max_threads >= job.values.size) break;
        if (job.has(bins[at])) {
          add(shared, static_cast<std::uint32_t>(position(at) + (bins[at] - rows[at]) * job.width),
              terms[at]);
        } else {
          atomic_min(fault, rows[at]);
        }
      }
    }

    block::barrier();
    for (int at = thread; at < Total::words * cached; at += max_threads) {
      const std::int64_t part = shared.words[at / cached][at % cached];
      if (part != 0) add_to_global(shared.results[at % cached], at / cached, part);
    }
  }

 private:
  LOCKSTEP_DEVICE void add_to_global(std::uint32_t result, int word, std::int64_t part) const {
    Total::add_word_at(words + word * job.out.size + result, word, part);
  }

  LOCKSTEP_DEVICE void add(Shared& shared, std::uint32_t result, W term) const {
    const std::uint32_t slot = result % cached;
    std::uint32_t owner = atomic_load(shared.results + slot);
    if (owner == unclaimed)
      owner = atomic_compare_exchange(shared.results + slot, unclaimed, result);
    Total::split(term, [&](int word, std::int64_t part) {
      if (owner == unclaimed || owner == result) {
        Total::add_word_at(&shared.words[word][slot], word, part);
      } else {
        add_to_global(result, word, part);
      }
    });
  }
};

template <Real W>
struct RoundScatteredKernel {
  LOCKSTEP_DEVICE void operator()(Output out, const std::int64_t* words,
                                  const FaultWord* fault) const {
    const std::int64_t index = grid::thread_id();
    if (index >= out.size || *fault != no_fault) return;
    Accumulator<W> total;
    bool has_terms = false;
    LOCKSTEP_UNROLL
    for (int word = 0; word < total.words; ++word) {
      total.state[word] = words[word * out.size + index];
      has_terms |= total.state[word] != 0;
    }
    const auto old = static_cast<W>(real_at(out, index));
    if (!has_terms || detail::is_nan(old)) return;
    total.add(old);
    with_storage_of<W>(out.type,
                       [&]<class T>(T) { typed<T>(out)[index] = total.template round<T>(); });
  }
};

/// Counts the rows of bin b in counts[b + 1], and gives each its rank among them.
struct RankKernel {
  LOCKSTEP_DEVICE void operator()(const ScatterJob& job, std::int64_t* counts, std::int64_t* ranks,
                                  FaultWord* fault) const {
    const std::int64_t row = grid::thread_id();
    const std::int64_t bin = row < job.index.size ? job.bin_of(row) : -1;
    // Lanes of one bin share an atomic, or a frequent bin would hold everything up.
    const std::uint64_t peers = lane::match_any<lane::full>(bin);
    const int leader = countr_zero(peers);
    std::int64_t first = 0;
    if (job.has(bin) && lane::id() == leader) first = atomic_add(counts + bin + 1, popcount(peers));
    first = lane::shuffle<lane::full>(first, leader);
    if (row >= job.index.size) return;
    ranks[row] = first + popcount(peers & ((std::uint64_t{1} << lane::id()) - 1));
    if (!job.has(bin)) atomic_min(fault, row);
  }
};

struct PlaceKernel {
  LOCKSTEP_DEVICE void operator()(const ScatterJob& job, const std::int64_t* offsets,
                                  const std::int64_t* ranks, std::int64_t* order) const {
    const std::int64_t row = grid::thread_id();
    if (row >= job.index.size) return;
    const std::int64_t bin = job.bin_of(row);
    if (job.has(bin)) order[offsets[bin] + ranks[row]] = row;
  }
};

}  // namespace lockstep::array::backend
