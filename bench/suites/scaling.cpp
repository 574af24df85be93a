// Solves and flows on the cores of one machine, as threads and as ranks.
#include <fmt/format.h>

#include <lockstep/flow.hpp>
#include <lockstep/solver.hpp>

#include "comm/collectives.hpp"
#include "comm/network.hpp"
#include "suites.hpp"
#include "support/memory_use.hpp"
#include "support/mesh_file.hpp"
#include "support/mpirun.hpp"
#include "support/timing.hpp"
#include "support/workload.hpp"

namespace lockstep::bench {
namespace {

#ifdef LOCKSTEP_HAS_MPI
constexpr bool has_mpi = true;
#else
constexpr bool has_mpi = false;
#endif

constexpr int order = 7;

/// For five iterations on 24^3 elements, which is far more than any cache holds.
double solve_seconds(const Communicator& ranks, int threads, int runs) {
  const Space space(kershaw_mesh(24, 0.3), order, ranks);
  const ProblemArrays arrays(space, kershaw_problem());
  Solver solver(space, arrays.helmholtz(),
                {.max_iterations = 5, .execution = {Backend::cpu, threads}});
  std::vector<double> seconds;
  for (int run = 0; run < runs; ++run) {
    std::vector<double> u = arrays.u;
    seconds.push_back(
        slowest_seconds(ranks, [&] { solver.solve(u, arrays.load, Load::assembled); }));
  }
  return median(seconds);
}

Result on_ranks(const Communicator& ranks) {
  return cost(solve_seconds(ranks, 1, 5), "s", fmt::format("none; {} ranks", ranks.size()));
}

Result ranks_against_threads() {
  const int cores = default_ranks();
  const double ranks = run_under_mpirun("scaling.cpu.ranks", cores).value;
  return cost(ranks, "s", fmt::format("{0} threads, for {0} ranks", cores),
              solve_seconds({}, cores, 5));
}

Result threads_against_one() {
  const int cores = default_ranks();
  const double all = solve_seconds({}, cores, 5);
  return cost(all, "s", fmt::format("one thread, for {}", cores), solve_seconds({}, 1, 1));
}

constexpr const char* mesh_variable = "LOCKSTEP_BENCH_MESH";

/// From the mesh that the starting process names to a solver that is ready, and one iteration.
double seconds_to_set_up(const Communicator& ranks) {
  const char* mesh = std::getenv(mesh_variable);
  double iterating = 0;
  const double seconds = slowest_seconds(ranks, [&] {
    iterating = solve(load_space(mesh != nullptr ? mesh : "box:40x40x40", 2, ranks, {}, 1), {},
                      {.max_iterations = 1, .execution = {Backend::cpu, 1}})
                    .solve_seconds;
  });
  return seconds - iterating;
}

Result set_up_on_ranks(const Communicator& ranks) {
  return cost(seconds_to_set_up(ranks), "s", fmt::format("none; {} ranks", ranks.size()));
}

/// All that the largest rank's process ever held, MPI included.
Result memory_of_a_rank(const Communicator& ranks) {
  seconds_to_set_up(ranks);
  auto bytes = static_cast<std::int64_t>(peak_host_bytes());
  internal::all_reduce(ranks, {&bytes, 1}, internal::Reduction::max);
  return cost(1e-6 * static_cast<double>(bytes), "MB", fmt::format("none; {} ranks", ranks.size()));
}

Result on_cube(const char* benchmark, int side, int ranks) {
  const TemporaryFile file(as_re2(box_mesh(side, side, side)));
  setenv(mesh_variable, file.path().c_str(), 1);
  return run_under_mpirun(benchmark, ranks);
}

Result against_one_process(const char* benchmark) {
  const Result each = on_cube(benchmark, 100, 16);
  return cost(each.value, each.unit, "one process on one thread, for 16 ranks",
              on_cube(benchmark, 100, 1).value);
}

Result growth_of_memory() {
  const double of_8 = on_cube("scaling.memory.ranks", 50, 8).value;
  const double of_64 = on_cube("scaling.memory.ranks", 100, 64).value;
  return cost(100 * (of_64 / of_8 - 1), "%",
              fmt::format("from {:.0f} MB on 8 ranks to {:.0f} on 64", of_8, of_64));
}

/// A step of the Taylor-Green vortex with about 4^3 elements a rank, and what the busiest sends in
/// it.
Result traffic_of_a_step(const Communicator& ranks) {
  constexpr int steps = 20;
  const int side = static_cast<int>(std::lround(4 * std::cbrt(ranks.size())));
  Flow flow(load_space(fmt::format("box:{0}x{0}x{0}", side), order, ranks,
                       {"xmin=xmax", "ymin=ymax", "zmin=zmax"}),
            {.viscosity = 1e-4,
             .initial = {"sin(2*pi*x)*cos(2*pi*y)*cos(2*pi*z)",
                         "-cos(2*pi*x)*sin(2*pi*y)*cos(2*pi*z)", "0"}},
            {.step = 0.016 / side, .execution = {Backend::cpu, 1}});
  flow.advance(10);
  const auto count = [&] {
    const internal::Sent& one = ranks.network()->in_exchanges;
    const internal::Sent& other = ranks.network()->in_collectives;
    const std::vector<std::int64_t>& iterations = flow.last_step().total_iterations;
    return std::array{one.rounds,     one.messages, one.bytes,     other.rounds,
                      other.messages, other.bytes,  iterations[0], iterations[1]};
  };
  auto counts = count();
  const double seconds = slowest_seconds(ranks, [&] {
    const auto before = count();
    flow.advance(steps);
    std::ranges::transform(count(), before, counts.begin(), std::minus{});
  });
  internal::all_reduce(ranks, counts, internal::Reduction::max);
  const auto each = [&](int index) { return static_cast<double>(counts[index]) / steps; };
  return cost(
      1e3 * seconds / steps, "ms",
      fmt::format("none; {} ranks; {} exchanges with {} messages and {:.0f} bytes; {} reductions "
                  "with {} and {:.0f}; {} and {} iterations",
                  ranks.size(), each(0), each(1), each(2), each(3), each(4), each(5), each(6),
                  each(7)));
}

}  // namespace

std::vector<Benchmark> scaling_benchmarks() {
  std::vector<Benchmark> benchmarks{{"scaling.cpu.threads", false, threads_against_one}};
  if (has_mpi) {
    benchmarks.insert(
        benchmarks.end(),
        {{"scaling.cpu", false, ranks_against_threads},
         {"scaling.cpu.ranks", false, nullptr, on_ranks},
         {"scaling.setup", false, [] { return against_one_process("scaling.setup.ranks"); }},
         {"scaling.setup.ranks", false, nullptr, set_up_on_ranks},
         {"scaling.memory", false, [] { return against_one_process("scaling.memory.ranks"); }},
         {"scaling.memory.growth", false, growth_of_memory},
         {"scaling.memory.ranks", false, nullptr, memory_of_a_rank},
         {"scaling.traffic", false, nullptr, traffic_of_a_step}});
  }
  return benchmarks;
}

}  // namespace lockstep::bench
