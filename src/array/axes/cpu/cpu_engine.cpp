// The engine of the CPU: how each function is shared among threads.
#include "array/axes/cpu/cpu_engine.hpp"

#include <algorithm>

#include "array/axes/cpu/in_pieces.hpp"
#include "array/axes/cpu/simd.hpp"
#include "array/axes/reducers.hpp"
#include "array/host_scan.hpp"

namespace lockstep::array::backend {
namespace {

/// For integers and extremes, which a compiler vectorises as they stand.
template <class Reducer>
void reduce_plainly(const Reducer reducer, const simd::Piece& piece) {
  const Lines& lines = reducer.job.lines;
  const auto* const items = typed<typename Reducer::Item>(reducer.job.in) + piece.first_column;
  typename Reducer::State states[simd::most_columns];
  for (std::int64_t line = piece.lines.begin; line < piece.lines.end; ++line) {
    const RowRange rows = lines.range(line);
    std::fill_n(states, piece.columns, reducer.start());
    if (lines.inner == 1) {
      auto state = states[0];
      for (auto row = rows.begin; row < rows.end; ++row) reducer.add(state, load(items + row));
      states[0] = state;
    }
    for (auto row = rows.begin; lines.inner > 1 && row < rows.end; ++row) {
      const auto* const own = items + row * lines.inner;
      for (int at = 0, count = piece.columns; at < count; ++at)
        reducer.add(states[at], load(own + at));
    }
    for (int at = 0; at < piece.columns; ++at) {
      reducer.finish(states[at], line * lines.inner + piece.first_column + at, false);
    }
  }
}

void scan_integers(const ScanJob& job, RowRange rows) {
  const std::uint64_t sign_bit = sign_bit_of(job.in.type);
  with_word(job.in.type, [&]<class From>(From) {
    with_word(job.out.type, [&]<class To>(To) {
      for (std::int64_t row = rows.begin; row < rows.end; ++row) {
        std::uint64_t sum = 0;
        for (auto at = row * job.length; at < (row + 1) * job.length; ++at) {
          sum += to_working(load(typed<From>(job.in) + at), sign_bit);
          store(typed<To>(job.out) + at, static_cast<To>(sum));
        }
      }
    });
  });
}

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(const OnHost& host) {
  return std::make_unique<CpuEngine>(host);
}

void CpuEngine::convert(Input in, Output out) {
  in_pieces(host_, in.size, in.size, [&](RowRange range) {
    for (auto index = range.begin; index < range.end; ++index) backend::convert(in, out, index);
  });
}

void CpuEngine::transpose(Input in, const Axis& axis, Output out) {
  constexpr std::int64_t side = 16;
  const std::int64_t bands = pieces_of(axis.length, side);
  with_word(in.type, [&]<class Word>(Word) {
    in_pieces(host_, axis.outer * bands, in.size, [&](RowRange range) {
      for (auto band = range.begin; band < range.end; ++band) {
        const std::int64_t start = band / bands * axis.length * axis.inner;
        const std::int64_t first = band % bands * side;
        for (std::int64_t column = 0; column < axis.inner; ++column) {
          for (auto row = first; row < std::min(first + side, axis.length); ++row) {
            store(typed<Word>(out) + start + column * axis.length + row,
                  load(typed<Word>(in) + start + row * axis.inner + column));
          }
        }
      }
    });
  });
}

Fault CpuEngine::reduce(const ReduceJob& job) {
  for (std::int64_t at = 0; job.lines.offsets != nullptr && at <= job.lines.count; ++at) {
    if (!is_valid_offset(job.lines, at)) return at;
  }
  reduce_into(job, nullptr);
  return {};
}

void CpuEngine::reduce_into(const ReduceJob& job, const std::int64_t* targets) {
  constexpr std::int64_t fewest_columns = 16;
  const Lines& lines = job.lines;
  if (lines.count == 0) return;
  // Where lines are few, the threads share out their columns.
  const std::int64_t wanted =
      pieces_of(threads_for(host_, job.in.size / values_worth_a_thread), lines.count);
  const std::int64_t columns = std::min<std::int64_t>(
      pieces_of(lines.inner, wanted * fewest_columns) * fewest_columns, simd::most_columns);
  const std::int64_t tiles = pieces_of(lines.inner, columns);

  const auto reduce_piece = [&](RowRange own, std::int64_t tile) {
    const simd::Piece piece{own, tile * columns,
                            static_cast<int>(std::min(columns, lines.inner - tile * columns)),
                            targets};
    with_reducer(job, [&]<class Reducer>(const Reducer& reducer) {
      if constexpr (Reducer::may_doubt) {
        simd::sum_lines(job, piece);
      } else {
        reduce_plainly(reducer, piece);
      }
    });
  };
  in_pieces(host_, lines.count * tiles, job.in.size, [&](RowRange tasks) {
    if (tiles == 1) return reduce_piece(tasks, 0);
    for (auto task = tasks.begin; task < tasks.end; ++task) {
      reduce_piece({task / tiles, task / tiles + 1}, task % tiles);
    }
  });
}

template <Real W>
void CpuEngine::scan_as(const ScanJob& job) {
  const auto scan_row = [&](std::int64_t row, W* buffer, const auto& scan) {
    const std::int64_t start = row * job.length;
    const bool widens = job.in.type != type_of<W>();
    const bool rounds = job.out.type != type_of<W>();
    const std::span<W> results(rounds ? buffer : typed<W>(job.out) + start, job.length);
    if constexpr (sizeof(W) == 4) {
      if (widens) simd::to_floats(job.in, start, job.length, results.data());
    }
    scan({widens ? results.data() : typed<W>(job.in) + start, results.size()}, results);
    if constexpr (sizeof(W) == 4) {
      if (rounds) simd::from_floats(buffer, job.length, job.out, start);
    }
  };

  const std::int64_t rows = job.in.size / job.length;
  const bool shares_a_row = job.length > ScanTree<W>::group;
  const int threads =
      shares_a_row ? 1 : threads_for(host_, std::min(rows, job.in.size / values_worth_a_thread));
  const std::int64_t buffer_size = job.out.type == type_of<W>() ? 0 : job.length;
  W* const buffers = static_cast<W*>(scratch(threads * buffer_size * sizeof(W)));
  for (std::int64_t row = 0; shares_a_row && row < rows; ++row) {
    scan_row(row, buffers, [&](std::span<const W> in, std::span<W> out) {
      Host<W>::scan(host_, Scan::inclusive, in, out);
    });
  }
  if (shares_a_row) return;
  internal::run_on_threads(threads, [&](int thread) {
    GroupScan<W> group;
    for (auto row = rows * thread / threads; row < rows * (thread + 1) / threads; ++row) {
      scan_row(row, buffers + thread * buffer_size, [&](std::span<const W> in, std::span<W> out) {
        group.scan_locally(in, out);
        group.finish(-0.0);
      });
    }
  });
}

void CpuEngine::scan(const ScanJob& job) {
  if (job.in.type == Type::float64) return scan_as<double>(job);
  if (is_float(job.in.type)) return scan_as<float>(job);
  in_pieces(host_, job.in.size / job.length, job.in.size,
            [&](RowRange rows) { scan_integers(job, rows); });
}

void CpuEngine::normalize(const NormalizeJob& job) {
  in_pieces(host_, job.rows, job.in.size, [&](RowRange rows) { simd::normalize_rows(job, rows); });
}

}  // namespace lockstep::array::backend
