// Between the package's Python code and what it shares with the command line.
#pragma once

#include "bindings/python/interpreter.hpp"
#include "request/case_lines.hpp"
#include "request/inputs.hpp"
#include "request/report.hpp"
#include "request/run/run_request.hpp"

namespace lockstep::python {

/// From a lockstep._request.Request.
cli::SolveRequest request_of(nb::handle given);
/// From a lockstep._flow_request.FlowRequest.
cli::RunRequest run_request_of(nb::handle given);

/// Runs `work`. An InputError about a value of the case file gains its line.
template <class Request, class Work>
auto with_case_lines(const Request& request, const Work& work) try {
  return work();
} catch (const InputError& error) {
  throw InputError(cli::with_case_line(request, error.what()));
}

/// The same files after a change of the working directory.
cli::Inputs with_absolute_paths(cli::Inputs inputs);

/// Collective. If the set-up fails, it first warns of the mesh's notes, which may explain that.
std::optional<Space> space_in_shares(const cli::SolveRequest& request, const Communicator& ranks);

nb::object report_to_python(const cli::Report& report);

}  // namespace lockstep::python
