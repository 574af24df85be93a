#include "group/simulation.hpp"

#include <utility>
#include <vector>

#include <lockstep/coop/float_mode.hpp>
#include <lockstep/group/refusals.hpp>

#include "group/text.hpp"

namespace lockstep::group {
namespace detail {

Simulation::Core::Core(Simulation& simulation, Coordinate position, int block_id)
    : Resident(simulation.launch_, block_id, simulation.scheduler_),
      simulation_(simulation),
      position_(position) {}

void Simulation::Core::send(std::function<void()> arrive) {
  simulation_.schedule([this, arrive = std::move(arrive)] {
    arrive();
    --messages_under_way_;
    simulation_.note_progress();
  });
  ++messages_under_way_;
}

void Simulation::Core::schedule_turn() {
  simulation_.schedule([this] {
    if (take_turn()) schedule_turn();
  });
}

std::byte* Simulation::Core::memory() { return simulation_.cores().memory(position_).data(); }

const char* Simulation::Core::reason_to_give_up() {
  return simulation_.deadlocked_ ? "the whole grid stands still" : nullptr;
}

Simulation::Simulation(const OnGrid& on, std::span<const Coordinate> cores, Extent threads,
                       const std::function<void()>& kernel)
    : on_(on),
      launch_{{.seed = on.seed, .stack_bytes = on.stack_bytes},
              {cores.size(), threads, on.grid.grid().hardware().local_bytes, nullptr, true},
              [](const void* body) { (*static_cast<const std::function<void()>*>(body))(); },
              &kernel},
      random_(on.seed) {
  executor::BlockRunner::check_can_start(launch_.options);
  launch_.accesses.tracks_global_memory = false;
  for (const Coordinate position : cores) {
    cores_.emplace_back(*this, position, static_cast<int>(cores_.size())).schedule_turn();
  }
}

void Simulation::run() {
  const StrictFloatMode strict;
  while (!events_.empty()) {
    const auto event = events_.extract(events_.begin());
    now_ = event.key();
    try {
      event.mapped()();
    } catch (...) {
      launch_.fail();
    }
    watch_for_standstill();
  }
  launch_.throw_any_error();
}

void Simulation::schedule(std::function<void()> event) {
  const auto delay = static_cast<std::int64_t>(1 + random_() % on_.longest_delay);
  events_.emplace(now_ + delay, std::move(event));
}

// The first standstill ends the bounded waits. If nothing moves even then, only unbounded ones are
// left.
void Simulation::watch_for_standstill() {
  constexpr std::int64_t patience = 32;
  const std::uint64_t progress = launch_.progress;
  if (std::exchange(seen_progress_, progress) != progress) {
    still_since_ = now_;
    waits_have_expired_ = false;
  } else if (now_ - still_since_ > patience * on_.longest_delay) {
    still_since_ = now_;
    ++standstills_;
    deadlocked_ = std::exchange(waits_have_expired_, true);
  }
}

Simulation::Core& this_core() {
  const executor::BlockRunner* runner = executor::BlockRunner::active();
  auto* const core = dynamic_cast<Simulation::Core*>(runner ? runner->resident() : nullptr);
  if (core == nullptr) throw Error("a group::core function was called outside a core grid");
  return *core;
}

}  // namespace detail

void run_on_cores(const OnGrid& on, std::span<const Coordinate> cores, Extent threads,
                  const std::function<void()>& kernel) {
  lockstep::detail::check_shape({.threads = threads}, detail::executor::BlockRunner::max_threads);
  if (on.longest_delay < 1) {
    throw InputError(detail::text("longest_delay must be at least 1, not ", on.longest_delay));
  }
  std::vector<bool> taken(on.grid.grid().cores());
  for (const Coordinate core : cores) {
    const int index = on.grid.grid().index_of(core);
    if (taken[index]) throw Refused(RepeatedCore{core});
    taken[index] = true;
  }
  detail::Simulation(on, cores, threads, kernel).run();
}

}  // namespace lockstep::group
