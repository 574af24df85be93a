// Attends to Python while a solve runs without the GIL: to Ctrl-C, and to the caller's callback.
#pragma once

#include <chrono>

#include <lockstep/solve.hpp>

#include "bindings/python/ranks.hpp"

namespace lockstep::python {

class Watcher {
 public:
  /// `callback` may be None.
  Watcher(const Communicator& ranks, nb::handle callback) : ranks_(ranks), callback_(callback) {}

  /// Runs the whole solve. What stopped it leaves as the exception that it was.
  template <class Work>
  auto guard(const Work& work) const {
    return objection_.guard(work);
  }

  /// Collective. For `on_progress`: throws on all ranks if one was interrupted or its callback
  /// raised.
  void attend(ReleasedGil& gil, const Progress& progress) {
    const Clock::time_point now = Clock::now();
    if (!callback_.is_none() || now - last_look_ >= interval) {
      last_look_ = now;
      gil.with_gil([&] { objection_.listen_to([&] { look(progress); }); });
    }
    objection_.share(ranks_);
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// A busy Python thread keeps the GIL for 5 ms, so it is not asked for in every iteration.
  static constexpr std::chrono::milliseconds interval{50};

  void look(const Progress& progress) const {
    check_signals();
    if (!callback_.is_none()) callback_(nb::cast(progress, nb::rv_policy::copy));
  }

  const Communicator& ranks_;
  nb::handle callback_;
  Objection objection_;
  Clock::time_point last_look_ = Clock::now();
};

}  // namespace lockstep::python
