// A run of a flow, from the request to the folder and the report. All calls are collective.
#pragma once

#include <memory>

#include "request/inputs.hpp"
#include "request/report.hpp"
#include "request/run/flow_case.hpp"
#include "request/run/recorder.hpp"
#include "request/stopwatch.hpp"

namespace lockstep::cli {

struct RunProgress {
  const FlowStep& step;
  double end;
  double seconds_left;  ///< Until the end, or the last step that was asked for.
};

struct RunHooks {
  /// Asked on each rank between steps. If any says so, all stop at the same step.
  std::function<bool()> should_stop = [] { return false; };
  // On the first rank.
  std::function<void(const RunProgress&)> on_step = [](const RunProgress&) {};
  NoteHandler on_note = [](const std::string&) {};
};

class RunJob {
 public:
  /// Refuses all that it can without the mesh, and locks the folder. It refers to the request. The
  /// wall time counts from `watch`.
  RunJob(const RunRequest& request, const Communicator& ranks, Stopwatch watch = {});

  const Inputs& inputs() const { return inputs_; }

  /// Call it once. Throws FlowFailure on all ranks, with word of the checkpoint that is left.
  Report run(const Space& space, const RunHooks& hooks);

 private:
  enum class Stop { none, end, steps, wall_time, asked };

  Stop advance(Flow& flow, Recorder& recorder, const RunHooks& hooks);
  Stop reason_to_stop(const Flow& flow, const RunHooks& hooks, double seconds_to_save) const;
  double seconds_left(const FlowStep& step, double recent_seconds_per_step) const;
  std::vector<std::string> opening_notes(const Flow& flow) const;
  std::string closing_note(Stop stop, const FlowStep& step) const;
  Report describe_run(const Space& space, const Flow& flow) const;

  const RunRequest& request_;
  Communicator ranks_;
  Stopwatch watch_;
  double wall_seconds_ = HUGE_VAL;
  std::unique_ptr<FlowCase> case_;
  Inputs inputs_;
  std::unique_ptr<FolderClaim> claim_;
  double setup_seconds_ = 0;
  double step_seconds_ = 0;
  std::int64_t steps_taken_ = 0;
};

}  // namespace lockstep::cli
