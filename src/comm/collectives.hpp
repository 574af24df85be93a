// Calls that all ranks make together. Each is watched, and is trivial for a process alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include <lockstep/communicator.hpp>
#include <lockstep/coop/exact_sum.hpp>

namespace lockstep::internal {

enum class Reduction { sum, min, max };

void barrier(const Communicator& communicator);

/// In place, without allocating. Sums wrap.
void all_reduce(const Communicator& communicator, std::span<std::int64_t> values,
                Reduction reduction);
/// Merges each sum with its fellows on the other ranks, by one integer all-reduce. The last
/// `maxima` are no sums: each of their words, taken as unsigned, becomes the greatest.
void all_reduce(const Communicator& communicator, std::span<ExactSum> sums, int maxima = 0);

bool holds_anywhere(const Communicator& communicator, bool condition);

/// For each key, the sum of the values of all lower keys, on any rank.
std::vector<std::int64_t> sums_before(const Communicator& communicator,
                                      std::span<const std::int64_t> keys,
                                      std::span<const std::int64_t> values);

/// The same calls on bytes, for the templates below.
namespace untyped {

using Bytes = std::span<std::byte>;
using ConstBytes = std::span<const std::byte>;

template <class T>
  requires std::is_trivially_copyable_v<T>
Bytes bytes_of(std::vector<T>& values) {
  return std::as_writable_bytes(std::span(values));
}

/// Where each rank's items start if all are laid end to end, and their total.
std::vector<std::int64_t> offsets_of(const Communicator& communicator, std::int64_t own_count);
void all_gather(const Communicator& communicator, std::span<const std::int64_t> offsets,
                std::size_t item_bytes, Bytes all);
void gather(const Communicator& communicator, std::span<const std::int64_t> offsets,
            std::size_t item_bytes, ConstBytes own, Bytes all);
void broadcast(const Communicator& communicator, Bytes bytes);
/// From what this rank has for each rank to what each has for it.
std::vector<std::int64_t> transpose(const Communicator& communicator,
                                    const std::vector<std::int64_t>& for_each_rank);
void all_to_all(const Communicator& communicator, const std::vector<ConstBytes>& out,
                const std::vector<Bytes>& in);

}  // namespace untyped

/// All ranks' values, in rank order.
template <class T>
std::vector<T> all_gather(const Communicator& communicator, const std::vector<T>& own) {
  const auto offsets = untyped::offsets_of(communicator, std::ssize(own));
  std::vector<T> all(offsets.back());
  std::copy(own.begin(), own.end(), all.begin() + offsets[communicator.rank()]);
  untyped::all_gather(communicator, offsets, sizeof(T), untyped::bytes_of(all));
  return all;
}

/// The same on rank 0, and nothing elsewhere.
template <class T>
std::vector<T> gather(const Communicator& communicator, const std::vector<T>& own) {
  const auto offsets = untyped::offsets_of(communicator, std::ssize(own));
  std::vector<T> all(communicator.rank() == 0 ? offsets.back() : 0);
  untyped::gather(communicator, offsets, sizeof(T), std::as_bytes(std::span(own)),
                  untyped::bytes_of(all));
  return all;
}

/// Gives every rank the vector or string of rank 0, however long.
template <class Values>
  requires std::is_trivially_copyable_v<typename Values::value_type>
void broadcast(const Communicator& communicator, Values& values) {
  std::size_t count = values.size();
  untyped::broadcast(communicator, std::as_writable_bytes(std::span(&count, 1)));
  values.resize(count);
  untyped::broadcast(communicator, std::as_writable_bytes(std::span(values)));
}

/// For ranks that know how much comes from each, and have made room for it. Only those that have
/// something for each other talk.
template <class T>
void all_to_all(const Communicator& communicator, const std::vector<std::vector<T>>& for_each_rank,
                std::vector<std::vector<T>>& from_each_rank) {
  std::vector<untyped::ConstBytes> out(communicator.size());
  std::vector<untyped::Bytes> in(communicator.size());
  for (int rank = 0; rank < communicator.size(); ++rank) {
    out[rank] = std::as_bytes(std::span(for_each_rank[rank]));
    in[rank] = untyped::bytes_of(from_each_rank[rank]);
  }
  untyped::all_to_all(communicator, out, in);
}

/// Returns what each rank had for this one.
template <class T>
std::vector<std::vector<T>> all_to_all(const Communicator& communicator,
                                       const std::vector<std::vector<T>>& for_each_rank) {
  std::vector<std::int64_t> counts;
  counts.reserve(for_each_rank.size());
  for (const std::vector<T>& values : for_each_rank) counts.push_back(std::ssize(values));
  std::vector<std::vector<T>> from_each_rank;
  for (const std::int64_t count : untyped::transpose(communicator, counts))
    from_each_rank.emplace_back(count);
  all_to_all(communicator, for_each_rank, from_each_rank);
  return from_each_rank;
}

/// The ranks' values, end to end.
template <class T>
std::vector<T> joined(const std::vector<std::vector<T>>& from_each_rank) {
  std::vector<T> all;
  for (const std::vector<T>& values : from_each_rank)
    all.insert(all.end(), values.begin(), values.end());
  return all;
}

/// For each question, what `answer` gives on the rank that `home_of` names.
template <class T, class HomeOf, class Answer>
auto ask(const Communicator& communicator, const std::vector<T>& questions, const HomeOf& home_of,
         const Answer& answer) {
  using Reply = std::invoke_result_t<Answer, const T&>;
  std::vector<std::vector<T>> asked(communicator.size());
  for (const T& question : questions) asked[home_of(question)].push_back(question);
  asked = all_to_all(communicator, asked);
  std::vector<std::vector<Reply>> replies(communicator.size());
  for (int rank = 0; rank < communicator.size(); ++rank) {
    for (const T& question : asked[rank]) replies[rank].push_back(answer(question));
  }
  replies = all_to_all(communicator, replies);
  std::vector<std::size_t> taken(communicator.size());
  std::vector<Reply> in_order;
  in_order.reserve(questions.size());
  for (const T& question : questions) {
    const auto home = home_of(question);
    in_order.push_back(replies[home][taken[home]++]);
  }
  return in_order;
}

}  // namespace lockstep::internal
