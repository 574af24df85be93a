#include "coop/resident_blocks.hpp"

#include <deque>
#include <thread>

#include "coop/runner_pool.hpp"

namespace lockstep::detail::executor {

Resident::Resident(Launch& launch, int block_id, Fiber& scheduler)
    : launch_(launch),
      block_id_(block_id),
      scheduler_(scheduler),
      runner_(runner_pool().borrow()) {}

Resident::~Resident() { runner_pool().hand_back(std::move(runner_)); }

bool Resident::take_turn() {
  if (finished_ || (!started_ && launch_.failed)) return false;
  if (!std::exchange(started_, true)) {
    try {
      fiber_.start(OnHost{}.stack_bytes, main, this);
    } catch (...) {
      launch_.fail();
      finished_ = true;
      return false;
    }
  }
  scheduler_.switch_to(fiber_);
  return !finished_;
}

Fiber& Resident::main(void* resident) noexcept {
  auto& self = *static_cast<Resident*>(resident);
  try {
    self.runner_->run(self.launch_, self.block_id_, &self);
  } catch (...) {
    self.launch_.fail();
  }
  self.finished_ = true;
  return self.scheduler_;
}

void run_resident_blocks(Launch& launch, std::span<const int> block_ids) {
  Fiber scheduler;
  std::deque<Resident> residents;
  for (const int id : block_ids) residents.emplace_back(launch, id, scheduler);
  for (bool waiting = true; waiting; std::this_thread::yield()) {
    waiting = false;
    for (Resident& resident : residents) waiting |= resident.take_turn();
  }
}

}  // namespace lockstep::detail::executor
