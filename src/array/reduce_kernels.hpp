// Exact sums and extremes of an array. Neither depends on the order of its terms, so the grid may
// have any size. Traffic: one read of each operand.
#pragma once

#include <cstdint>

#include <lockstep/array/backend.hpp>
#include <lockstep/coop.hpp>

#include "array/two_sum.hpp"

namespace lockstep::array::backend {

inline constexpr int reduce_threads = 256;
inline constexpr int reduce_blocks_per_multiprocessor = 4;
inline constexpr int reduce_batch = 8;  ///< Loads that a thread has in flight.
inline constexpr int reduce_tile = reduce_threads * reduce_batch;

template <Real T>
struct PlainTerms {
  using Value = T;
  const T* values;
  LOCKSTEP_DEVICE T operator[](std::int64_t index) const { return values[index]; }
};

template <Real T>
struct Products {
  using Value = T;
  const T* a;
  const T* b;
  LOCKSTEP_DEVICE T operator[](std::int64_t index) const {
    return any_nan::mul(a[index], b[index]);
  }
};

template <Real T>
struct WeightedProducts : Products<T> {
  const T* weights;
  LOCKSTEP_DEVICE T operator[](std::int64_t index) const {
    return any_nan::mul(Products<T>::operator[](index), weights[index]);
  }
};

/// Hands this thread's part of the terms to `consume` in batches, the last one padded.
template <class Terms, class Consume>
LOCKSTEP_DEVICE void for_each_batch(const Terms& terms, std::int64_t size,
                                    typename Terms::Value padding, Consume consume) {
  const std::int64_t stride = std::int64_t{grid::size()} * reduce_tile;
  std::int64_t first = std::int64_t{block::id()} * reduce_tile + block::thread_id();
  typename Terms::Value batch[reduce_batch];
  for (; first < size; first += stride) {
    const int remaining = static_cast<int>(Min{}(size - first, std::int64_t{reduce_tile}));
    LOCKSTEP_UNROLL
    for (int item = 0; item < reduce_batch; ++item) {
      const int offset = item * reduce_threads;
      batch[item] = offset < remaining ? terms[first + offset] : padding;
    }
    consume(batch);
  }
}

/// A sum held without error in a few registers, each taking the rounding errors of the one before.
template <int Levels>
struct Expansion {
  /// The first stays -0.0 only while every term is -0.0.
  double parts[Levels] = {-0.0};

  /// Adds all the terms, or none if a bit would be lost. Overflow, infinities and NaN count as a
  /// loss, because they leave NaN as the error.
  template <Real T, int Count>
  LOCKSTEP_DEVICE bool try_add(const T (&terms)[Count]) {
    Expansion next = *this;
    bool exact = true;
    LOCKSTEP_UNROLL
    for (int item = 0; item < Count; ++item) {
      double error = terms[item];
      LOCKSTEP_UNROLL
      for (int level = 0; level < Levels; ++level) error = two_sum(next.parts[level], error);
      exact &= error == 0;
    }
    if (exact) *this = next;
    return exact;
  }

  LOCKSTEP_DEVICE void spill(ExactSum& sum) const {
    LOCKSTEP_UNROLL
    for (int level = 0; level < Levels; ++level) {
      if (level == 0 || parts[level] != 0) sum.add_atomic(parts[level]);
    }
  }

  /// Takes over another's value. Its zero parts must not change the sign of a zero sum.
  LOCKSTEP_DEVICE void absorb(Expansion other, ExactSum& overflow) {
    LOCKSTEP_UNROLL
    for (int level = 1; level < Levels; ++level) {
      if (other.parts[level] == 0) other.parts[level] = -0.0;
    }
    if (!try_add(other.parts)) other.spill(overflow);
  }
};

/// Adds the terms to `total`. Only what does not fit the threads' registers costs atomics.
template <class Terms>
struct AccumulateKernel {
  using Value = typename Terms::Value;
  using Partial = Expansion<sizeof(Value) == 4 ? 2 : 3>;
  static constexpr int max_threads = reduce_threads;
  static constexpr int min_blocks = reduce_blocks_per_multiprocessor;

