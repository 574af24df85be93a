#include "app/ranks.hpp"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <optional>
#include <string_view>
#include <thread>

#include <lockstep/coop/device.hpp>
#include <lockstep/job.hpp>

namespace lockstep::cli {

using namespace std::chrono_literals;

namespace {

using Command = std::function<ExitStatus(const Communicator&)>;

/// Time enough for a launcher to end all ranks once one has failed.
constexpr auto launcher_delay = 3s;

/// Time enough for MPI to end a run that has failed.
constexpr double failed_ending_seconds = 30;

bool is_in_environment(const char* name, std::string_view value) {
  const char* found = std::getenv(name);
  return found != nullptr && found == value;
}

void say(const char* message) { std::fprintf(stderr, "lockstep: %s\n", message); }

ExitStatus status_of(const job::Ending& ending) {
  return ending.bad_input ? ExitStatus::bad_input : ExitStatus::failed;
}

/// Call it in a catch block.
job::Ending settle(const Communicator& ranks, const RankOptions& options) {
  job::Ending ending = job::settle(ranks);
  if (ending.bad_input) ending.message = options.explain(ending.message);
  if (ending.speaks) say(ending.message.c_str());
  return ending;
}

/// For ranks that cannot reach each other. Rank 0 speaks and exits, and so has the launcher end the
/// rest. If that does not happen, rank 1 speaks, and then any that is left.
[[noreturn]] void exit_in_turn(const std::string& message, ExitStatus status) {
  let_first_rank_speak();
  if (!message.empty()) say(message.c_str());
  std::_Exit(static_cast<int>(status));
}

/// For the calls of MPI that only the main thread may make, and that wait without a deadline.
void run_or_exit(const std::function<void()>& call, double seconds, const std::string& message,
                 ExitStatus status) {
  std::jthread watchdog;
  std::promise<void> finished;  // Its destruction releases the watchdog.
  watchdog = std::jthread([&, released = finished.get_future()] {
    // Counting the waits leaves out any time for which this process was suspended.
    for (auto waited = 0ms; released.wait_for(50ms) != std::future_status::ready; waited += 50ms) {
      if (waited > std::chrono::duration<double>(seconds)) exit_in_turn(message, status);
    }
  });
  call();
}

double patience(const RankOptions& options) { return std::max(30.0, 3 * options.timeout_seconds); }

CommunicatorOptions parse(const RankOptions& options) {
  const CommunicatorOptions parsed{parse_transport(options.transport), options.timeout_seconds};
  check_options(parsed);
  return parsed;
}

ExitStatus run_and_flush(const Command& command, const Communicator& ranks) {
  const ExitStatus status = command(ranks);
  if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
  return status;
}

ExitStatus end_failed_run(const job::Ending& ending) {
  const ExitStatus status = status_of(ending);
  if (ending.way == job::Ending::Way::exit) exit_in_turn(ending.message, status);
  if (ending.way == job::Ending::Way::finish) {
    run_or_exit(job::finish, failed_ending_seconds, "", status);
    return status;
  }
  if (!ending.speaks) std::this_thread::sleep_for(launcher_delay);
  run_or_exit([&] { job::abort(static_cast<int>(status)); }, 10, "", status);
  std::_Exit(static_cast<int>(status));
}

ExitStatus run_launched(const Communicator& ranks, const RankOptions& options, bool use_gpu,
                        const Command& command) {
  int status = 0;
  try {
    ranks.collectively([&] {
      ranks.together([&] {
        if (use_gpu) ranks.choose_gpu();
        if (ranks.options().transport != Transport::nvshmem) return;
        if (use_gpu && device_available()) return;
        throw InputError("the nvshmem transport needs the cuda backend and a GPU");
      });
      status = job::conclude(ranks, static_cast<int>(run_and_flush(command, ranks)));
    });
  } catch (...) {
    return end_failed_run(settle(ranks, options));
  }
  run_or_exit(job::finish, patience(options),
              "a rank stopped answering after the last round, while MPI was ending",
              ExitStatus::failed);
  return static_cast<ExitStatus>(status);
}

/// Returns the handle of all ranks, or nothing if this process is to run alone.
std::optional<int> start_mpi(const RankOptions& options, const job::Launch& launch) try {
  // One task needs no MPI, and under srun --mpi=pmi2 an Open MPI without PMI would abort it.
  // A launcher that sets PMIX_RANK may have inherited PMI_SIZE from the one that started it.
  if (is_in_environment("PMI_SIZE", "1") && launch.least_size == 1 &&
      std::getenv("PMIX_RANK") == nullptr) {
    return std::nullopt;
  }
  int world = 0;
  run_or_exit([&] { world = job::start(); }, patience(options),
              "a rank stopped answering before the first round, while MPI was starting",
              ExitStatus::failed);
  return world;
} catch (const Error& error) {
  if (launch.least_size == 1) return std::nullopt;
  throw InputError(std::string(error.what()) + "; the launcher started several processes (" +
                   launch.variables + "), and --no-mpi runs each alone");
}

}  // namespace

void check_timeout(const RankOptions& options) {
  check_options({.timeout_seconds = options.timeout_seconds});
}

ExitStatus run_on_ranks(const RankOptions& options, bool use_gpu, const Command& command) {
  if (const std::optional<job::Launch>& launch = job::launch(); launch && !options.no_mpi) {
    try {
      const CommunicatorOptions parsed = parse(options);
      if (const std::optional<int> world = start_mpi(options, *launch)) {
        return run_launched(Communicator::from_fortran(*world, parsed), options, use_gpu, command);
      }
    } catch (const InputError& error) {
      exit_in_turn(error.what(), ExitStatus::bad_input);
    } catch (const std::exception& error) {
      exit_in_turn(error.what(), ExitStatus::failed);
    }
  }
  try {
    parse(options);
    return run_and_flush(command, Communicator{});
  } catch (const std::exception&) {
    return status_of(settle(Communicator{}, options));
  }
}

// Only Open MPI says what it was told to run.
bool is_left_to_first_rank() {
  const std::optional<job::Launch>& launch = job::launch();
  return launch && launch->rank > 0 && is_in_environment("OMPI_NUM_APP_CTX", "1") &&
         is_in_environment("OMPI_COMMAND", program_invocation_short_name);
}

void let_first_rank_speak() {
  const std::optional<job::Launch>& launch = job::launch();
  if (!launch || !launch->is_for_mpi) return;
  std::this_thread::sleep_for(std::min(launch->rank, 2) * launcher_delay);
}

}  // namespace lockstep::cli
