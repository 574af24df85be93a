// One run of a core grid, as a queue of events in simulated time: a core takes a turn, or a message
// arrives. Each core is a fiber, within which the executor runs a block's threads.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <random>
#include <span>

#include <lockstep/group/core_grid.hpp>

#include "coop/resident_blocks.hpp"

namespace lockstep::group::detail {

namespace executor = lockstep::detail::executor;

class Simulation {
 public:
  class Core final : public executor::Resident {
   public:
    Core(Simulation& simulation, Coordinate position, int block_id);

    Simulation& simulation() const { return simulation_; }
    Coordinate position() const { return position_; }
    const Limits& limits() const { return simulation_.cores().grid().hardware().limits; }
    int messages_under_way() const { return messages_under_way_; }

    /// Has `arrive` called after a delay.
    void send(std::function<void()> arrive);

    void schedule_turn();
    std::byte* memory() override;
    const char* reason_to_give_up() override;

   private:
    Simulation& simulation_;
    Coordinate position_;
    int messages_under_way_ = 0;
  };

  Simulation(const OnGrid& on, std::span<const Coordinate> cores, Extent threads,
             const std::function<void()>& kernel);

  /// Throws what the first core to fail threw, after all have unwound.
  void run();

  CoreGrid& cores() const { return on_.grid; }

  /// Rises each time that the grid has stood still for long, which ends the bounded waits.
  std::uint64_t standstills() const { return standstills_; }
  void note_progress() { ++launch_.progress; }

 private:
  void schedule(std::function<void()> event);
  void watch_for_standstill();

  OnGrid on_;
  executor::Launch launch_;
  executor::Fiber scheduler_;
  std::deque<Core> cores_;

  std::mt19937_64 random_;
  std::multimap<std::int64_t, std::function<void()>> events_;
  std::int64_t now_ = 0;

  std::uint64_t seen_progress_ = 0;
  std::int64_t still_since_ = 0;
  std::uint64_t standstills_ = 0;
  bool waits_have_expired_ = false;  ///< Since the last progress.
  bool deadlocked_ = false;
};

/// The one whose thread calls. Throws Error outside a core grid.
Simulation::Core& this_core();

}  // namespace lockstep::group::detail