  LOCKSTEP_DEVICE void operator()(Terms terms, std::int64_t size, ExactSum* total) const {
    ExactSum& shared = *block::shared_memory<ExactSum>();
    const int thread = block::thread_id();
    if (thread < ExactSum::words) shared.state[thread] = 0;
    block::barrier();

    Partial partial;
    for_each_batch(terms, size, Sum::identity<Value>(), [&](const Value(&batch)[reduce_batch]) {
      if (partial.try_add(batch)) return;
      LOCKSTEP_UNROLL
      for (const Value term : batch) shared.add_atomic(term);
    });

    // The lanes would all spill into the same few words, so they combine first.
    for (int distance = lane::width / 2; distance > 0; distance /= 2) {
      const Partial other = lane::shuffle_down<lane::full>(partial, distance);
      if (lane::id() < distance) partial.absorb(other, shared);
    }
    if (lane::id() == 0) partial.spill(shared);

    block::barrier();
    if (thread < ExactSum::words) total->merge_word_atomic(shared, thread);
  }
};

struct RoundKernel {
  template <Real T>
  LOCKSTEP_DEVICE void operator()(const ExactSum* sum, T* result) const {
    *result = sum->round<T>();
  }
};

struct CarryKernel {
  LOCKSTEP_DEVICE void operator()(ExactSum* sum) const { sum->normalize(); }
};

/// Leaves each block's extreme in `results`.
template <Real T, class Op>
struct ExtremeKernel {
  static constexpr int max_threads = reduce_threads;

  LOCKSTEP_DEVICE void operator()(const T* values, std::int64_t size, T* results) const {
    T extreme = Op::template identity<T>();
    for_each_batch(PlainTerms<T>{values}, size, extreme, [&](const T(&batch)[reduce_batch]) {
      LOCKSTEP_UNROLL
      for (const T value : batch) extreme = Op{}(extreme, value);
    });
    extreme = block::reduce(extreme, Op{});
    if (block::thread_id() == 0) results[block::id()] = extreme;
  }
};

/// As many blocks as asked for, unless some would be idle or one would overfill its ExactSum.
inline int reduce_blocks(std::size_t size, int wanted) {
  const auto tiles = static_cast<std::int64_t>((size + reduce_tile - 1) / reduce_tile);
  const auto least = static_cast<std::int64_t>(size >> 28) + 1;
  return static_cast<int>(Max{}(least, Min{}(tiles, std::int64_t{wanted})));
}

template <class Where, Real T>
void launch_accumulate(const Where& where, const Operands<T>& operands, int blocks, ExactSum* total,
                       Stream stream) {
  const std::int64_t size = std::ssize(operands.a);
  if (size == 0) return;
  const LaunchConfig config{blocks, reduce_threads, sizeof(ExactSum), stream};
  const auto add = [&]<class Terms>(const Terms& terms) {
    launch(where, config, AccumulateKernel<Terms>{}, terms, size, total);
  };
  if (operands.reduction != Reduction::dot) return add(PlainTerms<T>{operands.a.data()});
  const Products<T> products{operands.a.data(), operands.b.data()};
  if (operands.weights.empty()) return add(products);
  add(WeightedProducts<T>{products, operands.weights.data()});
}

/// `partials` has room for one value from each block.
template <class Where, Real T>
void launch_extreme(const Where& where, const Operands<T>& operands, int blocks, T* partials,
                    T* result, Stream stream) {
  const auto both_passes = [&](auto kernel) {
    launch(where, {blocks, reduce_threads, 0, stream}, kernel, operands.a.data(),
           std::int64_t{std::ssize(operands.a)}, partials);
    launch(where, {1, reduce_threads, 0, stream}, kernel, static_cast<const T*>(partials),
           std::int64_t{blocks}, result);
  };
  if (operands.reduction == Reduction::min) {
    both_passes(ExtremeKernel<T, MinOrNan>{});
  } else {
    both_passes(ExtremeKernel<T, MaxOrNan>{});
  }
}

}  // namespace lockstep::array::backend
