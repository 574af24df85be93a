// Deals a grid's cores to groups: consecutive ones for independent work, rectangles for shared.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <lockstep/group/grid.hpp>

namespace lockstep::group {

struct Range {
  std::int64_t first = 0;
  std::int64_t count = 0;

  bool operator==(const Range&) const = default;
};

/// Cuts `whole` into consecutive ranges. The first ones get the remainder, one each.
LOCKSTEP_VISIBLE std::vector<Range> split(Range whole, int parts);

/// What one group owns. No two groups of a partition have a core or a bank in common.
struct Share {
  Range cores;  ///< Live indices.
  Range banks;

  /// A work queue for each core: the consecutive items that it takes.
  std::vector<Range> queues(Range items) const {
    return split(items, static_cast<int>(cores.count));
  }
};

/// For independent work. Refuses with BadGroupCount.
LOCKSTEP_VISIBLE std::vector<Share> partition(const Grid& grid, int groups);

/// For shared work: the cores of the rectangle whose corner has the live index `first`, in the
/// order of their indices. Returns the part of `out` that it filled. Refuses, leaving `out` as it
/// was, with ZeroDimension, OutputTooSmall, LeavesGrid or WrapsRow.
LOCKSTEP_VISIBLE std::span<Coordinate> rectangle(const Grid& grid, int first, int rows, int columns,
                                                 std::span<Coordinate> out);

LOCKSTEP_VISIBLE std::vector<Coordinate> rectangle(const Grid& grid, int first, int rows,
                                                   int columns);

}  // namespace lockstep::group
