// The reductions along an axis. None depends on the order of its terms. Each has
//
//   Item                    what it reads
//   State, start()          what it keeps
//   add(state, item), merge(state, other)
//   finish(state, index, empty)   stores a result, or returns false if that is in doubt
#pragma once

#include "array/axes/enclosures.hpp"

namespace lockstep::array::backend {

template <Float T>
struct FloatSum {
  using Item = T;
  using State = EnclosureOf<T>;
  static constexpr bool may_doubt = true;

  ReduceJob job;

  LOCKSTEP_DEVICE static State start() { return {}; }
  LOCKSTEP_DEVICE static void add(State& state, T item) { state.add(to_working(item)); }
  LOCKSTEP_DEVICE static void merge(State& state, const State& other) { state.merge(other); }

  LOCKSTEP_DEVICE bool finish(State state, std::int64_t index, bool empty) const {
    if (job.adds_to_out) {
      const Working<T> old = to_working(typed<T>(job.out)[index]);
      if (empty || detail::is_nan(old)) return true;
      state.add(old);
    } else if (empty) {
      state.add(0);
    }
    return state.settle(job.out, index);
  }
};

template <class Word>
struct IntegerSum {
  using Item = Word;
  using State = std::uint64_t;
  static constexpr bool may_doubt = false;

  ReduceJob job;
  std::uint64_t sign_bit = sign_bit_of(job.in.type);

  LOCKSTEP_DEVICE static State start() { return 0; }
  LOCKSTEP_DEVICE void add(State& state, Word item) const { state += to_working(item, sign_bit); }
  LOCKSTEP_DEVICE static void merge(State& state, State other) { state += other; }

  LOCKSTEP_DEVICE bool finish(State state, std::int64_t index, bool /*empty*/) const {
    set_bits(job.out, index, state + (job.adds_to_out ? bits_at(job.out, index) : 0));
    return true;
  }
};

/// Keeps both ends in an order in which NaNs lie beyond the infinities.
template <class Word>
struct Extreme {
  using Item = Word;
  using Key = std::conditional_t<sizeof(Word) == 8, std::uint64_t, std::uint32_t>;
  struct State {
    Key least;
    Key greatest;
  };
  static constexpr bool may_doubt = false;
  static constexpr Key top_bit = Key{1} << (8 * sizeof(Word) - 1);

  ReduceJob job;
  Key flipped_if_clear = is_signed(job.in.type) ? top_bit : 0;
  Key flipped_if_set = is_float(job.in.type) ? top_bit | (top_bit - 1) : flipped_if_clear;
  /// The keys of the largest and the smallest value that is no NaN.
  Key last = is_float(job.in.type)          ? key_of(rounded_bits(HUGE_VAL, job.in.type))
             : job.in.type == Type::boolean ? 1
                                            : top_bit | (top_bit - 1);
  Key first = is_float(job.in.type) ? key_of(rounded_bits(-HUGE_VAL, job.in.type)) : 0;

  LOCKSTEP_DEVICE Key key_of(Key bits) const {
    return bits ^ ((bits & top_bit) != 0 ? flipped_if_set : flipped_if_clear);
  }

  LOCKSTEP_DEVICE State start() const { return {last, first}; }
  LOCKSTEP_DEVICE void add(State& state, Word item) const {
    merge(state, {key_of(item), key_of(item)});
  }
  LOCKSTEP_DEVICE static void merge(State& state, const State& other) {
    state = {Min{}(state.least, other.least), Max{}(state.greatest, other.greatest)};
  }

  LOCKSTEP_DEVICE bool finish(State state, std::int64_t index, bool /*empty*/) const {
    const Key key = job.reduction == Reduction::min ? state.least : state.greatest;
    Key bits = key ^ ((key & top_bit) != 0 ? flipped_if_clear : flipped_if_set);
    if (is_float(job.in.type) && (state.least < first || state.greatest > last)) {
      bits = sizeof(Word) == 8 ? static_cast<Key>(detail::Format<double>::nan) : top_bit - 1;
    }
    store(typed<Word>(job.out) + index, static_cast<Word>(bits));
    return true;
  }
};

/// Calls `work` with the job's reducer.
template <class Work>
void with_reducer(const ReduceJob& job, const Work& work) {
  if (job.reduction != Reduction::sum) {
    with_word(job.in.type, [&]<class Word>(Word) { work(Extreme<Word>{job}); });
  } else if (is_float(job.in.type)) {
    with_float(job.in.type, [&]<class T>(T) { work(FloatSum<T>{job}); });
  } else {
    with_word(job.in.type, [&]<class Word>(Word) { work(IntegerSum<Word>{job}); });
  }
}

}  // namespace lockstep::array::backend
