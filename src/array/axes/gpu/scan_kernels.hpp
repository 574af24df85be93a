// Scans of rows in one pass. A long row has a block for each tile, which learns what precedes it
// from running blocks. Short rows share a block.
//
// Traffic: one read and one write of each value.
#pragma once

#include <cstdint>

#include <lockstep/coop/launch.hpp>

#include "array/axes/engine.hpp"
#include "array/axes/gpu/team.hpp"
#include "array/posted.hpp"
#include "array/scan_tree.hpp"

namespace lockstep::array::backend {

/// A sub-group's part of a tile in shared memory. Its lanes move consecutive values there and back,
/// and in between each scans a run.
template <class W>
class Stretch {
 public:
  using Tree = ScanTree<W>;
  static constexpr int size = lane::width * Tree::run;
  /// For each sub-group. The gap after each run keeps the lanes in different banks.
  using Memory = W[Tree::runs_per_tile / lane::width][size + lane::width];

  LOCKSTEP_DEVICE explicit Stretch(Memory& memory) : values_(memory[lane::subgroup_id()]) {}

  // Position p has the value at first + offset_of(p), or none if that offset is negative.

  template <class OffsetOf>
  LOCKSTEP_DEVICE void load(Input in, std::int64_t first, OffsetOf offset_of) const {
    with_storage_of<W>(in.type, [&]<class T>(T) {
      T loaded[Tree::run];
      LOCKSTEP_UNROLL
      for (int row = 0; row < Tree::run; ++row) {
        const int offset = offset_of(row * lane::width + lane::id());
        loaded[row] = offset >= 0 ? backend::load(typed<T>(in) + first + offset) : T{};
      }
      LOCKSTEP_UNROLL
      for (int row = 0; row < Tree::run; ++row) {
        values_[place(row)] = to_working(loaded[row], sign_bit_of(in.type));
      }
    });
    lane::barrier<lane::full>();
  }

  template <class OffsetOf>
  LOCKSTEP_DEVICE void store(Output out, std::int64_t first, OffsetOf offset_of) const {
    lane::barrier<lane::full>();
    with_storage_of<W>(out.type, [&]<class T>(T) {
      LOCKSTEP_UNROLL
      for (int row = 0; row < Tree::run; ++row) {
        const int offset = offset_of(row * lane::width + lane::id());
        if (offset >= 0)
          backend::store(typed<T>(out) + first + offset, stored_as<T>(values_[place(row)]));
      }
    });
  }

  LOCKSTEP_DEVICE W* run() const { return values_ + lane::id() * (Tree::run + 1); }

  LOCKSTEP_DEVICE W run_total() const {
    W total = run()[0];
    LOCKSTEP_UNROLL
    for (int item = 1; item < Tree::run; ++item) total = IeeeSum{}(total, run()[item]);
    return total;
  }

  LOCKSTEP_DEVICE void scan_run(W start) const {
    W so_far = IeeeSum::identity<W>();
    LOCKSTEP_UNROLL
    for (int item = 0; item < Tree::run; ++item) {
      so_far = IeeeSum{}(so_far, run()[item]);
      run()[item] = IeeeSum{}(start, so_far);
    }
  }

 private:
  /// Where a lane's value of each row of 32 is kept.
  LOCKSTEP_DEVICE static int place(int row) {
    static_assert(lane::width % Tree::run == 0);
    return lane::id() + lane::id() / Tree::run + row * (lane::width + lane::width / Tree::run);
  }

  W* values_;
};

/// What the blocks of one scan tell each other. Every byte starts as 0xff.
template <class W>
struct ScanBoard {
  int tiles;  ///< Of a row.
  int groups;
  std::uint64_t* last_ticket = nullptr;

  explicit ScanBoard(std::int64_t length)
      : tiles(static_cast<int>(pieces_of(length, ScanTree<W>::tile))),
        groups(static_cast<int>(pieces_of(length, ScanTree<W>::group))) {}

  std::size_t bytes(std::int64_t rows) const {
    return sizeof *last_ticket + rows * (tiles + 2 * groups) * sizeof(Posted<W>);
  }

