// Every block collective on one input, from a kernel and from the references.
#pragma once

#include <vector>

#include <lockstep/coop.hpp>

namespace lockstep::test {

template <class T>
struct BlockResults {
  T inclusive, reduce, exclusive, broadcast, ordered_reduce;
};

template <class Op>
struct BackToBack {
  template <class T>
  LOCKSTEP_DEVICE BlockResults<T> operator()(T value) const {
    return {block::inclusive_scan(value, Op{}), block::reduce(value, Op{}),
            block::exclusive_scan(value, Op{}), block::broadcast(value, block::size() * 2 / 3),
            block::ordered_reduce(value, Op{})};
  }
};

template <class T, class Op>
std::vector<BlockResults<T>> reference_results(const std::vector<T>& values, Op op) {
  const int threads = static_cast<int>(values.size());
  const std::vector<T> inclusive = reference::inclusive_scan(values, op);
  const std::vector<T> exclusive = reference::exclusive_scan(values, op);
  const T reduced = reference::reduce(values, op);
  const T ordered = reference::ordered_reduce(values, op);
  const T broadcast = reference::broadcast(values, threads * 2 / 3);
  std::vector<BlockResults<T>> results(threads);
  for (int i = 0; i < threads; ++i) {
    results[i] = {inclusive[i], reduced, exclusive[i], broadcast, ordered};
  }
  return results;
}

}  // namespace lockstep::test
