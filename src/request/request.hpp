// What the command line, a case file or a Python call asks for.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <lockstep/solve.hpp>

#include "request/case/case_file.hpp"

namespace lockstep::cli {

struct MeshRequest {
  std::string mesh;
  int order = 7;
  std::optional<std::string> case_file;
  std::optional<std::string> field;
  std::optional<std::string> geometry;
  std::vector<std::string> map;  ///< Formulas for x, y and z, or none.
  std::optional<std::string> only;
  std::vector<std::string> periodic;  ///< Each is A=B, or none.
  std::string partition = "auto";
  std::vector<int> ranks_of_elements;  ///< If there are any, METIS is not asked.
  std::vector<std::string> outputs;
  bool json = false;
  /// The whole case. Its tables, source, diffusivity and reaction are read from here.
  CaseNode tree;
  std::map<std::string, std::string> places_in_case;
  bool from_python = false;

  /// For messages: how the caller would give this key.
  std::string option(const std::string& key) const { return from_python ? key + "=" : "--" + key; }

  /// For messages: the option, or the line of the case file that stands for it.
  std::string origin(const std::string& key) const {
    const auto found = places_in_case.find(key);
    if (found != places_in_case.end()) return found->second;
    return from_python ? key : option(key);
  }
};

struct SolveRequest : MeshRequest {
  /// Each is EXPR or REGIONS=EXPR.
  std::vector<std::string> source;
  std::vector<std::string> diffusivity;
  std::vector<std::string> reaction;
  std::vector<std::string> flux{"0", "0", "0"};
  std::vector<std::string> dirichlet;  ///< Each is LABELS=EXPR.
  std::vector<std::string> neumann;
  std::vector<std::string> robin;  ///< LABELS=H and AMBIENT, in turn.
  std::optional<std::string> exact;
  std::string criterion = "error";
  std::string preconditioner = "multigrid";
  std::string smoother = "schwarz";
  std::string backend = "auto";
  SolveOptions options;
};

}  // namespace lockstep::cli
