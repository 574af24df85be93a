// Copies of points spread over ranks, and the naive loop that defines their gather-scatter.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include <lockstep/gather_scatter.hpp>

namespace lockstep::test {

inline std::uint64_t scramble(std::uint64_t a, std::uint64_t b = 0) {
  std::uint64_t bits = (a + 1) * 0x9e3779b97f4a7c15 + b * 0xd1342543de82ef95;
  bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9;
  return bits ^ bits >> 29;
}

/// All copies of all points. The key of a copy is its index here.
struct Points {
  std::vector<std::int64_t> ids;
  std::vector<int> owners;

  /// Descending, so that the order in memory is not the order of combining.
  std::vector<std::int64_t> keys_of(int rank) const {
    std::vector<std::int64_t> keys;
    for (std::int64_t key = std::ssize(ids) - 1; key >= 0; --key) {
      if (owners[key] == rank) keys.push_back(key);
    }
    return keys;
  }

  template <class T>
  std::vector<T> share_of(int rank, const std::vector<T>& all) const {
    std::vector<T> share;
    for (const std::int64_t key : keys_of(rank)) share.push_back(all[key]);
    return share;
  }

  GatherScatter on(const Communicator& ranks, const Execution& execution) const {
    return {ranks, share_of(ranks.rank(), ids), keys_of(ranks.rank()), execution};
  }

  template <class T>
  std::vector<T> combined(std::vector<T> values, Combine combine) const {
    std::map<std::int64_t, T> results;
    for (std::size_t key = 0; key < ids.size(); ++key) {
      const auto [found, is_first] = results.emplace(ids[key], values[key]);
      if (is_first) continue;
      T& result = found->second;
      if (combine == Combine::sum) result += values[key];
      if (combine == Combine::product) result *= values[key];
      if (combine == Combine::min) result = std::min(result, values[key]);
      if (combine == Combine::max) result = std::max(result, values[key]);
    }
    for (std::size_t key = 0; key < ids.size(); ++key) values[key] = results[ids[key]];
    return values;
  }

  /// Of both signs and many sizes, so that another order gives other bits.
  template <class T>
  std::vector<T> values(std::uint64_t seed) const {
    std::vector<T> values(ids.size());
    for (std::size_t key = 0; key < ids.size(); ++key) {
      const auto bits = static_cast<std::int64_t>(scramble(seed, key));
      values[key] = std::ldexp(static_cast<T>(bits), -62 - static_cast<int>(bits & 3));
    }
    return values;
  }
};

struct Box {
  int nx;
  int ny;
  int nz;
  int order;
  bool periodic_in_x = false;
};

/// `owner` gives the rank of the element (x, y, z), or -1 for a hole.
inline Points points_of(const Box& box, const std::function<int(int x, int y, int z)>& owner) {
  const int side = box.order + 1;
  Points points;
  for (int element = 0; element < box.nx * box.ny * box.nz; ++element) {
    const int x = element % box.nx;
    const int y = element / box.nx % box.ny;
    const int z = element / box.nx / box.ny;
    if (owner(x, y, z) < 0) continue;
    for (int point = 0; point < side * side * side; ++point) {
      std::int64_t i = x * box.order + point % side;
      if (box.periodic_in_x) i %= box.nx * box.order;
      const std::int64_t j = y * box.order + point / side % side;
      const std::int64_t k = z * box.order + point / side / side;
      // Negative ids, zero and ids that differ only above bit 32 all occur.
      points.ids.push_back(i + (j << 32) - (k << 48));
      points.owners.push_back(owner(x, y, z));
    }
  }
  return points;
}

inline Points random_partition(const Box& box, int ranks, int seed) {
  return points_of(box, [=](int x, int y, int z) {
    return static_cast<int>(scramble(seed, x + 100 * y + 10000 * z) % ranks);
  });
}

}  // namespace lockstep::test
