#include "amg/sparse_product.hpp"

#include <lockstep/coop/operations.hpp>
#include <lockstep/coop/queries.hpp>
#include <lockstep/coop/shuffle.hpp>
#include <lockstep/detail/node_ranges.hpp>
#include <lockstep/detail/parallel.hpp>

namespace lockstep::internal {
namespace {

/// One lane a chain, which loads for so many `rounds` at once.
template <int rounds>
struct SparseKernel {
  static constexpr int max_threads = 128;
  static constexpr int min_blocks = rounds > 4 ? 4 : 8;

  SparseJob job;

  LOCKSTEP_DEVICE void operator()() const {
    const std::int64_t row = grid::thread_id() / chains_per_row;
    const int chain = block::thread_id() % chains_per_row;
    const bool present = row < job.matrix.rows;
    const SparseJob::RowTerms terms = job.terms_of(present ? row : 0);
    double sum = 0;
    if (present && job.x != nullptr) {
      const std::int64_t stop = job.matrix.starts[row + 1];
      for (std::int64_t first = job.matrix.starts[row] + chain; first < stop;
           first += rounds * chains_per_row) {
        // Loading the last entry again, rather than branching, keeps all loads in flight together.
        double entries[rounds];
        std::int32_t columns[rounds];
        double values[rounds];
        LOCKSTEP_UNROLL
        for (int round = 0; round < rounds; ++round) {
          const std::int64_t entry = Min{}(first + round * chains_per_row, stop - 1);
          entries[round] = job.matrix.values[entry];
          columns[round] = job.matrix.columns[entry];
        }
        LOCKSTEP_UNROLL
        for (int round = 0; round < rounds; ++round) values[round] = job.x_at(columns[round]);
        LOCKSTEP_UNROLL
        for (int round = 0; round < rounds; ++round) {
          if (first + round * chains_per_row < stop)
            sum = mul_add(entries[round], values[round], sum);
        }
      }
    }
    LOCKSTEP_UNROLL
    for (int half = chains_per_row / 2; half > 0; half /= 2) {
      sum += lane::shuffle_xor<lane::full>(sum, half);
    }
    if (present && chain == 0) job.finish(row, terms, sum);
  }
};

/// Rows are too short for gathers to pay.
void multiply_rows(const SparseJob job, std::int64_t begin, std::int64_t end) {
  for (std::int64_t row = begin; row < end; ++row) {
    double chains[chains_per_row] = {};
    const std::int64_t stop = job.x == nullptr ? 0 : job.matrix.starts[row + 1];
    for (std::int64_t first = job.matrix.starts[row]; first < stop; first += chains_per_row) {
      for (int k = 0; k < chains_per_row; ++k) {
        if (first + k < stop)
          chains[k] = mul_add(job.matrix.values[first + k], job.x_at(job.matrix.columns[first + k]),
                              chains[k]);
      }
    }
    job.finish(row, job.terms_of(row), detail::fold(chains, chains_per_row));
  }
}

}  // namespace

void run_sparse(const Execution& on, const SparseJob& job) {
  const std::int32_t rows = job.matrix.rows;
  if (detail::runs_kernels(on)) {
    constexpr int per_block = SparseKernel<4>::max_threads / chains_per_row;
    const int blocks = (rows + per_block - 1) / per_block;
    // The rows of coarse levels are long, and too few to hide one another's waits.
    constexpr int few_blocks = 400;
    if (blocks <= few_blocks) return detail::launch_on(on, blocks, 0, SparseKernel<12>{job});
    return detail::launch_on(on, blocks, 0, SparseKernel<4>{job});
  }
  constexpr std::int64_t entries_worth_threads = 8192;
  const int threads = job.matrix.starts[rows] < entries_worth_threads ? 1 : on.threads;
  detail::for_each_range(on.backend, threads, rows, [&](std::int64_t begin, std::int64_t end) {
    multiply_rows(job, begin, end);
  });
}

}  // namespace lockstep::internal
