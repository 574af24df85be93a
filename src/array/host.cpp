// The array functions on the CPU: checks, and the split over threads.
#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <thread>

#include "array/arguments.hpp"
#include "array/host_scan.hpp"
#include "array/simd.hpp"
#include "array/types.hpp"
#include "runtime/threads.hpp"

namespace lockstep::array::backend {
namespace {

/// Long enough to pay for waking a thread.
constexpr std::size_t reduction_piece = 1 << 16;

template <class T>
std::span<T> piece_of(std::span<T> values, std::int64_t piece, std::size_t piece_size) {
  const std::span<T> rest = values.subspan(std::min(values.size(), piece * piece_size));
  return rest.first(std::min(rest.size(), piece_size));
}

/// The unweighted products pass through the first-level cache.
template <Real T>
void accumulate_piece(std::span<const T> a, std::span<const T> b, std::span<const T> weights,
                      ExactSum& sum) {
  if (weights.empty()) return simd::accumulate(a, b, sum);
  constexpr std::size_t tile = 2048;
  std::array<T, tile> products;
  for (std::int64_t index = 0; index < pieces_of(a.size(), tile); ++index) {
    const std::span<const T> own = piece_of(weights, index, tile);
    std::ranges::transform(piece_of(a, index, tile), piece_of(b, index, tile), products.begin(),
                           std::multiplies{});
    simd::accumulate(std::span<const T>(products.data(), own.size()), own, sum);
  }
}

template <Real T, class Op>
T extreme(const OnHost& host, std::span<const T> values, Op op) {
  const std::int64_t pieces = pieces_of(values.size(), reduction_piece);
  const int threads = threads_for(host, pieces);
  T result = Op::template identity<T>();
  std::mutex merging;
  internal::run_on_threads(threads, [&](int thread) {
    for (auto piece = pieces * thread / threads; piece < pieces * (thread + 1) / threads; ++piece) {
      const simd::Range<T> range = simd::range(piece_of(values, piece, reduction_piece));
      const std::scoped_lock lock(merging);
      result = op(result, op(range.first, range.last));
    }
  });
  return result;
}

}  // namespace

template <Real T>
T Host<T>::reduce(const OnHost& host, const Operands<T>& operands) {
  if (operands.reduction == Reduction::min) return extreme(host, operands.a, MinOrNan{});
  if (operands.reduction == Reduction::max) return extreme(host, operands.a, MaxOrNan{});
  ExactSum sum{};
  accumulate(host, operands, &sum);
  return sum.round<T>();
}

template <Real T>
void Host<T>::accumulate(const OnHost& host, const Operands<T>& operands, ExactSum* sum) {
  check_operands(operands);
  check_not_null(sum, "the sum");
  const std::int64_t pieces = pieces_of(operands.a.size(), reduction_piece);
  const int threads = threads_for(host, pieces);
  std::mutex merging;
  internal::run_on_threads(threads, [&](int thread) {
    ExactSum partial{};
    for (auto piece = pieces * thread / threads; piece < pieces * (thread + 1) / threads; ++piece) {
      const auto of = [&](std::span<const T> all) { return piece_of(all, piece, reduction_piece); };
      accumulate_piece(of(operands.a), of(operands.b), of(operands.weights), partial);
    }
    const std::scoped_lock lock(merging);
    sum->merge(partial);
  });
}

template <Real T>
void Host<T>::scan(const OnHost& host, Scan kind, std::span<const T> in, std::span<T> out) {
  check_scan<T>(in, out);
  constexpr std::size_t group_size = ScanTree<T>::group;
  const std::int64_t groups = pieces_of(in.size(), group_size);
  const int threads = threads_for(host, groups);
  T all_so_far = -0.0;
  std::atomic<std::int64_t> groups_begun = 0;
  std::atomic<std::int64_t> groups_added = 0;
  const auto scan_group = [&](std::int64_t group) {
    const std::span<T> results = piece_of(out, group, group_size);
    GroupScan<T> group_scan;
    const T total = group_scan.scan_locally(piece_of(in, group, group_size), results);

    while (groups_added != group) std::this_thread::yield();
    const T earlier_groups = all_so_far;
    all_so_far += total;
    ++groups_added;

    group_scan.finish(earlier_groups);
    if (kind == Scan::exclusive) {
      std::shift_right(results.begin(), results.end(), 1);
      results[0] = group == 0 ? T{0} : detail::canonical(earlier_groups);
    }
  };
  internal::run_on_threads(threads, [&](int /*thread*/) {
    for (auto group = groups_begun++; group < groups; group = groups_begun++) scan_group(group);
  });
}

template struct Host<float>;
template struct Host<double>;

}  // namespace lockstep::array::backend
