// Python's errors and Ctrl-C on several ranks: what stops one rank stops all, at the same place, so
// that their communicator stays usable.
#pragma once

#include <exception>
#include <string_view>

#include <lockstep/communicator.hpp>

#include "bindings/python/interpreter.hpp"

namespace lockstep::python {

/// How the message begins that other ranks get for a KeyboardInterrupt.
inline constexpr std::string_view interrupted = "stopped by Ctrl-C";

/// MPI would abort the process on a call after its end. Needs the GIL.
void check_mpi_is_running(const Communicator& ranks);

/// What one rank has against going on.
class Objection {
 public:
  /// Keeps what `work` throws. Needs the GIL.
  template <class Work>
  void listen_to(const Work& work) {
    try {
      work();
    } catch (...) {
      keep_current_exception();
    }
  }

  /// Collective. Throws an Error on all ranks if any has an objection. Call it without the GIL.
  void share(const Communicator& ranks) const;

  /// Runs work that calls `share`. If that throws, a rank that objected gets its own exception.
  template <class Work>
  auto guard(const Work& work) const {
    try {
      return work();
    } catch (const Error&) {
      if (own_) std::rethrow_exception(own_);
      throw;
    }
  }

 private:
  void keep_current_exception();

  std::exception_ptr own_;
  std::exception_ptr for_others_;
};

/// Collective. Runs work that needs the GIL and talks to no other rank, and attends to signals.
template <class Work>
void together(const Communicator& ranks, const Work& work) {
  if (ranks.size() == 1) return work();
  check_mpi_is_running(ranks);
  Objection objection;
  objection.listen_to([&] {
    work();
    check_signals();
  });
  objection.guard([&] { without_gil([&] { objection.share(ranks); }); });
}

}  // namespace lockstep::python
