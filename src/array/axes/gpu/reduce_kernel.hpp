// Reductions of lines. A team takes a line, or up to 128 of its columns. Where lines are too few or
// too long for that, a first launch reduces every chunk of rows that lies wholly inside one.
//
// Traffic: one read of each value, and 16 or 32 bytes twice for each column of a chunk.
#pragma once

#include "array/axes/gpu/team.hpp"
#include "array/axes/reducers.hpp"

#ifdef __CUDA_ARCH__
#define LOCKSTEP_RARE __host__ __device__ __noinline__
#else
#define LOCKSTEP_RARE LOCKSTEP_DEVICE
#endif

namespace lockstep::array::backend {

/// A thread's columns, where rows have more than one.
inline constexpr int thread_columns = 4;

/// Holds the lowest position that is wrong, or all ones.
using FaultWord = std::uint64_t;
inline constexpr FaultWord no_fault = ~FaultWord{0};

struct ReducePass {
  Teams teams;
  bool of_chunks = false;  ///< The first launch.
  int chunk_bits = 0;
  void* partials = nullptr;  ///< A state for each column of each chunk, if there is a first launch.
  const FaultWord* fault = nullptr;

  /// The chunks that lie wholly in a line, and the rows before and after them.
  struct Parts {
    RowRange chunks;
    RowRange head;
    RowRange tail;
  };

  LOCKSTEP_DEVICE RowRange rows_of(std::int64_t chunk) const {
    return {chunk << chunk_bits, (chunk + 1) << chunk_bits};
  }

  LOCKSTEP_DEVICE Parts parts_of(RowRange line) const {
    if (of_chunks || partials == nullptr) return {{}, line, {}};
    const RowRange chunks{((line.begin - 1) >> chunk_bits) + 1, line.end >> chunk_bits};
    if (chunks.begin >= chunks.end) return {{}, line, {}};
    return {chunks, {line.begin, chunks.begin << chunk_bits}, {chunks.end << chunk_bits, line.end}};
  }

  /// Its rows if they all belong to one line, or else none.
  LOCKSTEP_DEVICE RowRange whole_chunk(const Lines& lines, std::int64_t chunk) const {
    const RowRange rows = rows_of(chunk);
    if (rows.end > lines.rows) return {};
    std::int64_t line = 0;
    if (lines.offsets == nullptr) {
      line = rows.begin / lines.length;
    } else {
      for (std::int64_t beyond = lines.count; beyond - line > 1;) {
        const std::int64_t middle = (line + beyond) / 2;
        if (lines.offsets[middle] <= rows.begin) {
          line = middle;
        } else {
          beyond = middle;
        }
      }
    }
    const RowRange around = lines.range(line);
    return around.begin <= rows.begin && rows.end <= around.end ? rows : RowRange{};
  }
};

/// Adds one column of a line again, exactly. All teams call it; those without doubt pass no rows.
template <class State>
LOCKSTEP_RARE void sum_exactly(const ReduceJob& job, const ReducePass& pass, RowRange line,
                               std::int64_t column, std::int64_t index) {
  const Teams& team = pass.teams;
  ExactSum sum{};
  const auto add_rows = [&](RowRange rows) {
    LOCKSTEP_UNROLL_BY(1)
    for (auto row = rows.begin + team.y(); row < rows.end; row += team.along()) {
      sum.add(real_at(job.in, job.lines.start_of(row) + column));
    }
  };
  const ReducePass::Parts parts = pass.parts_of(line);
  for (auto chunk = parts.chunks.begin - 2; chunk < parts.chunks.end; ++chunk) {
    RowRange rows = chunk == parts.chunks.begin - 2 ? parts.head : parts.tail;
    if (chunk >= parts.chunks.begin) {
      const State partial =
          static_cast<const State*>(pass.partials)[chunk * job.lines.inner + column];
      rows = partial.is_exact() ? RowRange{} : pass.rows_of(chunk);
      if (partial.is_exact() && chunk % team.along() == team.y()) partial.add_exact_value_to(sum);
    }
    add_rows(rows);
  }
  sum.normalize();
  LOCKSTEP_UNROLL_BY(1)
  for (std::int64_t& word : sum.state) {
    team.reduce(word, [](std::int64_t& own, std::int64_t other) { own += other; });
  }
  if (line.begin == line.end || team.y() != 0) return;
  if (job.adds_to_out) sum.add(real_at(job.out, index));
  store_rounded(sum, job.out, index);
}

template <class Reducer, int Columns>
struct ReduceKernel {
  using Item = typename Reducer::Item;
  using State = typename Reducer::State;
  static constexpr int max_threads = team_block_threads;
  static constexpr int min_blocks =
      Columns > 1 && (Reducer::may_doubt || sizeof(Item) == 8) ? 2 : 4;

