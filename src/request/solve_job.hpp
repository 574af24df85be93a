// A solve as the command line and Python run it, from the request to the output files. All calls
// are collective.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "request/inputs.hpp"
#include "request/outputs.hpp"
#include "request/problem_formulas.hpp"
#include "request/report.hpp"
#include "request/stopwatch.hpp"

namespace lockstep::cli {

struct Outcome {
  Solution solution;
  std::optional<double> error = {};  ///< If there is an exact solution.
  Report monitors = Report::object();
  FieldFileOptions field_options = {};
  /// The files that were written, if the solve did not converge.
  std::vector<std::string> attempts = {};
  /// Why each output that is missing could not be written.
  std::vector<std::string> write_failures = {};

  /// With advice, which names the two options as the caller spells them, and with the attempts.
  std::string why_not_converged(std::string_view tol, std::string_view max_iterations) const;
};

class SolveJob {
 public:
  /// Refuses all that it can without the mesh. `earlier` are the inputs of a space that exists.
  SolveJob(const SolveRequest& request, const Communicator& ranks, const Inputs& earlier = {});

  const Inputs& inputs() const { return inputs_; }
  PosedProblem pose(const Space& space, const Replacements& replacements = {}) const {
    return formulas_->on(space, replacements);
  }

  /// Solves, and writes the outputs. One that fails costs neither the solution nor the others.
  Outcome run(const Space& space, const PosedProblem& posed,
              std::function<void(const Progress&)> on_progress) const;

 private:
  void write_outputs(Outcome& outcome) const;
  void read_monitors(const PosedProblem& posed, Outcome& outcome) const;

  Stopwatch since_start_;
  Inputs inputs_;
  std::unique_ptr<ProblemFormulas> formulas_;
  SolveOptions options_;
  std::vector<Output> outputs_;
  std::map<std::string, Output> tables_;  ///< By the name of their monitor.
};

}  // namespace lockstep::cli
