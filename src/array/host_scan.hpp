// The scan tree on the CPU, one group at a time, so that a group stays in cache between its passes.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "array/scan_tree.hpp"
#include "array/simd.hpp"

namespace lockstep::array::backend {

template <Real T>
class GroupScan {
 public:
  using Tree = ScanTree<T>;

  /// Does all that needs nothing from earlier groups, and returns a whole group's total.
  T scan_locally(std::span<const T> in, std::span<T> out) {
    out_ = out;
    tile_totals_.fill(0);
    for (int tile = 0; tile < tiles(); ++tile) {
      std::array<T, Tree::runs_per_tile> run_totals;
      scan_runs(part(in, tile), part(out, tile), run_totals.data());
      tile_totals_[tile] =
          scan_run_totals(run_totals.data(), runs(tile), earlier_runs_[tile].data());
    }
    scan_lanes(tile_totals_.data(), tiles());
    return tile_totals_.back();
  }

  /// Turns the output into inclusive results.
  void finish(T earlier_groups) {
    T tile_start = earlier_groups;
    for (int tile = 0; tile < tiles(); ++tile) {
      const std::span<T> values = part(out_, tile);
      for (T& earlier : std::span(earlier_runs_[tile]).first(runs(tile)))
        earlier = tile_start + earlier;
      simd::add_run_starts(values, earlier_runs_[tile].data());
      tile_start = earlier_groups + tile_totals_[tile];
      if (values.size() == Tree::tile) values.back() = detail::canonical(tile_start);
    }
  }

 private:
  int tiles() const { return static_cast<int>((out_.size() + Tree::tile - 1) / Tree::tile); }

  int runs(int tile) const {
    return static_cast<int>((part(out_, tile).size() + Tree::run - 1) / Tree::run);
  }

  template <class Value>
  static std::span<Value> part(std::span<Value> group, int tile) {
    const std::span<Value> rest = group.subspan(std::size_t{Tree::tile} * tile);
    return rest.first(std::min<std::size_t>(rest.size(), Tree::tile));
  }

  static void scan_runs(std::span<const T> in, std::span<T> out, T* totals) {
    const auto scan_run = [&](std::size_t first, std::size_t length) {
      T so_far = -0.0;
      for (std::size_t at = first; at < first + length; ++at) out[at] = so_far += in[at];
      *totals++ = so_far;
    };
    const std::size_t whole = in.size() / Tree::run * Tree::run;
    for (std::size_t first = 0; first < whole; first += Tree::run) scan_run(first, Tree::run);
    if (whole < in.size()) scan_run(whole, in.size() - whole);
  }

  /// lane::inclusive_scan's tree.
  static void scan_lanes(T* values, int count) {
    T before[lane::width];
    for (int distance = 1; distance < count; distance *= 2) {
      std::copy_n(values, count, before);
      for (int i = distance; i < count; ++i) values[i] = before[i - distance] + before[i];
    }
  }

  /// block::scan's tree: writes the exclusive results, and returns a whole tile's total.
  static T scan_run_totals(T* totals, int count, T* exclusive) {
    constexpr int subgroups = Tree::runs_per_tile / lane::width;
    T subgroup_totals[subgroups] = {};
    for (int first = 0; first < count; first += lane::width) {
      const int lanes = std::min(lane::width, count - first);
      scan_lanes(totals + first, lanes);
      subgroup_totals[first / lane::width] = totals[first + lanes - 1];
    }
    scan_lanes(subgroup_totals, (count - 1) / lane::width);
    for (int first = 0; first < count; first += lane::width) {
      const T before = first == 0 ? T{-0.0} : subgroup_totals[first / lane::width - 1];
      exclusive[first] = before;
      for (int i = first + 1; i < std::min(first + lane::width, count); ++i)
        exclusive[i] = before + totals[i - 1];
    }
    return subgroup_totals[subgroups - 2] + totals[count - 1];
  }

  std::span<T> out_;
  std::array<T, Tree::tiles_per_group> tile_totals_;
  std::array<std::array<T, Tree::runs_per_tile>, Tree::tiles_per_group> earlier_runs_;
};

}  // namespace lockstep::array::backend
