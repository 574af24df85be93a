#include "app/case_options.hpp"

#include <set>

#include <fmt/format.h>

#include <lockstep/error.hpp>

namespace lockstep::cli {
namespace {

/// Taken from the options themselves, so that each is a key.
std::vector<CaseKey> case_keys(const CLI::App& command) {
  std::vector<CaseKey> keys;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_lnames().empty() || option == command.get_help_ptr()) continue;
    CaseKey key{option->get_lnames().front()};
    // These say what to do this once.
    if (std::set<std::string>{"set", "folder", "steps", "restart", "overwrite"}.contains(key.name))
      continue;
    if (option->get_type_name() == "FILE") key.kind = CaseKey::Kind::path;
    if (option->get_type_name() == "MESH") key.kind = CaseKey::Kind::mesh;
    if (option->get_items_expected_max() == 0) {
      key.kind = CaseKey::Kind::flag;
    } else {
      key.count = option->get_expected_max() > 1 ? CaseNode::any_count : option->get_type_size();
    }
    if (key.name == "only") key.count = CaseNode::any_count;
    keys.push_back(key);
  }
  return keys;
}

/// Sets the options that the command line left out.
void apply_settings(CLI::App& command, const std::vector<CaseSetting>& settings,
                    MeshRequest& request) {
  for (CaseSetting setting : settings) {
    CLI::Option& option = *command.get_option("--" + setting.key);
    const bool stays_in_tree = option.get_type_name() == "[REGIONS=]EXPR";
    if (option.count() > 0 || setting.values.empty() || stays_in_tree) continue;
    request.places_in_case[setting.key] = setting.origin;
    if (setting.key == "only") setting.values = {fmt::format("{}", fmt::join(setting.values, ","))};
    try {
      option.add_result(setting.values)->run_callback();
    } catch (const std::runtime_error& error) {
      std::string_view problem = error.what();
      if (problem.starts_with(option.get_name())) problem.remove_prefix(option.get_name().size());
      throw InputError(
          fmt::format("{}{}{}", setting.origin, problem.starts_with(' ') ? ":" : "", problem));
    }
  }
}

/// The command `mesh` takes from a case only what makes its mesh.
std::vector<CaseSetting> mesh_settings(const CLI::App& command, const CaseNode& tree) {
  std::vector<CaseSetting> settings;
  for (const CaseKey& key : case_keys(command)) {
    const CaseNode* entry = tree.find(key.name);
    if (entry != nullptr && key.name != "output" && key.name != "json")
      settings.push_back(setting_of(*entry, key));
  }
  return settings;
}

}  // namespace

void take_mesh_or_case(CLI::App& command, const std::string& name,
                       const std::vector<std::string>& assignments, MeshRequest& request) {
  if (is_case_file_name(name)) {
    request.case_file = name;
    request.tree = read_case_file(name);
  }
  for (const std::string& assignment : assignments) apply_assignment(request.tree, assignment);
  const bool is_mesh = command.get_name() == "mesh";
  const bool is_run =
      is_mesh ? kind_of_case(request.tree) == CaseKind::run : command.get_name() == "run";
  const CLI::App& owner = *command.get_parent()->get_subcommand(is_run ? "run" : "solve");
  const std::vector<CaseSetting> settings =
      settings_of(request.tree, case_keys(owner), is_run ? CaseKind::run : CaseKind::solve);
  apply_settings(command, is_mesh ? mesh_settings(command, request.tree) : settings, request);
  if (!request.case_file) {
    if (!request.mesh.empty()) throw InputError("--mesh goes with a case file only");
    request.mesh = name;
  } else if (request.mesh.empty()) {
    throw InputError(name + ": it names no mesh; add a line such as mesh = \"pipe.re2\"");
  }
}

void take_flow_case(CLI::App& command, std::string name,
                    const std::vector<std::string>& assignments, RunRequest& request) {
  if (command.count("--steps") == 0) request.steps.reset();
  // In `--restart CASE.toml`, the option has taken the name.
  if (name.empty() && request.restart) name.swap(*request.restart);
  if (!is_case_file_name(name)) {
    throw InputError("run takes a case file, whose name ends in .toml (see --help)");
  }
  take_mesh_or_case(command, name, assignments, request);
}

}  // namespace lockstep::cli
