#include "group/simulation.hpp"

#include <utility>
#include <vector>

#include <lockstep/coop/float_mode.hpp>
#include <lockstep/group/refusals.hpp>

#include "coop/runner_pool.hpp"
#include "group/text.hpp"

namespace lockstep::group {
namespace detail {

Simulation::Core::Core(Simulation& simulation, Coordinate position, int block_id)
    : simulation_(simulation),
      position_(position),
      block_id_(block_id),
      runner_(executor::runner_pool().borrow()) {}

Simulation::Core::~Core() { executor::runner_pool().hand_back(std::move(runner_)); }

void Simulation::Core::send(std::function<void()> arrive) {
  simulation_.schedule([this, arrive = std::move(arrive)] {
    arrive();
    --messages_under_way_;
    simulation_.note_progress();
  });
  ++messages_under_way_;
}

void Simulation::Core::take_turn() {
  if (!started_) {
    if (simulation_.launch_.failed) return;
    fiber_.start(OnHost{}.stack_bytes, main, this);
    started_ = true;
  }
  simulation_.scheduler_.switch_to(fiber_);
  if (!finished_) simulation_.schedule([this] { take_turn(); });
}

std::byte* Simulation::Core::memory() { return simulation_.cores().memory(position_).data(); }

bool Simulation::Core::give_way() {
  fiber_.switch_to(simulation_.scheduler_);
  return !simulation_.deadlocked_ && !simulation_.launch_.failed;
}

executor::Fiber& Simulation::Core::main(void* core) noexcept {
  auto& self = *static_cast<Core*>(core);
  try {
    self.runner_->run(self.simulation_.launch_, self.block_id_, &self);
  } catch (...) {
    self.simulation_.fail();
  }
  self.finished_ = true;
  return self.simulation_.scheduler_;
}

Simulation::Simulation(const OnGrid& on, std::span<const Coordinate> cores, Extent threads,
                       const std::function<void()>& kernel)
    : on_(on),
      launch_{{.seed = on.seed, .stack_bytes = on.stack_bytes},
              {cores.size(), threads, on.grid.grid().hardware().local_bytes},
              [](const void* body) { (*static_cast<const std::function<void()>*>(body))(); },
              &kernel},
      random_(on.seed) {
  executor::BlockRunner::check_can_start(launch_.options);
  for (const Coordinate position : cores) {
    Core& core = cores_.emplace_back(*this, position, static_cast<int>(cores_.size()));
    schedule([&core] { core.take_turn(); });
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
      fail();
    }
    watch_for_standstill();
  }
  if (error_) std::rethrow_exception(error_);
  if (launch_.fault) std::rethrow_exception(launch_.fault);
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

void Simulation::fail() {
  if (!launch_.failed.exchange(true)) error_ = std::current_exception();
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