  Reducer reducer;
  ReducePass pass;

  LOCKSTEP_DEVICE void operator()() const {
    if (pass.fault != nullptr && *pass.fault != no_fault) return;
    const Lines& lines = reducer.job.lines;
    const Teams& team = pass.teams;
    const std::int64_t task = std::int64_t{block::id_3d().x} * team.in_block() + team.id();
    const std::int64_t tiles =
        Columns == 1 ? 1 : ((lines.inner - 1) / Columns >> team.across_bits) + 1;
    const std::int64_t unit = task / tiles;  // A chunk or a line.
    const std::int64_t column =
        Columns == 1 ? 0 : (task % tiles * team.across() + team.x()) * Columns;
    const std::int64_t first_result = unit * lines.inner + column;

    int columns = static_cast<int>(Min{}(lines.inner - column, std::int64_t{Columns}));
    if (!pass.of_chunks && unit >= lines.count) columns = 0;
    RowRange rows;
    if (columns > 0) rows = pass.of_chunks ? pass.whole_chunk(lines, unit) : lines.range(unit);

    State states[Columns];
    reduce_own_part(states, rows, column, columns);
    unsigned doubts = 0;
    LOCKSTEP_UNROLL_BY(1)  // Its code is long. The states move up, so that they stay in registers.
    for (int j = 0; j < Columns; ++j) {
      State state = states[0];
      LOCKSTEP_UNROLL
      for (int next = 1; next < Columns; ++next) states[next - 1] = states[next];
      team.reduce(state, [&](State& own, const State& other) { reducer.merge(own, other); });
      if (j >= columns || team.y() != 0) continue;
      if (pass.of_chunks) {
        if (rows.end > 0) static_cast<State*>(pass.partials)[first_result + j] = state;
      } else if (!reducer.finish(state, first_result + j, rows.begin == rows.end)) {
        doubts |= 1U << j;
      }
    }

    if constexpr (Reducer::may_doubt) {
      if (pass.of_chunks || !team.any(doubts != 0)) return;
      team.reduce(doubts, [](unsigned& own, unsigned other) { own |= other; });
      LOCKSTEP_UNROLL_BY(1)
      for (int j = 0; j < Columns; ++j) {
        const bool in_doubt = (doubts >> j & 1) != 0;
        sum_exactly<State>(reducer.job, pass, in_doubt ? rows : RowRange{}, column + j,
                           first_result + j);
      }
    }
  }

 private:
  LOCKSTEP_DEVICE void reduce_own_part(State (&states)[Columns], RowRange rows, std::int64_t column,
                                       int columns) const {
    LOCKSTEP_UNROLL
    for (State& state : states) state = reducer.start();
    const ReducePass::Parts parts = pass.parts_of(rows);
    const bool has_chunks = parts.chunks.end > 0;
    LOCKSTEP_UNROLL_BY(1)
    for (int part = 0; part < (has_chunks ? 2 : 1); ++part) {
      const RowRange own = part == 0 ? parts.head : parts.tail;
      if constexpr (Columns == 1) {
        add_values(states[0], own);
      } else {
        add_rows(states, own, column, columns);
      }
    }
    const State* const partials =
        static_cast<const State*>(pass.partials) + (has_chunks ? column : 0);
    for (auto chunk = parts.chunks.begin + pass.teams.y(); chunk < parts.chunks.end;
         chunk += pass.teams.along()) {
      State loaded[Columns];
      LOCKSTEP_UNROLL
      for (int j = 0; j < Columns; ++j) {
        loaded[j] = partials[chunk * reducer.job.lines.inner + Min{}(j, columns - 1)];
      }
      LOCKSTEP_UNROLL
      for (int j = 0; j < Columns; ++j) reducer.merge(states[j], loaded[j]);
    }
  }

