// The subcommands of the lockstep program, apart from how their options are parsed.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <lockstep/solve.hpp>

#include "app/case/case_file.hpp"

namespace lockstep::cli {

enum class ExitStatus { done = 0, failed = 1, bad_input = 2, not_converged = 3 };

struct MeshRequest {
  std::string mesh;
  int order = 7;
  std::optional<std::string> case_file;
  std::optional<std::string> field;
  std::optional<std::string> geometry;
  std::string partition = "metis";
  std::vector<std::string> outputs;
  bool json = false;
  std::map<std::string, std::string> places_in_case;

  /// For messages: the option, or the line of the case file that stands for it.
  std::string origin(const std::string& key) const {
    const auto found = places_in_case.find(key);
    return found == places_in_case.end() ? "--" + key : found->second;
  }
};

struct SolveRequest : MeshRequest {
  std::string source = "1";
  std::vector<std::string> flux{"0", "0", "0"};
  std::string diffusivity = "1";
  std::string reaction = "0";
  std::vector<std::string> dirichlet;  ///< Each is LABELS=EXPR.
  std::vector<std::string> neumann;
  std::optional<std::string> exact;
  std::string preconditioner = "multigrid";
  std::string smoother = "schwarz";
  std::string backend = "auto";
  SolveOptions options;

  std::vector<CaseCondition> boundary;
};

ExitStatus run_mesh(const MeshRequest& request);
ExitStatus run_solve(const SolveRequest& request, const Communicator& ranks);
ExitStatus run_verify(bool json);

}  // namespace lockstep::cli
