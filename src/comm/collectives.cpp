// Built from messages rather than on MPI's collectives, so that every wait is for one known rank.
#include "comm/collectives.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include <lockstep/coop/operations.hpp>

#include "comm/network.hpp"

namespace lockstep::internal {
namespace {

constexpr std::size_t words_at_once = 4096;

Communicator::Network& begin(const Communicator& communicator) {
  communicator.network()->begin_collective();
  return *communicator.network();
}

/// Recursive doubling. Ranks beyond the largest power of two go through a partner below it. `op` is
/// also told the place of the words.
template <class Op>
void reduce_piece(const Communicator& communicator, std::size_t first,
                  std::span<std::int64_t> values, Op op) {
  Communicator::Network& network = *communicator.network();
  const int rank = communicator.rank();
  const auto doubling = static_cast<int>(std::bit_floor<unsigned>(communicator.size()));
  const auto own = std::as_writable_bytes(values);
  const auto combine_with = [&](int partner, untyped::ConstBytes sent) {
    std::array<std::int64_t, words_at_once> theirs;
    network.send_and_receive(partner, sent, partner,
                             std::as_writable_bytes(std::span(theirs).first(values.size())));
    for (std::size_t word = 0; word < values.size(); ++word) {
      values[word] = op(first + word, values[word], theirs[word]);
    }
  };

  if (rank >= doubling) {
    return network.send_and_receive(rank - doubling, own, rank - doubling, own);
  }
  const bool has_guest = rank + doubling < communicator.size();
  if (has_guest) combine_with(rank + doubling, {});
  for (int distance = 1; distance < doubling; distance *= 2) combine_with(rank ^ distance, own);
  if (has_guest) network.send(rank + doubling, own);
}

template <class Op>
void reduce_words(const Communicator& communicator, std::span<std::int64_t> values, Op op) {
  begin(communicator);
  for (std::size_t first = 0; first < values.size(); first += words_at_once) {
    reduce_piece(communicator, first,
                 values.subspan(first, std::min(words_at_once, values.size() - first)), op);
  }
}

}  // namespace

void barrier(const Communicator& communicator) {
  std::int64_t nothing = 0;
  all_reduce(communicator, {&nothing, 1}, Reduction::sum);
}

void all_reduce(const Communicator& communicator, std::span<std::int64_t> values,
                Reduction reduction) {
  if (communicator.size() == 1) return;
  reduce_words(communicator, values, [reduction](std::size_t, std::int64_t a, std::int64_t b) {
    return reduction == Reduction::sum   ? Sum{}(a, b)
           : reduction == Reduction::min ? Min{}(a, b)
                                         : Max{}(a, b);
  });
}

void all_reduce(const Communicator& communicator, std::span<ExactSum> sums, int maxima) {
  if (communicator.size() == 1) return;
  const std::span<ExactSum> added = sums.first(sums.size() - maxima);
  for (ExactSum& sum : added) sum.normalize();
  reduce_words(communicator,
               {reinterpret_cast<std::int64_t*>(sums.data()), sums.size() * ExactSum::words},
               [&](std::size_t word, std::int64_t a, std::int64_t b) {
                 if (word < added.size() * ExactSum::words) return Sum{}(a, b);
                 return static_cast<std::int64_t>(std::max<std::uint64_t>(a, b));
               });
  for (ExactSum& sum : added) sum.normalize();
}

bool holds_anywhere(const Communicator& communicator, bool condition) {
  std::int64_t holds = condition ? 1 : 0;
  all_reduce(communicator, {&holds, 1}, Reduction::max);
  return holds != 0;
}

/// Each rank adds up one interval of the keys.
std::vector<std::int64_t> sums_before(const Communicator& communicator,
                                      std::span<const std::int64_t> keys,
                                      std::span<const std::int64_t> values) {
  std::array<std::int64_t, 2> ends{INT64_MIN, INT64_MIN};
  for (const std::int64_t key : keys) ends = {std::max(ends[0], ~key), std::max(ends[1], key)};
  all_reduce(communicator, ends, Reduction::max);
  const auto lowest = static_cast<std::uint64_t>(~ends[0]);
  const std::uint64_t width = (ends[1] - lowest) / 2 / communicator.size() + 1;
  const auto home_of = [&](std::int64_t key) { return (key - lowest) / 2 / width; };

  using Entry = std::pair<std::int64_t, std::int64_t>;
  std::vector<std::vector<std::array<std::int64_t, 2>>> sent(communicator.size());
  for (std::size_t index = 0; index < keys.size(); ++index) {
    sent[home_of(keys[index])].push_back({keys[index], values[index]});
  }
  std::vector<Entry> entries;
  for (const auto& [key, value] : joined(all_to_all(communicator, sent)))
    entries.emplace_back(key, value);
  std::ranges::sort(entries);
  std::int64_t sum = 0;
  for (Entry& entry : entries) sum += std::exchange(entry.second, sum);
  const std::int64_t first = untyped::offsets_of(communicator, sum)[communicator.rank()];
  return ask(communicator, std::vector(keys.begin(), keys.end()), home_of, [&](std::int64_t key) {
    return first + std::ranges::lower_bound(entries, key, {}, &Entry::first)->second;
  });
}

namespace untyped {

std::vector<std::int64_t> offsets_of(const Communicator& communicator, std::int64_t own_count) {
  std::vector<std::int64_t> offsets(communicator.size() + 1);
  offsets[communicator.rank() + 1] = own_count;
  all_reduce(communicator, offsets, Reduction::sum);
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return offsets;
}

// Bruck's algorithm: a rank holds the parts of ever more ranks after it, around the ring.
void all_gather(const Communicator& communicator, std::span<const std::int64_t> offsets,
                std::size_t item_bytes, Bytes all) {
  const int size = communicator.size();
  if (std::ssize(offsets) != size + 1 || offsets.back() * item_bytes > all.size()) {
    throw Error(fmt::format("the offsets of an all-gather do not fit {} ranks and {} bytes", size,
                            all.size()));
  }
  if (size == 1) return;
  Communicator::Network& network = begin(communicator);
  const auto parts = [&](int first, int end) {
    return all.subspan(offsets[first] * item_bytes, (offsets[end] - offsets[first]) * item_bytes);
  };
  const int rank = communicator.rank();
  for (int held = 1; held < size; held *= 2) {
    const int count = std::min(held, size - held);
    const int to = (rank + size - held) % size;
    const int from = (rank + held) % size;
    network.send_and_receive(to, parts(rank, std::min(rank + count, size)), from,
                             parts(from, std::min(from + count, size)));
    network.send_and_receive(to, parts(0, std::max(rank + count - size, 0)), from,
                             parts(0, std::max(from + count - size, 0)));
  }
}

void gather(const Communicator& communicator, std::span<const std::int64_t> offsets,
            std::size_t item_bytes, ConstBytes own, Bytes all) {
  if (communicator.rank() == 0) std::ranges::copy(own, all.begin());
  if (communicator.size() == 1) return;
  Communicator::Network& network = begin(communicator);
  if (communicator.rank() != 0) return network.send(0, own);
  for (int from = 1; from < communicator.size(); ++from) {
    const std::size_t count = offsets[from + 1] - offsets[from];
    network.receive(from, all.subspan(offsets[from] * item_bytes, count * item_bytes));
  }
}

void broadcast(const Communicator& communicator, Bytes bytes) {
  if (communicator.size() == 1) return;
  Communicator::Network& network = begin(communicator);
  const int rank = communicator.rank();
  for (int served = 1; served < communicator.size(); served *= 2) {
    if (rank < served && rank + served < communicator.size()) {
      network.send(rank + served, bytes);
    }
    if (rank >= served && rank < 2 * served) network.receive(rank - served, bytes);
  }
}

std::vector<std::int64_t> transpose(const Communicator& communicator,
                                    const std::vector<std::int64_t>& for_each_rank) {
  if (std::ssize(for_each_rank) != communicator.size()) {
    throw Error(fmt::format("an all-to-all needs a list for each of {} ranks, not {}",
                            communicator.size(), for_each_rank.size()));
  }
  // Bruck's algorithm. Entry d has d ranks to go, and covers them bit by bit.
  const int rank = communicator.rank();
  const int size = communicator.size();
  if (size == 1) return for_each_rank;
  Communicator::Network& network = begin(communicator);
  std::vector<std::int64_t> entries(size);
  std::ranges::rotate_copy(for_each_rank, for_each_rank.begin() + rank, entries.begin());
  for (int bit = 1; bit < size; bit *= 2) {
    std::vector<std::int64_t> moving;
    for (int d = bit; d < size; d = (d + 1) | bit) moving.push_back(entries[d]);
    network.send_and_receive((rank + bit) % size, bytes_of(moving), (rank + size - bit) % size,
                             bytes_of(moving));
    for (int d = bit, next = 0; d < size; d = (d + 1) | bit) entries[d] = moving[next++];
  }
  std::vector<std::int64_t> from_each_rank(size);
  for (int d = 0; d < size; ++d) from_each_rank[(rank + size - d) % size] = entries[d];
  return from_each_rank;
}

void all_to_all(const Communicator& communicator, const std::vector<ConstBytes>& out,
                const std::vector<Bytes>& in) {
  std::ranges::copy(out[communicator.rank()], in[communicator.rank()].begin());
  if (communicator.size() > 1) begin(communicator).trade(out, in);
}

}  // namespace untyped
}  // namespace lockstep::internal