  LOCKSTEP_DEVICE Posted<W>* tile_totals(std::int64_t row) const {
    return reinterpret_cast<Posted<W>*>(last_ticket + 1) + row * (tiles + 2 * groups);
  }
  LOCKSTEP_DEVICE Posted<W>* group_totals(std::int64_t row) const {
    return tile_totals(row) + tiles;
  }
  /// The sum of everything up to a group's end.
  LOCKSTEP_DEVICE Posted<W>* group_ends(std::int64_t row) const {
    return group_totals(row) + groups;
  }
};

template <class W>
struct ScanKernel {
  using Tree = ScanTree<W>;
  static constexpr int max_threads = Tree::runs_per_tile;
  static constexpr int min_blocks = 6;

  struct Shared {
    typename Stretch<W>::Memory staged;
    W earlier_groups;
    W group_before_tile;
    W group_through_tile;
  };

  ScanJob job;
  ScanBoard<W> board;

  LOCKSTEP_DEVICE void operator()() const {
    Shared& shared = *block::shared_memory<Shared>();
    const int thread = block::thread_id();
    const Stretch<W> stretch(shared.staged);

    // Tiles are handed out in order of arrival, so every earlier one belongs to a running block.
    const std::uint64_t drawn = thread == 0 ? atomic_add(board.last_ticket, 1) + 1 : 0;
    const int ticket = block::broadcast(static_cast<int>(drawn), 0);
    const int row = ticket / board.tiles;
    const int tile = ticket % board.tiles;
    const std::int64_t in_row =
        std::int64_t{tile} * Tree::tile + lane::subgroup_id() * stretch.size;
    const std::int64_t first = row * job.length + in_row;
    const int left = static_cast<int>(Min{}(job.length - in_row, std::int64_t{Tree::tile}));

    stretch.load(job.in, first, [left](int at) { return at < left ? at : -1; });
    const block::ScanResult<W> runs = block::scan(stretch.run_total(), IeeeSum{});

    // Two sub-groups look back at once, one at each level.
    const int group = tile / Tree::tiles_per_group;
    if (lane::subgroup_id() == 0) scan_group(row, tile, runs.total, shared);
    if (lane::subgroup_id() == 1) sum_earlier_groups(row, group, shared);
    block::barrier();
    const W tile_start = IeeeSum{}(shared.earlier_groups, shared.group_before_tile);
    const W tile_end = IeeeSum{}(shared.earlier_groups, shared.group_through_tile);
    if (thread == 0 && ends_group(tile)) board.group_ends(row)[group].post(tile_end);

    stretch.scan_run(IeeeSum{}(tile_start, runs.exclusive));
    if (thread == max_threads - 1) stretch.run()[Tree::run - 1] = tile_end;

    // The tile's last exclusive result belongs to the next tile, which may not have read its input.
    const int shift = job.kind == Scan::exclusive ? 1 : 0;
    const bool last = lane::subgroup_id() == lane::subgroup_count() - 1;
    const int count = Min{}(left - shift, stretch.size - (last ? shift : 0));
    stretch.store(job.out, first + shift, [count](int at) { return at < count ? at : -1; });
    if (shift == 1 && thread == 0)
      typed<W>(job.out)[first] = tile == 0 ? W{0} : stored_as<W>(tile_start);
  }

 private:
  LOCKSTEP_DEVICE static bool ends_group(int tile) {
    return tile % Tree::tiles_per_group == Tree::tiles_per_group - 1;
  }

  LOCKSTEP_DEVICE void scan_group(int row, int tile, W tile_total, Shared& shared) const {
    const int position = tile % Tree::tiles_per_group;
    Posted<W>* const totals = board.tile_totals(row) + (tile - position);
    if (lane::id() == position) totals[position].post(tile_total);

    Posted<W> earlier{};
    detail::poll_until([&] {
      if (lane::id() < position) earlier = totals[lane::id()].look();
      return lane::all<lane::full>(earlier.ready());
    });
    const W total = lane::id() < position ? earlier.value() : tile_total;
    const W through = lane::inclusive_scan<lane::full>(total, IeeeSum{});
    const W before = lane::shuffle_up<lane::full>(through, 1);

    if (lane::id() != position) return;
    if (ends_group(tile)) board.group_totals(row)[tile / Tree::tiles_per_group].post(through);
    shared.group_before_tile = position == 0 ? IeeeSum::identity<W>() : before;
    shared.group_through_tile = through;
  }

