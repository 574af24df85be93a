// A persistent kernel: its blocks stay, and take tickets for rows of very different lengths. Which
// block gets a row changes from run to run, and the size of the blocks from GPU to GPU. The bits
// change with neither.
#include "tutorial.hpp"

namespace block = lockstep::block;
namespace grid = lockstep::grid;

/// All zeros before the launch.
struct Queue {
  int next_ticket;
  grid::Barrier barrier;
  lockstep::Accumulator<float> total;
};

/// Row r has the values from offsets[r] to offsets[r + 1]. It gets its share of all rows' exp(x).
struct Shares {
  LOCKSTEP_DEVICE void operator()(const float* values, const int* offsets, int rows, Queue* queue,
                                  float* results) const {
    const auto shares = grid::window(results, rows);
    while (true) {
      const int ticket = block::thread_id() == 0 ? lockstep::atomic_add(&queue->next_ticket, 1) : 0;
      const int row = block::broadcast(ticket, 0);
      if (row >= rows) break;

      const auto term = [&](std::int64_t i) { return lockstep::exp(values[offsets[row] + i]); };
      const float sum = block::reduce_range(offsets[row + 1] - offsets[row], term, lockstep::Sum{});
      if (block::thread_id() == 0) {
        shares.write(row, sum);
        queue->total.add_atomic(sum);  // Rows finish in any order.
      }
    }

    // Without it the total is unfinished, and the executor reports a race on `shares`.
    grid::barrier(&queue->barrier);
    const float total = queue->total.round();
    for (auto row = grid::thread_id(); row < rows; row += grid::thread_count()) {
      shares.write(row, shares.read(row) / total);
    }
  }
};

int main(int argc, char** argv) {
  return tutorial::run(argc, argv, [](auto where) {
    constexpr int rows = 60;
    tutorial::Array<int> offsets{0};
    for (int row = 0; row < rows; ++row) offsets.push_back(offsets.back() + row * row * 7 % 1500);
    tutorial::Array<float> values(offsets.back());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i % 97) / 16;

    const auto shares_with = [&](int threads) {
      tutorial::Array<Queue> queue(1);
      tutorial::Array<float> shares(rows);
      // The barrier needs all blocks at once, so ask for no more than fit.
      lockstep::LaunchConfig config{.threads = threads, .resident = true};
      config.blocks = lockstep::resident_blocks(where, config, Shares{}, values.data(),
                                                offsets.data(), rows, queue.data(), shares.data());
      lockstep::launch(where, config, Shares{}, values.data(), offsets.data(), rows, queue.data(),
                       shares.data());
      lockstep::synchronize(where);
      return shares;
    };

    tutorial::Array<float> shares = shares_with(64);
    tutorial::require(shares == shares_with(200), "the size of the blocks changes nothing");
    double all = 0;
    for (const float share : shares) all += share;
    tutorial::require(all > 0.999999 && all < 1.000001, "the shares add up to 1");
    return shares;
  });
}
