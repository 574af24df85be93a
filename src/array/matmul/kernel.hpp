// The matrix product on groups. Each member computes one tile of C, a slice of k at a time, while
// the next slice is on its way. The members of a row share the slices of A, and those of a column
// the slices of B.
//
// Traffic for each slice and member: (rows + columns) x depth doubles reach shared memory, for
// rows x columns x depth multiply-adds.
#pragma once

#include <cstdint>

#include <lockstep/group/launch.hpp>

#include "array/matmul/chains.hpp"
#include "array/matmul/product.hpp"

namespace lockstep::array::backend {

/// Fragments come from different banks if a slice's lines have an odd multiple of 4 doubles. So
/// `depth` is one, and lines that run across k bring 4 doubles too many.
struct Tiling {
  int rows;  ///< Of a member's tile of C.
  int columns;
  int depth;  ///< Of a slice.
  int subgroups_down;
  int subgroups_across;
  int min_blocks;

  static constexpr int stages = 2;

  constexpr int threads() const { return subgroups_down * subgroups_across * lane::width; }
};

LOCKSTEP_DEVICE constexpr int line_across_k(int rows) { return rows + 4; }

/// One factor, cut into slices as it lies in memory.
struct Factor {
  group::TileMap map;
  bool k_is_contiguous = false;

  LOCKSTEP_DEVICE group::Source slice(int row, int k) const {
    return {map, k_is_contiguous ? row : k, k_is_contiguous ? k : row};
  }
};

struct MatmulJob {
  Factor left;
  Factor right;
  double* c;
  std::int64_t c_pitch;
  int rows;
  int columns;
  int depth;
  double alpha;
  double beta;
  int groups_down;
  int groups_across;
  int band;  ///< Rows of groups that are started column by column, to share the cache.
  bool tensor_cores;
};

/// One thread's part in one tile.
template <Tiling tiling>
class TileProduct {
  static_assert(tiling.depth % 8 == 4);
  static constexpr int subgroup_rows = tiling.rows / tiling.subgroups_down;
  static constexpr int subgroup_columns = tiling.columns / tiling.subgroups_across;
  using SubgroupChains = Chains<subgroup_rows, subgroup_columns>;
  static constexpr int step = SubgroupChains::step;

 public:
  LOCKSTEP_DEVICE TileProduct(const MatmulJob& job, group::Member& member)
      : job_(job), member_(member) {
    const int band_start = member.group() / job.groups_across / job.band * job.band;
    const int band_rows = lesser(job.band, job.groups_down - band_start);
    const int in_band = member.group() - band_start * job.groups_across;
    row_ = ((band_start + in_band % band_rows) * member.shape().rows + member.row()) * tiling.rows;
    column_ = (in_band / band_rows * member.shape().columns + member.column()) * tiling.columns;
  }

  LOCKSTEP_DEVICE void compute() {
    if (job_.depth > 0) {
      request(0);
      has_slice_ = member_.wait();
    }

    // With constant arguments, every address in shared memory becomes part of an instruction.
    if (on_tensor_cores() && job_.left.k_is_contiguous) {
      job_.right.k_is_contiguous ? take_leading_slices(true, true)
                                 : take_leading_slices(true, false);
    } else if (on_tensor_cores()) {
      job_.right.k_is_contiguous ? take_leading_slices(false, true)
                                 : take_leading_slices(false, false);
    }
    take_remaining_slices();

    // A member that gave up leaves NaNs, for callers who never ask lockstep::synchronize.
    store(k_ >= job_.depth ? job_.alpha : detail::from_bits<double>(detail::Format<double>::nan));
  }

 private:
  LOCKSTEP_DEVICE static int lesser(int a, int b) { return a < b ? a : b; }
  LOCKSTEP_DEVICE static int rows_above() {
    return lane::subgroup_id() % tiling.subgroups_down * subgroup_rows;
  }
  LOCKSTEP_DEVICE static int columns_before() {
    return lane::subgroup_id() / tiling.subgroups_down * subgroup_columns;
  }

  /// A GPU without them never passes their check, so its code leaves them out.
  LOCKSTEP_DEVICE bool on_tensor_cores() const {
    return detail::instruction_rows > 0 && job_.tensor_cores;
  }

  LOCKSTEP_DEVICE bool has_next_slice() const { return job_.depth - k_ > tiling.depth; }

  LOCKSTEP_DEVICE void request(int k) {
    member_.request({job_.left.slice(row_, k), job_.right.slice(column_, k)});
  }

