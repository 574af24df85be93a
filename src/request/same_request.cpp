#include "request/same_request.hpp"

#include <fmt/ranges.h>

#include <lockstep/agreement.hpp>

namespace lockstep::cli {
namespace {

std::string joined(const std::vector<std::string>& words) {
  return fmt::format("{}", fmt::join(words, " "));
}

std::string any_file(const std::optional<std::string>& path) { return path ? "a file" : ""; }

/// Without the places, which may differ between ranks.
// NOLINTNEXTLINE(misc-no-recursion): a case is a few levels deep.
std::string text_of(const CaseNode& node) {
  std::string text = node.text;
  for (const CaseNode& item : node.items) {
    text += (node.kind == CaseNode::Kind::table ? " " + item.key + "=" : " ") + text_of(item);
  }
  return text;
}

std::string text_of(const MeshRequest& request, const char* key) {
  const CaseNode* entry = request.tree.find(key);
  return entry == nullptr ? "" : text_of(*entry);
}

std::string with_case(const MeshRequest& request, const char* key,
                      std::vector<std::string> options) {
  if (request.tree.find(key) != nullptr) options.insert(options.begin(), text_of(request, key));
  return joined(options);
}

void check_same_tables(const Communicator& ranks, const MeshRequest& request) {
  check_same(ranks, {
                        {"the case file's boundary", text_of(request, "boundary")},
                        {"the case file's list of regions", text_of(request, "region")},
                        {"the case file's list of monitors", text_of(request, "monitor")},
                        {"the list of parameters", text_of(request, "parameters")},
                    });
}

}  // namespace

void check_same_mesh_request(const Communicator& ranks, const MeshRequest& request) {
  check_same(ranks, {
                        {request.option("order"), request.order},
                        {request.option("geometry"), any_file(request.geometry)},
                        {request.option("partition"), request.partition},
                    });
}

void check_same_mesh_changes(const Communicator& ranks, const MeshRequest& request) {
  check_same(ranks, {{request.option("map"), joined(request.map)},
                     {request.option("only"), request.only.value_or("")},
                     {request.option("periodic"), joined(request.periodic)}});
  check_same_tables(ranks, request);
}

// The library compares the options of the solver itself.
void check_same_solve_request(const Communicator& ranks, const SolveRequest& request) {
  check_same(
      ranks,
      {
          {request.option("source"), with_case(request, "source", request.source)},
          {request.option("flux"), joined(request.flux)},
          {request.option("diffusivity"), with_case(request, "diffusivity", request.diffusivity)},
          {request.option("reaction"), with_case(request, "reaction", request.reaction)},
          {request.option("dirichlet"), joined(request.dirichlet)},
          {request.option("neumann"), joined(request.neumann)},
          {request.option("robin"), joined(request.robin)},
          {request.option("exact"), request.exact.value_or("")},
          {request.option("field"), any_file(request.field)},
          {request.option("output"), joined(request.outputs)},
      });
  check_same_tables(ranks, request);
}

void check_same_run_request(const Communicator& ranks, const RunRequest& request) {
  const std::string restart = request.restart == "" ? "given" : any_file(request.restart);
  check_same(ranks,
             {
                 {"the table [flow]", text_of(request, "flow")},
                 {"the table [time]", text_of(request, "time")},
                 {"the table [output]", text_of(request, "output")},
                 {"the table [statistics]", text_of(request, "statistics")},
                 {"the case file's list of scalars", text_of(request, "scalar")},
                 {"the case file's list of pictures", text_of(request, "picture")},
                 {request.option("folder"), request.folder.value_or("")},
                 {request.option("steps"), request.steps ? std::to_string(*request.steps) : ""},
                 {request.option("restart"), restart},
                 {request.option("overwrite"), request.overwrite ? "given" : ""},
             });
  check_same_tables(ranks, request);
}

}  // namespace lockstep::cli
