// Lets Python's threads use an object one at a time.
#pragma once

#include <chrono>
#include <mutex>
#include <thread>

#include <lockstep/error.hpp>

#include "bindings/python/interpreter.hpp"

namespace lockstep::python {

/// For std::scoped_lock, by a thread that holds the GIL.
class Turns {
 public:
  /// Waits without the GIL, and can be interrupted.
  void lock() {
    if (user_ == std::this_thread::get_id()) {
      throw InputError("an object cannot be used by the callback of its own call");
    }
    if (!mutex_.try_lock()) {
      constexpr std::chrono::milliseconds patience{50};
      while (!without_gil([&] { return mutex_.try_lock_for(patience); })) {
        check_signals();
      }
    }
    user_ = std::this_thread::get_id();
  }

  void unlock() {
    user_ = {};
    mutex_.unlock();
  }

 private:
  std::timed_mutex mutex_;
  std::thread::id user_;  ///< The GIL guards it.
};

}  // namespace lockstep::python