  LOCKSTEP_DEVICE SliceView slice(int operand, bool k_is_contiguous) const {
    const int line = line_across_k(operand == 0 ? tiling.rows : tiling.columns);
    const SliceView whole{member_.tile<double>(operand), k_is_contiguous ? tiling.depth : 1,
                          k_is_contiguous ? 1 : line};
    return whole.from(operand == 0 ? rows_above() : columns_before(), 0);
  }

  /// All but the last, on tensor cores. Each step is loaded one ahead, so that the tensor cores
  /// have work the moment a wait ends.
  LOCKSTEP_DEVICE void take_leading_slices(bool left_along_k, bool right_along_k) {
    if (!has_slice_ || !has_next_slice()) return;
    typename SubgroupChains::Fragments held{};  // Zeros, added to chains that are still +0.
    do {
      request(k_ + tiling.depth);
      const SliceView left = slice(0, left_along_k);
      const SliceView right = slice(1, right_along_k);
      LOCKSTEP_UNROLL
      for (int k = 0; k < tiling.depth; k += step) {
        const auto next = SubgroupChains::load(left, right, k);
        chains_.extend(held);
        held = next;
      }
      k_ += tiling.depth;
      has_slice_ = member_.wait();
    } while (has_slice_ && has_next_slice());
    chains_.extend(held);
  }

  /// A last, short step goes the plain way: its filling of zeros would turn a chain of -0 into +0.
  LOCKSTEP_DEVICE void take_remaining_slices() {
    while (has_slice_) {
      const bool more = has_next_slice();
      if (more) request(k_ + tiling.depth);
      const SliceView left = slice(0, job_.left.k_is_contiguous);
      const SliceView right = slice(1, job_.right.k_is_contiguous);
      const int depth = lesser(tiling.depth, job_.depth - k_);
      int k = 0;
      LOCKSTEP_UNROLL_BY(1)
      for (; on_tensor_cores() && k + step <= depth; k += step) {
        chains_.extend(SubgroupChains::load(left, right, k));
      }
      LOCKSTEP_UNROLL_BY(1)
      for (; k < depth; ++k) chains_.extend(left, right, k);
      k_ += tiling.depth;
      has_slice_ = more && member_.wait();
    }
  }

  LOCKSTEP_DEVICE void store(double alpha) {
    const int first_row = row_ + rows_above() + SubgroupChains::first_row();
    const int first_column = column_ + columns_before() + SubgroupChains::first_column();
#ifdef __CUDA_ARCH__
    if (row_ + tiling.rows <= job_.rows && column_ + tiling.columns <= job_.columns &&
        reinterpret_cast<std::uintptr_t>(job_.c) % sizeof(double2) == 0 && job_.c_pitch % 2 == 0) {
      return store_whole_pairs(alpha, job_.c + first_row * job_.c_pitch + first_column);
    }
#endif
    chains_.for_each_entry([&](int down, int across, double chain) {
      if (down >= job_.rows - first_row || across >= job_.columns - first_column) return;
      double& entry = job_.c[(first_row + down) * job_.c_pitch + first_column + across];
      entry = finish_entry(alpha, chain, job_.beta, job_.beta == 0 ? 0 : entry);
    });
  }

#ifdef __CUDA_ARCH__
  /// All reads come before all writes, so that they can be under way together.
  __device__ void store_whole_pairs(double alpha, double* first) {
    const auto pair_at = [&](int down, int across) -> double2& {
      return reinterpret_cast<double2&>(first[down * job_.c_pitch + across]);
    };
    if (job_.beta == 0) {
      chains_.for_each_entry([&](int /*down*/, int /*across*/, double& chain) {
        chain = finish_entry(alpha, chain, 0, 0);
      });
    } else {
      chains_.for_each_pair([&](int down, int across, double* pair) {
        const double2 old = pair_at(down, across);
        pair[0] = finish_entry(alpha, pair[0], job_.beta, old.x);
        pair[1] = finish_entry(alpha, pair[1], job_.beta, old.y);
      });
    }
    chains_.for_each_pair([&](int down, int across, const double* pair) {
      pair_at(down, across) = {pair[0], pair[1]};
    });
  }
#endif

  const MatmulJob& job_;
  group::Member& member_;
  int row_;  ///< Of the tile's corner.
  int column_;
  int k_ = 0;               ///< Where the present slice starts.
  bool has_slice_ = false;  ///< False at the end, and after giving up.
  SubgroupChains chains_;
};

template <Tiling tiling>
struct MatmulKernel {
  static constexpr int max_threads = tiling.threads();
  static constexpr int min_blocks = tiling.min_blocks;

  LOCKSTEP_DEVICE void operator()(group::Member& member, const MatmulJob& job) const {
    TileProduct<tiling>(job, member).compute();
  }
};

}  // namespace lockstep::array::backend
