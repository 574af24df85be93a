#include <lockstep/solve.hpp>

#include <algorithm>

#include <chrono>
#include <cmath>
#include <mutex>

#include <fmt/format.h>

#include <lockstep/coop/float_mode.hpp>
#include <lockstep/error.hpp>

#include "exchange/failure.hpp"
#include "runtime/parallel.hpp"
#include "solve/discrete_problem.hpp"
#include "solve/floating_pieces.hpp"
#include "solve/jacobi_cg.hpp"
#include "solve/summary.hpp"

namespace lockstep {

using namespace internal;

namespace {

void check_options(const SolveOptions& options) {
  const auto check = [](const char* name, double value) {
    if (value >= 0 && std::isfinite(value)) return;
    throw InputError(fmt::format("{} must be finite and not negative, not {}", name, value));
  };
  check("the tolerance", options.tolerance);
  check("the absolute tolerance", options.absolute_tolerance);
  check("the limit on iterations", options.max_iterations);
}

/// Unless the caller names a number, a small problem gets only the threads that it can keep busy.
Execution resolve_for(const Space& space, const Execution& wanted) {
  constexpr std::int64_t points_worth_a_thread = 20'000;
  Execution execution = space.data().resolve(wanted);
  if (wanted.threads == 0 && execution.backend != Backend::emulate) {
    const std::int64_t points = space.element_count() * space.points_per_element();
    execution.threads =
        std::clamp<std::int64_t>(points / points_worth_a_thread, 1, execution.threads);
  }
  return execution;
}

/// Improves u in cycles, each a run of CG on the true residual. One cycle is the rule. Another
/// starts where the recurrence has fallen so far that it no longer describes u: left alone it would
/// underflow, or on a floating piece drift into the null space and diverge.
class Refinement {
 public:
  Refinement(const DiscreteProblem& problem, const FloatingPieces& floating, JacobiCg& cg,
             const SolveOptions& options, const Communicator& ranks, int threads)
      : ranks_(ranks),
        problem_(problem),
        floating_(floating),
        cg_(cg),
        options_(options),
        threads_(threads) {}

  void run(Solution& solution) {
    const double deepest_fall = floating_.empty() ? 1e-30 : 1e-11;
    solution.initial_residual = solution.residual = start_cycle();
    const double target =
        std::max(options_.tolerance * solution.initial_residual, options_.absolute_tolerance);
    while (solution.residual > target && solution.iterations < options_.max_iterations) {
      const auto report = [&](const CgState& state) {
        if (!options_.on_progress) return;
        options_.on_progress(
            {solution.iterations + state.iterations, state.residual * unit_, target});
      };
      const CgState state =
          cg_.iterate(std::max(target / unit_, solution.residual / unit_ * deepest_fall),
                      options_.max_iterations - solution.iterations, report);
      if (state.iterations == 0) break;
      add_correction();
      solution.iterations += state.iterations;
      solution.residual = state.residual * unit_;
      if (!(solution.residual <= target)) solution.residual = start_cycle();
    }
    solution.converged = solution.residual <= target;
  }

 private:
  template <class Visit>
  void for_each_node(Visit visit) const {
    for_each_range(threads_, problem_.u.size(), [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t node = begin; node < end; ++node) visit(node);
    });
  }

  double largest_magnitude(const Buffer<double>& values) const {
    double largest = 0;
    std::mutex mutex;
    for_each_range(threads_, values.size(), [&](std::int64_t begin, std::int64_t end) {
      double own = 0;
      for (std::int64_t node = begin; node < end; ++node) {
        own = std::max(own, std::isnan(values[node]) ? HUGE_VAL : std::abs(values[node]));
      }
      const std::lock_guard lock(mutex);
      largest = std::max(largest, own);
    });
    return finite(largest_everywhere(ranks_, largest));
  }

  static double finite(double value) {
    if (std::isfinite(value)) return value;
    throw InputError("the solution or its residual overflows double precision: rescale the data");
  }

  /// Returns the norm of the true residual.
  double start_cycle() {
    const Buffer<double> residual = cg_.apply(problem_.u);
    for_each_node([&](std::int64_t node) {
      residual[node] = problem_.diagonal[node] == 0 ? 0.0 : problem_.load[node] - residual[node];
    });
    floating_.balance(residual);
    // A power of two as the unit changes no digit, and keeps squares in range.
    const double largest = largest_magnitude(residual);
    unit_ = largest == 0 ? 1.0 : std::ldexp(1.0, std::ilogb(largest));
    for_each_node([&](std::int64_t node) { residual[node] /= unit_; });
    return finite(cg_.start(residual) * unit_);
  }

  void add_correction() const {
    const Buffer<double> correction = cg_.solution().on({Backend::cpu, threads_});
    together(ranks_, [&] {
      for_each_node([&](std::int64_t node) {
        problem_.u[node] = finite(problem_.u[node] + correction[node] * unit_);
      });
    });
  }

  const Communicator& ranks_;
  const DiscreteProblem& problem_;
  const FloatingPieces& floating_;
  JacobiCg& cg_;
  const SolveOptions& options_;
  int threads_;
  double unit_ = 1;
};

Solution solve_on_ranks(const Space& space, const Problem& problem, const SolveOptions& options) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point started = Clock::now();
  const StrictFloatMode mode;
  Execution execution;
  together(space.ranks(), [&] {
    check_options(options);
    if (space.total_element_count() == 0) throw InputError("the mesh has no elements");
    execution = resolve_for(space, options.execution);
  });

  Solution solution{.space = space, .backend = execution.backend};
  const DiscreteProblem discrete = discretize(space, problem, execution.threads);
  const FloatingPieces floating(space.data(), discrete.diagonal, discrete.reaction,
                                execution.threads);
  solution.warnings = floating.warnings(discrete.supplies);
  floating.balance(discrete.load);
  const AssembledHelmholtz helmholtz(space, execution, discrete.diffusivity, discrete.reaction);
  JacobiCg cg(helmholtz, discrete.diagonal);
  const Clock::time_point prepared = Clock::now();

  Refinement(discrete, floating, cg, options, space.ranks(), execution.threads).run(solution);
  floating.remove_means(discrete.u);
  solution.setup_seconds = std::chrono::duration<double>(prepared - started).count();
  solution.solve_seconds = std::chrono::duration<double>(Clock::now() - prepared).count();

  solution.storage = {std::make_shared<Buffer<double>>(discrete.u), discrete.u.data()};
  summarize(solution, execution.threads);
  return solution;
}

}  // namespace

Solution solve(const Space& space, const Problem& problem, const SolveOptions& options) {
  Solution solution{space};
  collectively(space.ranks(), [&] { solution = solve_on_ranks(space, problem, options); });
  return solution;
}

}  // namespace lockstep