  /// Adds totals from left to right onto the nearest finished group's end. That repeats the
  /// additions of the groups between, so the bits do not depend on which one was found.
  LOCKSTEP_DEVICE void sum_earlier_groups(int row, int group, Shared& shared) const {
    const int watched = group - 1 - lane::id();
    Posted<W> end = Posted<W>::of(IeeeSum::identity<W>());
    Posted<W> total = end;
    std::uint64_t unfinished = 0;  // The lanes before the first that sees an end.
    detail::poll_until([&] {
      if (watched >= 0) {
        end = board.group_ends(row)[watched].look();
        total = board.group_totals(row)[watched].look();
      }
      const std::uint64_t ends = lane::ballot<lane::full>(end.ready());
      unfinished = ~ends & (ends - 1);
      return (unfinished & ~lane::ballot<lane::full>(total.ready())) == 0;
    });

    const int nearest = popcount(unfinished);
    W sum = lane::shuffle<lane::full>(end.value(), nearest);
    for (int later = nearest - 1; later >= 0; --later) {
      sum = IeeeSum{}(sum, lane::shuffle<lane::full>(total.value(), later));
    }
    if (lane::id() == 0) shared.earlier_groups = sum;
  }
};

/// Inclusive scans of rows of at most half a tile, each padded to 2^run_bits runs. A prefix of
/// block::scan's tree does not depend on what follows it, so the bits are those of a long row.
template <class W>
struct ShortScanKernel {
  using Tree = ScanTree<W>;
  static constexpr int max_threads = Tree::runs_per_tile;
  static constexpr int min_blocks = 4;
  static constexpr int subgroups = max_threads / lane::width;

  struct Shared {
    typename Stretch<W>::Memory staged;
    W totals[subgroups];
  };

  ScanJob job;
  std::int64_t rows;
  int run_bits;

  LOCKSTEP_DEVICE void operator()() const {
    Shared& shared = *block::shared_memory<Shared>();
    const Stretch<W> stretch(shared.staged);
    const int runs = 1 << run_bits;
    const int length = static_cast<int>(job.length);
    const std::int64_t first_row = std::int64_t{block::id()} * (max_threads >> run_bits);
    const int rows_left = static_cast<int>(Min{}(rows - first_row, std::int64_t{max_threads}));
    const auto offset_of = [&](int position) {
      const unsigned in_tile = lane::subgroup_id() * stretch.size + position;
      const auto row = static_cast<int>(in_tile / Tree::run >> run_bits);
      const auto at = static_cast<int>(in_tile & (runs * Tree::run - 1));
      return row < rows_left && at < length ? row * length + at : -1;
    };
    stretch.load(job.in, first_row * length, offset_of);

    const W identity = IeeeSum::identity<W>();
    const int lanes = Min{}(runs, lane::width);
    const W within = lane::inclusive_scan<lane::full>(stretch.run_total(), IeeeSum{}, lanes);
    W start = lane::shuffle_up<lane::full>(within, 1);
    if ((lane::id() & (lanes - 1)) == 0) start = identity;
    if (const int width = runs / lane::width; width > 1) {
      if (lane::id() == lane::width - 1) shared.totals[lane::subgroup_id()] = within;
      block::barrier();
      const W earlier =
          lane::exclusive_scan<lane::full>(shared.totals[lane::id() % subgroups], IeeeSum{}, width);
      start = IeeeSum{}(lane::shuffle<lane::full>(earlier, lane::subgroup_id()), start);
    }
    stretch.scan_run(start);
    stretch.store(job.out, first_row * length, offset_of);
  }
};

/// The input is not empty.
template <class W, class Gpu>
void launch_scan(Gpu& gpu, const ScanJob& job) {
  using Tree = ScanTree<W>;
  const std::int64_t rows = job.in.size / job.length;
  const auto run = [&]<class Kernel>(std::int64_t blocks, const Kernel& kernel) {
    launch(gpu.where, {blocks, Kernel::max_threads, sizeof(typename Kernel::Shared), gpu.stream},
           kernel);
  };
  if (job.kind == Scan::inclusive && job.length <= Tree::tile / 2) {
    const int run_bits = ceil_log2(pieces_of(job.length, Tree::run));
    return run(pieces_of(rows, Tree::runs_per_tile >> run_bits),
               ShortScanKernel<W>{job, rows, run_bits});
  }
  ScanBoard<W> board(job.length);
  board.last_ticket = static_cast<std::uint64_t*>(gpu.filled_scratch(board.bytes(rows), 0xff));
  run(rows * board.tiles, ScanKernel<W>{job, board});
}

}  // namespace lockstep::array::backend