  /// Whole vectors where there are any, and single values around them.
  LOCKSTEP_DEVICE void add_values(State& state, RowRange range) const {
    constexpr int width = 16 / sizeof(Item);
    constexpr int in_flight = sizeof(Item) == 1 ? 2 : 4;
    const Item* const items = typed<Item>(reducer.job.in);
    const int step = pass.teams.along();
    RowRange body{range.end, range.end};
    if (reducer.job.lines.order == nullptr) {
      const auto behind = reinterpret_cast<std::uintptr_t>(items + range.begin) / sizeof(Item);
      body.begin = Min{}(range.end, range.begin + static_cast<std::int64_t>(-behind % width));
      body.end = body.begin + ((range.end - body.begin) & -width);
    }

    for (auto first = body.begin + pass.teams.y() * width; first < body.end;
         first += in_flight * step * width) {
      const int left = static_cast<int>(Min{}(body.end - first, std::int64_t{INT32_MAX}));
      Vector<Item, width> vectors[in_flight];
      LOCKSTEP_UNROLL
      for (int at = 0; at < in_flight; ++at) {
        if (at * step * width < left)
          vectors[at] = load_vector<width>(items + first + at * step * width);
      }
      LOCKSTEP_UNROLL
      for (int at = 0; at < in_flight; ++at) {
        if (at * step * width >= left) break;
        LOCKSTEP_UNROLL
        for (int j = 0; j < width; ++j) reducer.add(state, vectors[at].items[j]);
      }
    }

    const std::int64_t skipped = body.end - body.begin;
    LOCKSTEP_UNROLL_BY(1)
    for (auto row = range.begin + pass.teams.y(); row < range.end - skipped; row += step) {
      reducer.add(state,
                  load(items + reducer.job.lines.start_of(row < body.begin ? row : row + skipped)));
    }
  }

  LOCKSTEP_DEVICE void add_rows(State (&states)[Columns], RowRange range, std::int64_t column,
                                int columns) const {
    // Only sums of floating point are worth the time that long batches take to compile.
    constexpr int in_flight = Reducer::may_doubt ? 32 / sizeof(Item) : 4;
    using Row = Vector<Item, Columns>;
    const Lines& lines = reducer.job.lines;
    if (range.begin == range.end) return;
    const Item* const items = typed<Item>(reducer.job.in) + column;
    const bool aligned =
        lines.inner % Columns == 0 && reinterpret_cast<std::uintptr_t>(items) % alignof(Row) == 0;
    const int step = pass.teams.along();
    const std::int64_t stride = step * lines.inner;

    for (auto first = range.begin + pass.teams.y(); first < range.end; first += in_flight * step) {
      // Past the end a thread loads its first row again, so that no load waits for a branch.
      const int left = static_cast<int>(Min{}(range.end - first, std::int64_t{INT32_MAX}));
      const Item* starts[in_flight];
      if (lines.order == nullptr && left > (in_flight - 1) * step) {
        LOCKSTEP_UNROLL
        for (int at = 0; at < in_flight; ++at)
          starts[at] = items + first * lines.inner + at * stride;
      } else {
        LOCKSTEP_UNROLL
        for (int at = 0; at < in_flight; ++at) {
          starts[at] = items + lines.start_of(first + (at * step < left ? at * step : 0));
        }
      }
      Row rows[in_flight];
      if (aligned) {
        LOCKSTEP_UNROLL
        for (int at = 0; at < in_flight; ++at) rows[at] = load_vector<Columns>(starts[at]);
      } else {
        LOCKSTEP_UNROLL
        for (int at = 0; at < in_flight * Columns; ++at) {
          rows[at / Columns].items[at % Columns] =
              load(starts[at / Columns] + Min{}(at % Columns, columns - 1));
        }
      }
      LOCKSTEP_UNROLL
      for (int at = 0; at < in_flight; ++at) {
        if (at * step >= left) break;
        LOCKSTEP_UNROLL
        for (int j = 0; j < Columns; ++j) reducer.add(states[j], rows[at].items[j]);
      }
    }
  }
};

struct CheckOffsetsKernel {
  LOCKSTEP_DEVICE void operator()(const Lines& lines, FaultWord* fault) const {
    const std::int64_t position = grid::thread_id();
    if (position <= lines.count && !is_valid_offset(lines, position)) atomic_min(fault, position);
  }
};

}  // namespace lockstep::array::backend
