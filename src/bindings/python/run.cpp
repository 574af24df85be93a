// lockstep.run.
#include <utility>

#include "bindings/python/bindings.hpp"
#include "bindings/python/ranks.hpp"
#include "bindings/python/request.hpp"
#include "request/run/run_job.hpp"

namespace lockstep::python {
namespace {

/// Returns the report and the notes. Ctrl-C, or an error in `progress`, first brings a checkpoint.
nb::tuple run(nb::handle given, const Communicator& ranks, nb::handle make_space,
              nb::handle progress) {
  check_mpi_is_running(ranks);
  const cli::RunRequest request = run_request_of(given);
  std::optional<cli::RunJob> job;
  without_gil([&] { job.emplace(request, ranks); });
  const auto space = nb::cast<Space>(make_space());
  std::vector<std::string> notes;
  Objection objection;
  const cli::Report report = objection.guard([&] {
    ReleasedGil gil;
    bool has_objected = false;
    const auto attend = [&](const auto& work) {
      if (std::exchange(has_objected, true)) return;
      gil.with_gil([&] {
        objection.listen_to([&] {
          work();
          has_objected = false;
        });
      });
    };
    const cli::RunHooks hooks{[&] {
                                attend(check_signals);
                                return has_objected;
                              },
                              [&](const cli::RunProgress& now) {
                                if (!progress.is_none())
                                  attend([&] { progress(FlowStep(now.step)); });
                              },
                              [&](const std::string& note) { notes.push_back(note); }};
    cli::Report done = with_case_lines(request, [&] { return job->run(space, hooks); });
    objection.share(ranks);
    return done;
  });
  return nb::make_tuple(report_to_python(report), to_python(notes));
}

}  // namespace

void bind_run(nb::module_& module) {
  module.def("run", run, "request"_a, "ranks"_a, "make_space"_a, "progress"_a.none());
}

}  // namespace lockstep::python
