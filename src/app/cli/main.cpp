// The command line, and the one place where exceptions become messages and exit statuses.
#include <charconv>
#include <csignal>
#include <cstdio>
#include <exception>
#include <new>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <lockstep/error.hpp>
#include <lockstep/version.hpp>

#include "app/atomic_file.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/ranks.hpp"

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

void add_mesh_options(CLI::App& command, MeshRequest& request) {
  command.add_option("MESH", request.mesh, "A .re2 or .nmsh file, box:NXxNYxNZ or kershaw:N:EPS")
      ->required();
  add_number(command, "--order", request.order, "Polynomial order, 1 to 15");
  add_repeatable(command, "--output", request.outputs, "FILE", "Write a .vtu file; repeatable");
  add_json_flag(command, request.json);
}

void add_solve_options(CLI::App& command, SolveRequest& request) {
  const auto add_formula = [&](const char* name, auto& text, const char* help) {
    return command.add_option(name, text, help)->type_name("EXPR");
  };
  add_mesh_options(command, request);
  add_formula("--source", request.source, "f, a formula in x, y, z and pi")->capture_default_str();
  add_formula("--flux", request.flux, "The three components of F")
      ->type_name("FX FY FZ")
      ->type_size(3)
      ->expected(1)
      ->allow_extra_args(false);
  add_formula("--diffusivity", request.diffusivity, "a > 0")->capture_default_str();
  add_formula("--reaction", request.reaction, "c >= 0")->capture_default_str();
  add_repeatable(command, "--dirichlet", request.dirichlet, "LABELS=EXPR",
                 "u on the faces of a comma list of labels, or of 'all'; repeatable");
  add_repeatable(command, "--neumann", request.neumann, "LABELS=EXPR",
                 "The outward flux on such faces; repeatable");
  command
      .add_option_function<std::string>(
          "--exact", [&](const std::string& text) { request.exact = text; },
          "Report the largest error against this solution")
      ->type_name("EXPR");

  SolveOptions& options = request.options;
  add_number(command, "--tol", options.tolerance, "Stop when |r| <= this times |b|");
  add_number(command, "--abs-tol", options.absolute_tolerance, "Or when |r| <= this");
  add_number(command, "--max-iterations", options.max_iterations, "Give up after so many");
  add_choice(command, "--preconditioner", request.preconditioner, {"multigrid", "jacobi"},
             "The preconditioner of conjugate gradients");
  add_choice(command, "--smoother", request.smoother, {"schwarz", "jacobi"},
             "What multigrid's Chebyshev smoother is built on");
  command.add_option("--backend", request.backend, "auto, cuda, cpu, reference or emulate")
      ->capture_default_str();
  add_number(command, "--threads", options.execution.threads, "CPU threads; 0 is all usable cores");
  command.add_flag_callback(
      "--no-tensor-cores", [&] { options.execution.tensor_cores = false; },
      "Keep cuda and emulate to plain multiply-adds, which give the same bits");
}

void add_rank_options(CLI::App& command, SolveRequest& request, RankOptions& options) {
  const char* group = "Under mpirun";
  add_choice(command, "--transport", options.transport, {"auto", "mpi", "nvshmem", "two-sided"},
             "What carries values between ranks")
      ->group(group);
  add_choice(command, "--partition", request.partition, {"metis", "blocks", "random"},
             "How elements are dealt out to ranks")
      ->group(group);
  add_number(command, "--timeout", options.timeout_seconds, "Seconds to wait for another rank")
      ->group(group);
}

ExitStatus parse_and_run(int argc, char** argv) {
  CLI::App app("Spectral-element solves with the same bits on every CPU and GPU.", "lockstep");
  app.set_version_flag("--version", fmt::format("lockstep {}, arithmetic version {}", version(),
                                                arithmetic_version));
  app.require_subcommand(0, 1);

  SolveRequest solve_request;
  CLI::App* solve = app.add_subcommand("solve", "Solve -div(a grad u - F) + c u = f on a mesh");
  add_solve_options(*solve, solve_request);
  RankOptions rank_options;
  add_rank_options(*solve, solve_request, rank_options);
  MeshRequest mesh_request;
  CLI::App* mesh = app.add_subcommand("mesh", "Describe, check or convert a mesh");
  add_mesh_options(*mesh, mesh_request);
  bool verify_as_json = false;
  CLI::App* verify =
      app.add_subcommand("verify", "Show that every backend here gives the same bits");
  add_json_flag(*verify, verify_as_json);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request_for_help) {
    if (is_first_process()) app.exit(request_for_help);
    return ExitStatus::done;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{} (see --help)", error.what()));
  }
  if (solve->parsed()) {
    const bool may_use_gpu = solve_request.backend == "auto" || solve_request.backend == "cuda";
    return run_on_ranks(rank_options, may_use_gpu,
                        [&](const Communicator& ranks) { return run_solve(solve_request, ranks); });
  }
  if (!is_first_process()) return ExitStatus::done;
  if (mesh->parsed()) return run_mesh(mesh_request);
  if (verify->parsed()) return run_verify(verify_as_json);
  throw InputError("name a command: solve, mesh or verify (see --help)");
}

ExitStatus fail(ExitStatus status, const char* message) {
  // Every rank has met this error. One that failed sooner would have mpirun silence the first.
  if (!is_first_process()) return ExitStatus::done;
  std::fprintf(stderr, "lockstep: %s\n", message);
  return status;
}

/// mpirun ends the other ranks by SIGTERM when one dies.
void discard_outputs_on_signals() {
  for (const int number : {SIGHUP, SIGINT, SIGTERM}) {
    const auto before = std::signal(number, [](int caught) {
      AtomicFile::discard_all();
      std::signal(caught, SIG_DFL);
      std::raise(caught);
    });
    if (before == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

ExitStatus run(int argc, char** argv) {
  discard_outputs_on_signals();
  try {
    const ExitStatus status = parse_and_run(argc, argv);
    if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
    return status;
  } catch (const InputError& error) {
    return fail(ExitStatus::bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return fail(ExitStatus::failed, "out of memory");
  } catch (const std::exception& error) {
    return fail(ExitStatus::failed, error.what());
  }
}

}  // namespace
}  // namespace lockstep::cli

int main(int argc, char** argv) { return static_cast<int>(lockstep::cli::run(argc, argv)); }
