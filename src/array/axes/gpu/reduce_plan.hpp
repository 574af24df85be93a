// How the work of a reduction is cut. No choice here changes a bit.
#pragma once

#include <optional>

#include "array/axes/gpu/reduce_kernel.hpp"

namespace lockstep::array::backend {

struct ReducePlan {
  Teams for_lines;
  std::optional<Teams> for_chunks;
  int chunk_bits = 0;
};

/// The teams that one line or chunk takes.
inline std::int64_t tiles_of(const Lines& lines, const Teams& teams) {
  return pieces_of(lines.inner, thread_columns * teams.across());
}

inline ReducePlan plan_reduction(const Lines& lines, int multiprocessors) {
  const std::int64_t filling_threads = 1024 * multiprocessors;
  const std::int64_t least_rows = lines.inner == 1 ? 32 : 16;  // For a thread, to pay for a merge.
  const int across_bits = Min{}(ceil_log2(pieces_of(lines.inner, thread_columns)), 5);
  const auto teams_for = [&](std::int64_t rows) {
    const std::int64_t most = team_block_threads >> across_bits;
    return Teams{across_bits, ceil_log2(power_of_two_within(rows / least_rows, 1, most))};
  };

  const std::int64_t length = lines.rows / lines.count;
  ReducePlan plan{teams_for(length), {}};
  Teams& teams = plan.for_lines;
  const std::int64_t tasks = lines.count * tiles_of(lines, teams);
  // A sub-group merges without a barrier.
  if (teams.size() > lane::width && tasks * lane::width >= 4 * filling_threads) {
    teams.along_bits = 5 - across_bits;
  }

  if (lines.offsets != nullptr) {
    // At worst one team gets two chunks' rows and every chunk's state.
    plan.chunk_bits = Max{}(ceil_log2(8 * least_rows * teams.along()),
                            (ceil_log2(lines.rows) + teams.along_bits) / 2 - 1);
    if (lines.rows >> plan.chunk_bits < 4) return plan;
  } else {
    const std::int64_t chunks_wanted = pieces_of(filling_threads / 2, tasks * teams.size());
    plan.chunk_bits = ceil_log2(
        power_of_two_within(length / chunks_wanted, 2 * least_rows * teams.along(), INT32_MAX));
    const std::int64_t chunks = length >> plan.chunk_bits;
    if (chunks_wanted < 2 || chunks < 4) return plan;
    // Few teams merge all the chunks, so they are made long and narrow.
    teams.along_bits =
        ceil_log2(power_of_two_within(chunks / 4, teams.along(), team_block_threads));
    teams.across_bits = Min{}(across_bits, ceil_log2(team_block_threads) - teams.along_bits);
  }
  plan.for_chunks = teams_for(std::int64_t{1} << plan.chunk_bits);
  return plan;
}

}  // namespace lockstep::array::backend
