// A small product for testing the rendezvous: each group multiplies its tiles by a matrix that has
// one column for each member.
#pragma once

#include <memory>
#include <numeric>
#include <optional>
#include <vector>

#include "coop/sides.hpp"
#include "group/grids.hpp"

namespace lockstep::test {

/// A member of group 0 that stops after some tiles.
struct Quitter {
  int rank = -1;
  int after = 0;
  bool silently = false;  ///< It just returns, so the others must wait their time out.
};

struct WeightedSums {
  static constexpr int threads = 40;
  static constexpr int tiles = 11;

  const double* operand;
  double* sums;
  Quitter quitter;

  LOCKSTEP_DEVICE static double weight(int rank, int tile) { return 1 + rank + 20 * tile; }

  LOCKSTEP_DEVICE void operator()(group::Member& member) const {
    const auto request = [&](int tile) {
      if (tile < tiles) member.request(operand + (member.group() * tiles + tile) * threads);
    };
    const int ahead = member.stages() - 1;
    for (int tile = 0; tile < ahead; ++tile) request(tile);

    double sum = 0;
    for (int tile = 0; tile < tiles; ++tile) {
      if (member.group() == 0 && member.rank() == quitter.rank && tile == quitter.after) {
        if (!quitter.silently) member.give_up();
        return;
      }
      request(tile + ahead);
      if (!member.wait()) return;
      if (!member.is_feeder()) {
        sum += weight(member.rank(), tile) * member.tile<double>()[block::thread_id()];
      }
      sums[(member.group() * member.shape().members() + member.rank()) * threads +
           block::thread_id()] = sum;
      member.post(tile + 1);
    }
  }
};

/// The launch of WeightedSums, with its data on one side.
class WeightedSumsRun {
 public:
  group::Config config;

  WeightedSumsRun(Side side, int groups, group::Shape shape, int stages,
                  group::Sharing sharing = group::Sharing::group)
      : config{
            .groups = groups, .shape = shape, .threads = WeightedSums::threads, .stages = stages},
        side_(side),
        members_(groups * shape.members()),
        slots_(new group::Slot[members_]{}) {
    config.lay_out({{WeightedSums::threads * sizeof(double), sharing}});
#if LOCKSTEP_HAS_CUDA
    if (side == Side::device) {
      void* pinned = nullptr;
      check_cuda(cudaMallocHost(&pinned, members_ * sizeof(group::Slot)), "allocating slots");
      slots_.reset(static_cast<group::Slot*>(pinned), cudaFreeHost);
      std::fill_n(slots_.get(), members_, 0);
    }
#endif
    config.slots = {slots_.get(), members_};
  }

  /// Each run has a new token and new data, so that nothing left over can pass for its own.
  template <class Where>
  void start(const Where& where, Quitter quitter = {}) {
    config.token = group::new_token();
    values_.resize(config.groups * WeightedSums::tiles * WeightedSums::threads);
    std::iota(values_.begin(), values_.end(), config.token);
    operand_ = {side_, values_};
    sums_ = {side_, std::vector<double>(members_ * WeightedSums::threads, -1)};
    group::launch(where, config, WeightedSums{operand_.data(), sums_.data(), quitter});
  }

  /// Of a group that does not finish within the limit.
  std::optional<group::Progress> stragglers(int group, double seconds) const {
    const int members = config.shape.members();
    try {
      group::wait_for(config.slots.subspan(group * members, members), config.token,
                      WeightedSums::tiles, group::Seconds{seconds});
    } catch (const group::TimedOut& timed_out) {
      return timed_out.progress();
    }
    return std::nullopt;
  }

  bool is_right(int group) {
    const std::vector<double>& sums = sums_.read();
    for (int rank = 0; rank < config.shape.receivers(); ++rank) {
      for (int thread = 0; thread < WeightedSums::threads; ++thread) {
        double wanted = 0;
        for (int tile = 0; tile < WeightedSums::tiles; ++tile) {
          wanted += WeightedSums::weight(rank, tile) *
                    values_[(group * WeightedSums::tiles + tile) * WeightedSums::threads + thread];
        }
        const int member = group * config.shape.members() + rank;
        if (sums[member * WeightedSums::threads + thread] != wanted) return false;
      }
    }
    return true;
  }

 private:
  Side side_;
  std::size_t members_;
  std::shared_ptr<group::Slot[]> slots_;
  std::vector<double> values_;
  Buffer<double> operand_{Side::host, {}};
  Buffer<double> sums_{Side::host, {}};
};

}  // namespace lockstep::test
