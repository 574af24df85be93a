#include <lockstep/solver.hpp>

#include <cmath>

#include <lockstep/coop/float_mode.hpp>

#include "exchange/failure.hpp"
#include "solve/caller_arrays.hpp"
#include "solve/node_solver.hpp"

namespace lockstep {

using namespace internal;

namespace {

/// As `collectively`, in the library's rounding mode and without an allocation.
template <class Work>
void enter(const Space& space, const Work& work) {
  const StrictFloatMode mode;
  collectively(space.ranks(), std::cref(work));
}

int count_arrays(const Helmholtz& helmholtz) {
  return (helmholtz.diffusivity.values ? 1 : 0) + (helmholtz.reaction.values ? 1 : 0);
}

}  // namespace

class Solver::State {
 public:
  State(const Space& space, const Helmholtz& helmholtz, const SolveOptions& options)
      : execution_(prepare_to_solve(space, options, count_arrays(helmholtz))),
        stopping_(options.stopping()),
        arrays_(space, execution_),
        shape_{space, {}, {}, arrays_.mask(helmholtz.mask)},
        solver_(with(helmholtz.diffusivity, helmholtz.reaction), options, execution_),
        load_(level().new_vector()),
        u_(level().new_vector()) {}

  Convergence solve(Field u, ConstField load, Load kind) {
    check_sizes("u", u, "the load", load);
    read_load(load, kind, load_.data());
    level().take_from(execution_, arrays_.read(u), u_.data());
    // A sum shows a NaN at the cost of one pass, and only then is its place looked for.
    if (!std::isfinite(level().measure(
            {.base = u_.data(), .term = load_.data(), .measure = Measure::magnitudes}))) {
      together(space().ranks(), [&] {
        arrays_.checked_copy("the load", load, Allowed::finite);
        arrays_.checked_copy("u", u, Allowed::finite);
      });
    }
    const Convergence convergence = solver_.solve(load_.data(), u_.data(), true, stopping_);
    arrays_.write(level().source(u_.data()), u);
    return convergence;
  }

  void precondition(Field z, ConstField r, Load kind) {
    check_sizes("z", z, "r", r);
    read_load(r, kind, level().scratch());
    arrays_.write(level().source(solver_.precondition()), z);
  }

  void set_coefficients(const PointwiseCoefficient& diffusivity,
                        const PointwiseCoefficient& reaction, Refresh refresh) {
    solver_.set_coefficients(with(diffusivity, reaction), refresh == Refresh::preconditioner);
  }

  void set_stopping(Stopping stopping) {
    check_stopping(stopping);
    stopping_ = std::move(stopping);
  }

  const Space& space() const { return shape_.space; }
  const Execution& execution() const { return execution_; }

 private:
  const OperatorLevel& level() const { return solver_.level(); }

  HostOperator with(const PointwiseCoefficient& diffusivity,
                    const PointwiseCoefficient& reaction) const {
    HostOperator host = shape_;
    together(space().ranks(), [&] {
      host.diffusivity = arrays_.coefficient("the diffusivity", diffusivity, Allowed::positive);
      host.reaction = arrays_.coefficient("the reaction", reaction, Allowed::non_negative);
    });
    return host;
  }

  void check_sizes(const char* out_name, ConstField out, const char* in_name, ConstField in) const {
    const auto check = [&] {
      arrays_.check_size(out_name, out);
      arrays_.check_size(in_name, in);
    };
    together(space().ranks(), std::cref(check));
  }

  void read_load(ConstField load, Load kind, double* nodes) {
    if (kind == Load::assembled) return level().take_from(execution_, arrays_.read(load), nodes);
    level().assemble_from(execution_, arrays_.read(load), nullptr, nodes);
  }

  Execution execution_;
  Stopping stopping_;
  CallerArrays arrays_;
  HostOperator shape_;  ///< Without coefficients.
  NodeSolver solver_;
  Buffer<double> load_;
  Buffer<double> u_;
};

Solver::Solver(const Space& space, const Helmholtz& helmholtz, const SolveOptions& options) {
  enter(space, [&] { state_ = std::make_unique<State>(space, helmholtz, options); });
}

Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;
Solver::~Solver() = default;

Convergence Solver::solve(Field u, ConstField load, Load kind) {
  Convergence convergence;
  enter(space(), [&] { convergence = state_->solve(u, load, kind); });
  return convergence;
}

void Solver::precondition(Field z, ConstField r, Load kind) {
  enter(space(), [&] { state_->precondition(z, r, kind); });
}

void Solver::set_coefficients(const PointwiseCoefficient& diffusivity,
                              const PointwiseCoefficient& reaction, Refresh refresh) {
  enter(space(), [&] { state_->set_coefficients(diffusivity, reaction, refresh); });
}

void Solver::set_stopping(Stopping stopping) { state_->set_stopping(std::move(stopping)); }
const Space& Solver::space() const { return state_->space(); }
const Execution& Solver::execution() const { return state_->execution(); }

}  // namespace lockstep
