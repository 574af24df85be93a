// Waiting for other ranks, and finding the one that is at fault.
//
// A rank that waits long asks the awaited one for a sign of life, and answers such questions
// itself. Silence alone proves nothing, as a healthy rank may be in its own code. The wait fails if
// a rank has died, has left, or waits in a circle, or at a deadline that the user has set. Only a
// rank that waits directly for the silent one reaches that deadline, and it tells all the others.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "comm/failure.hpp"
#include "comm/processes.hpp"
#include "comm/transport.hpp"

namespace lockstep::internal {

/// Host memory through which kernels that wait for peers and their host tell each other to stop.
struct Alarm {
  std::uint32_t give_up;
  std::uint32_t expired;  ///< Set after the two below.
  std::int32_t awaited_rank;
  std::uint64_t round;
  std::int32_t late_rank_plus_one;  ///< Of a wait that is long but goes on; else 0.
  std::uint64_t late_round;
};

/// Leaves out long gaps between readings, in which this process was itself suspended.
class Stopwatch {
 public:
  double seconds();

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
  double seconds_ = 0;
};

class Watch {
 public:
  Watch(std::shared_ptr<MessageTransport> transport, double timeout_seconds);

  /// Polls `done`, which `rank` must make true. Throws once any rank has failed or fallen silent.
  template <class Done>
  void wait_for(int rank, Round round, const Done& done) {
    for (int spin = 0; spin <= spins_; ++spin) {
      if (done()) return;
    }
    for (Wait wait{rank, round}; !done(); check()) pause(wait);
  }

  /// Throws if a failure is known, a kernel's wait has expired, or MPI has ended.
  void check();
  /// Throws only in the last case, in which the shared windows are gone too.
  void check_is_open() const;
  /// For a host whose kernels may be waiting: answers questions, and asks theirs. A failure ends
  /// their waits, and is thrown by the next `check`.
  void follow_kernels();
  /// For a rank that makes no more calls. Poll it until it is true, which is once all have left.
  bool leave();
  /// Tells all ranks, unless an earlier failure is known.
  void announce(const Failure& failure);
  /// For a blocking call that never returned. It still holds the transport, which is not used
  /// again.
  void lose_transport(const Failure& failure);

  /// Waits may spin briefly before they give way, as every rank has a core.
  void allow_spinning() { spins_ = 200; }
  void look_after(NodeProcesses processes) { processes_ = std::move(processes); }
  /// For tests: has a wait ask at least this often.
  void ask_every(double seconds) { question_seconds_ = std::min(question_seconds_, seconds); }
  /// From now on kernels wait for peers too.
  void listen_to(std::shared_ptr<Alarm> alarm) { alarms_.push_back(std::move(alarm)); }

  bool failed() const { return failure_.has_value(); }
  bool transport_is_lost() const { return transport_is_lost_; }

  /// How a failed run ends.
  struct Ending {
    bool in_order = false;  ///< Whether all ranks came, and so can end MPI together.
    bool speaks = false;    ///< True on one rank.
  };
  /// Waits until every rank that still answers has called this, and picks one to report.
  Ending settle(const Failure& own);

 private:
  enum class Notice : char { question, answer, parting, failure, settling, speaking };

  struct Wait {
    int rank;
    Round round;
    double head_start = 0;  ///< What a kernel has waited already.
    Stopwatch clock{};
    double last_heard = 0;
    double last_asked = 0;
    double last_looked = 0;  ///< For dead processes.
    bool unanswered = false;
    std::vector<int> chain{};  ///< That of the last answer, while it is recent.
    int circular_answers = 0;  ///< In a row.
    int parting_answers = 0;
  };

  struct Answer {
    bool has_come = false;
    bool has_left = false;
    std::vector<int> chain{};  ///< Whom the sender waits for, whom that one waits for, and so on.
  };

  /// Asks when it is time to, and announces a wait that can never end.
  void inquire(Wait& wait, double waited);
  void weigh_answer(Wait& wait);
  void answer(int asker, const Wait* own);
  void take_answer(int sender, bool has_left, std::string_view body);

  /// Reads the notices that have come, and answers questions.
  void attend(const Wait* own = nullptr);
  void pause(Wait& wait);
  [[noreturn]] void blame(const Wait& wait, Failure::Kind kind, const std::string& text);
  void record(const Failure& failure);
  void send(int rank, Notice kind, const std::string& body = "");
  void send_to_all(Notice kind, const std::string& body = "");
  template <class Done>
  void attend_until(double seconds, const Done& done);
  double longest_silence() const;

  std::shared_ptr<MessageTransport> transport_;
  double timeout_;
  double question_seconds_ = std::min(1.0, timeout_ / 8);
  int spins_ = 0;
  std::vector<std::shared_ptr<Alarm>> alarms_;
  std::optional<Failure> failure_;
  bool transport_is_lost_ = false;
  bool is_leaving_ = false;
  NodeProcesses processes_;
  std::optional<Wait> kernel_wait_;
  std::vector<Answer> answers_;
  std::vector<bool> is_settling_;
  int lowest_speaker_;
};

}  // namespace lockstep::internal
