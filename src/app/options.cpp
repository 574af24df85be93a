#include "app/options.hpp"

#include <charconv>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <lockstep/error.hpp>
#include <lockstep/version.hpp>

#include "app/case_options.hpp"
#include "request/case_lines.hpp"

namespace lockstep::cli {
namespace {

CLI::Option* add_repeatable(CLI::App& command, const char* name, std::vector<std::string>& values,
                            const char* kind, const char* help) {
  return command.add_option(name, values, help)->type_name(kind)->allow_extra_args(false);
}

/// CLI11 would read 010 as octal, and a double through a long double, which rounds twice.
template <class Number>
CLI::Option* add_number(CLI::App& command, const char* name, Number& value, const char* help) {
  constexpr bool whole = std::is_integral_v<Number>;
  const auto parse = [name, &value](const std::string& text) {
    const char* end = text.data() + text.size();
    const auto [stop, error] =
        std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
    if (error == std::errc() && stop == end) return;
    const char* wanted = whole ? "a whole number below 2^31" : "a number such as 1e-8";
    throw InputError(fmt::format("{} takes {}, not '{}'", name, wanted, text));
  };
  return command.add_option_function<std::string>(name, parse, help)
      ->type_name(whole ? "N" : "NUMBER")
      ->default_str(fmt::format("{}", value));
}

CLI::Option* add_choice(CLI::App& command, const char* name, std::string& value,
                        const std::vector<std::string>& choices, const char* help) {
  return command.add_option(name, value, help)
      ->type_name("NAME")
      ->check(CLI::IsMember(choices))
      ->capture_default_str();
}

void add_json_flag(CLI::App& command, bool& json) {
  command.add_flag("--json", json, "Print one JSON object, and nothing else, on standard output");
}

CLI::Option* add_optional(CLI::App& command, const char* name, std::optional<std::string>& value,
                          const char* kind, const char* help) {
  const auto set = [&value](const std::string& text) { value = text; };
  return command.add_option_function<std::string>(name, set, help)->type_name(kind);
}

CLI::Option* add_words(CLI::App& command, const char* name, std::vector<std::string>& values,
                       int count, const char* kind, const char* help) {
  return add_repeatable(command, name, values, kind, help)->type_size(count);
}

void add_mesh_options(CLI::App& command, MeshRequest& request,
                      std::vector<std::string>& assignments, const char* output_help) {
  command.add_option("--mesh", request.mesh, "In place of the case file's mesh")->type_name("MESH");
  add_repeatable(command, "--set", assignments, "KEY=VALUE",
                 "Replace a key of the case, as in parameters.k=2; repeatable");
  add_number(command, "--order", request.order, "Polynomial order, 1 to 15");
  add_optional(command, "--geometry", request.geometry, "FILE",
               "Take the coordinates from a Nek field file");
  add_words(command, "--map", request.map, 3, "X Y Z",
            "Move every point of the mesh by three formulas")
      ->expected(1);
  add_optional(command, "--only", request.only, "REGIONS",
               "Keep a comma list of regions, and drop the rest");
  add_repeatable(command, "--periodic", request.periodic, "A=B",
                 "Join the faces of two labels; repeatable. 'none' drops the file's own links");
  if (output_help != nullptr)
    add_repeatable(command, "--output", request.outputs, "FILE", output_help);
  add_json_flag(command, request.json);
}

void add_execution_options(CLI::App& command, std::string& backend, Execution& execution) {
  command.add_option("--backend", backend, "auto, cuda, cpu, reference or emulate")
      ->capture_default_str();
  add_number(command, "--threads", execution.threads, "CPU threads; 0 is all usable cores");
  command.add_flag_callback(
      "--no-tensor-cores", [&] { execution.tensor_cores = false; },
      "Keep cuda and emulate to plain multiply-adds, which give the same bits");
}

void add_solve_options(CLI::App& command, SolveRequest& request,
                       std::vector<std::string>& assignments) {
  add_mesh_options(command, request, assignments, "Write a .vtu or .f00000 file; repeatable");
  add_optional(command, "--field", request.field, "FILE",
               "A Nek field file; formulas may use its u, v, w, p, t, du_dx and so on");
  add_repeatable(
      command, "--source", request.source, "[REGIONS=]EXPR",
      "f, a formula in x, y, z and pi, for the whole mesh or for some regions; 1 by default");
  add_words(command, "--flux", request.flux, 3, "FX FY FZ", "The three components of F")
      ->expected(1);
  add_repeatable(command, "--diffusivity", request.diffusivity, "[REGIONS=]EXPR",
                 "a > 0; 1 by default");
  add_repeatable(command, "--reaction", request.reaction, "[REGIONS=]EXPR", "c >= 0; 0 by default");
  add_repeatable(command, "--dirichlet", request.dirichlet, "LABELS=EXPR",
                 "u on the faces of a comma list of labels, or of 'all'; repeatable");
  add_repeatable(command, "--neumann", request.neumann, "LABELS=EXPR",
                 "The outward flux on such faces; repeatable");
  add_words(command, "--robin", request.robin, 2, "LABELS=H AMBIENT",
            "That flux is H (AMBIENT - u); repeatable");
  add_optional(command, "--exact", request.exact, "EXPR",
               "Report the largest error against this solution");

  SolveOptions& options = request.options;
  add_number(command, "--tol", options.tolerance,
             "Stop when the error is under this times u's range");
  add_choice(command, "--criterion", request.criterion, {"error", "residual"},
             "With residual, stop when |r| <= tol |b| instead");
  add_number(command, "--abs-tol", options.absolute_tolerance, "Stop also when |r| <= this");
  add_number(command, "--max-iterations", options.max_iterations, "Give up after so many");
  command.add_flag("--balance", options.balance,
                   "Remove a gross net source where no Dirichlet face or reaction can hold it");
  add_choice(command, "--preconditioner", request.preconditioner, {"multigrid", "jacobi"},
             "The preconditioner of conjugate gradients");
  add_choice(command, "--smoother", request.smoother, {"schwarz", "jacobi"},
             "What multigrid's Chebyshev smoother is built on");
  add_execution_options(command, request.backend, options.execution);
}

void add_run_options(CLI::App& command, RunRequest& request,
                     std::vector<std::string>& assignments) {
  add_optional(command, "--folder", request.folder, "DIR",
               "Where the outputs go; by default the case file's name without .toml");
  add_number(command, "--steps", request.steps.emplace(), "Stop after so many more steps")
      ->default_str("");
  add_optional(command, "--restart", request.restart, "[FILE]",
               "Go on from the folder's checkpoint, or from this one")
      ->expected(0, 1);
  command.add_flag("--overwrite", request.overwrite, "Replace the run that the folder holds");
  add_optional(command, "--wall-time", request.wall_time, "TIME",
               "Save and stop after this long: seconds, or as in 90m, 2h or 1:30:00");
  add_mesh_options(command, request, assignments, nullptr);
  add_execution_options(command, request.backend, request.execution);
}

void add_rank_options(CLI::App& command, MeshRequest& request, RankOptions& options) {
  const char* group = "Under mpirun";
  add_choice(command, "--transport", options.transport, {"auto", "mpi", "nvshmem", "two-sided"},
             "What carries values between ranks")
      ->group(group);
  add_choice(command, "--partition", request.partition, {"auto", "metis", "blocks", "random"},
             "How elements are dealt out to ranks")
      ->group(group);
  add_number(command, "--timeout", options.timeout_seconds,
             "Seconds for which a rank may stay silent")
      ->default_str("")
      ->group(group);
}

}  // namespace

Invocation parse_command_line(int argc, char** argv) {
  CLI::App app("Spectral-element solves and flows with the same bits on every CPU and GPU.",
               "lockstep");
  app.set_version_flag("--version", fmt::format("lockstep {}, arithmetic version {}", version(),
                                                arithmetic_version));
  app.require_subcommand(0, 1);
  const std::string meshes =
      "A .re2, .rea, .nmsh or .msh file, box:NXxNYxNZ or kershaw:N:EPS; or CASE.toml";
  Invocation wanted;

  CLI::App* solve = app.add_subcommand("solve", "Solve -div(a grad u - F) + c u = f on a mesh");
  std::string mesh_or_case;
  std::vector<std::string> assignments;
  solve->add_option("MESH", mesh_or_case, meshes)->required();
  add_solve_options(*solve, wanted.solve, assignments);
  add_rank_options(*solve, wanted.solve, wanted.ranks);

  CLI::App* run = app.add_subcommand("run", "Advance an incompressible flow in time");
  run->add_option("CASE", mesh_or_case, "A .toml file with the tables [flow] and [time]");
  add_run_options(*run, wanted.run, assignments);
  add_rank_options(*run, wanted.run, wanted.ranks);

  CLI::App* plot = app.add_subcommand("plot", "Draw a run's history and profiles as PNG files");
  plot->add_option("FOLDER", wanted.folder_to_plot, "The folder of a run")->required();

  CLI::App* mesh = app.add_subcommand("mesh", "Describe, check or convert a mesh");
  mesh->add_option("MESH", mesh_or_case, meshes)->required();
  add_mesh_options(*mesh, wanted.mesh, assignments,
                   "Write a .vtu, .nmsh or .f00000 file; repeatable");

  CLI::App* verify =
      app.add_subcommand("verify", "Show that every backend here gives the same bits");
  add_json_flag(*verify, wanted.verify_as_json);

  for (CLI::App* command : {&app, solve, run, plot, mesh, verify}) {
    command->add_flag("--no-mpi", wanted.ranks.no_mpi, "Run alone, as a task of a farm does")
        ->group("Under mpirun");
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request_for_help) {
    if (!is_left_to_first_rank()) app.exit(request_for_help);
    return wanted;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{} (see --help)", error.what()));
  }
  if (app.get_subcommands().empty()) {
    throw InputError("name a command: solve, run, plot, mesh or verify (see --help)");
  }
  if (solve->parsed()) take_mesh_or_case(*solve, mesh_or_case, assignments, wanted.solve);
  if (mesh->parsed()) take_mesh_or_case(*mesh, mesh_or_case, assignments, wanted.mesh);
  if (run->parsed()) take_flow_case(*run, mesh_or_case, assignments, wanted.run);
  const MeshRequest& on_ranks =
      run->parsed() ? static_cast<MeshRequest&>(wanted.run) : wanted.solve;
  check_key(on_ranks, "timeout", [&] { check_timeout(wanted.ranks); });
  using Command = Invocation::Command;
  wanted.command = solve->parsed()  ? Command::solve
                   : run->parsed()  ? Command::run
                   : plot->parsed() ? Command::plot
                   : mesh->parsed() ? Command::mesh
                                    : Command::verify;
  return wanted;
}

}  // namespace lockstep::cli
