// What the array functions must return, worked out in the plainest way.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <lockstep/coop/reference.hpp>

#include "array/scan_tree.hpp"
#include "coop/mpfr_sum.hpp"
#include "coop/values.hpp"

namespace lockstep::test {

template <class T>
struct Reductions {
  T sum, dot, min, max;
};

template <class T>
Reductions<T> expected_reductions(const std::vector<T>& a, const std::vector<T>& b) {
  std::vector<T> products(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) products[i] = a[i] * b[i];
  return {mpfr_sum<T>(a), mpfr_sum<T>(products),
          std::accumulate(a.begin(), a.end(), MinOrNan::identity<T>(), MinOrNan{}),
          std::accumulate(a.begin(), a.end(), MaxOrNan::identity<T>(), MaxOrNan{})};
}

/// Pairs that cancel, with exponents over the given spread, and one small value that is left.
inline std::vector<double> cancelling_values(std::size_t odd_count, int spread) {
  std::mt19937_64 random(spread);
  std::vector<double> values{std::ldexp(0.1, -spread / 2)};
  while (values.size() < odd_count) {
    const int exponent = static_cast<int>(random() % (spread + 1)) - spread / 2;
    values.push_back(std::ldexp(random_real<double>(random, Mix::ordinary), exponent));
    values.push_back(-values.back());
  }
  std::shuffle(values.begin(), values.end(), random);
  return values;
}

template <class T>
std::vector<T> expected_scan(std::vector<T> values) {
  using Tree = array::backend::ScanTree<T>;
  const array::backend::IeeeSum sum;
  const std::size_t size = values.size();
  values.resize((size / Tree::tile + 1) * Tree::tile);

  T earlier_groups = -0.0;
  T tile_start = -0.0;
  std::vector<T> tile_totals;
  for (auto tile = values.begin(); tile != values.end(); tile += Tree::tile) {
    std::vector<T> run_totals;
    for (auto run = tile; run != tile + Tree::tile; run += Tree::run) {
      run_totals.push_back(*std::prev(std::partial_sum(run, run + Tree::run, run)));
    }
    const std::vector<T> earlier_runs = reference::exclusive_scan(run_totals, sum);
    for (int i = 0; i < Tree::tile; ++i) tile[i] += tile_start + earlier_runs[i / Tree::run];

    tile_totals.push_back(reference::inclusive_scan(run_totals, sum).back());
    tile_start = earlier_groups + reference::inclusive_scan(tile_totals, sum).back();
    tile[Tree::tile - 1] = tile_start;
    if (tile_totals.size() == Tree::tiles_per_group) {
      earlier_groups = tile_start;
      tile_totals.clear();
    }
  }
  values.resize(size);
  for (T& value : values) value = detail::canonical(value);
  return values;
}

/// The exclusive scan that goes with an inclusive one.
template <class T>
std::vector<T> shifted(std::vector<T> inclusive) {
  inclusive.insert(inclusive.begin(), T{0});
  inclusive.pop_back();
  return inclusive;
}

}  // namespace lockstep::test
