#include <lockstep/solver.hpp>

#include <cmath>
#include <optional>

#include <lockstep/agreement.hpp>
#include <lockstep/coop/float_mode.hpp>

#include "comm/failure.hpp"
#include "elliptic/caller_arrays.hpp"
#include "elliptic/node_solver.hpp"
#include "elliptic/plane.hpp"
#include "elliptic/same_problem.hpp"
#include "runtime/gpu_choice.hpp"

namespace lockstep {

using namespace internal;

namespace {

/// As `collectively`, on the GPU, in the library's rounding mode and without an allocation.
template <class Work>
void enter(const Space& space, const Execution& execution, const Work& work) {
  const StrictFloatMode mode;
  const detail::CurrentGpu gpu(gpu_of(execution));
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
        options_(options),
        stopping_(options.stopping()),
        arrays_(space, execution_),
        host_(with({space,
                    {},
                    {},
                    arrays_.mask(helmholtz.mask),
                    false,
                    arrays_.robin_faces(helmholtz.transfer)},
                   helmholtz.diffusivity, helmholtz.reaction)),
        nodes_(space, execution_),
        solver_(host_, options, nodes_, true) {
    if (host_.planar) plane_ = std::make_unique<Plane>(host_, nodes_);
  }

  Convergence solve(Field u, ConstField rhs, Load kind) {
    check_sizes("u", u, "the load", rhs);
    check_same_stopping(space().ranks(), stopping_);
    check_same(space().ranks(), {{"whether the load is assembled", kind == Load::assembled}});
    read_rhs(rhs, kind);
    nodes_.take(u_, arrays_.read(u));
    // The survey shows a NaN, and only then is its place looked for.
    Survey survey = solver_.survey(rhs_, u_);
    if (!std::isfinite(survey.size)) {
      together(space().ranks(), [&] {
        arrays_.checked_copy("the load", rhs, Allowed::finite);
        arrays_.checked_copy("u", u, Allowed::finite);
      });
    }

    const bool planar = host_.planar && plane_->holds(rhs_, u_);
    NodeSolver& solver = planar ? solver_ : solver_of_layer();
    const auto [net, is_suspect] = solver.null_space().measure_imbalance(rhs_);
    if (is_suspect && !options_.balance) {
      solver.null_space().check_balance(arrays_.supplies(rhs, kind == Load::assembled), false);
    }
    if (planar) {
      plane_->extrude(u_);
      survey = solver.survey(rhs_, u_);
    }
    Convergence convergence = solver.solve(rhs_, u_, stopping_, survey);
    convergence.imbalance = net;
    if (planar) plane_->extrude(u_);
    arrays_.write(u_, u);
    return convergence;
  }

  void precondition(Field z, ConstField r, Load kind) {
    check_sizes("z", z, "r", r);
    NodeSolver& solver = solver_of_layer();  // The caller's operator is that of the layer.
    read_rhs(r, kind);
    arrays_.write(solver.precondition(rhs_), z);
  }

  void set_coefficients(const PointwiseCoefficient& diffusivity,
                        const PointwiseCoefficient& reaction, Refresh refresh) {
    const auto& [constant, values] = host_.diffusivity;
    const bool is_same =
        !diffusivity.values && values.size() == 0 && diffusivity.constant == constant;
    const std::optional<double> new_constant =
        common_constant(space(), reaction.constant, reaction.values || !is_same);
    if (new_constant && set_reaction_quickly(*new_constant, refresh)) return;
    change_to(with(host_, diffusivity, reaction), refresh);
  }

  void set_reaction(double reaction, Refresh refresh) {
    check_same(space().ranks(), {{"the reaction", reaction}});
    if (!set_reaction_quickly(reaction, refresh)) change_to(with(host_, {}, reaction), refresh);
  }

  void set_stopping(Stopping stopping) {
    check_stopping(stopping);
    stopping_ = std::move(stopping);
  }

  const Space& space() const { return host_.space; }
  const Execution& execution() const { return execution_; }

 private:
  bool set_reaction_quickly(double reaction, Refresh refresh) {
    if (!solver_.set_reaction(reaction, refresh == Refresh::preconditioner)) return false;
    host_.reaction.constant = reaction;
    of_layer_.reset();
    return true;
  }

  void change_to(HostOperator host, Refresh refresh) {
    if (host.planar && !plane_) plane_ = std::make_unique<Plane>(host, nodes_);
    if (host.planar == host_.planar) {
      solver_.set_coefficients(host, refresh == Refresh::preconditioner);
    } else {
      solver_ = NodeSolver(host, options_, nodes_, true);
    }
    host_ = std::move(host);
    of_layer_.reset();
  }

  HostOperator with(HostOperator host, const std::optional<PointwiseCoefficient>& diffusivity,
                    const PointwiseCoefficient& reaction) const {
    together(host.space.ranks(), [&] {
      if (diffusivity)
        host.diffusivity = arrays_.coefficient("the diffusivity", *diffusivity, Allowed::positive);
      host.reaction = arrays_.coefficient("the reaction", reaction, Allowed::non_negative);
    });
    if (diffusivity) check_same_coefficients(host.space, *diffusivity, reaction);
    host.planar = is_planar(host);
    return host;
  }

  /// The solver whose operator is that of the mesh as it is.
  NodeSolver& solver_of_layer() {
    if (!host_.planar) return solver_;
    HostOperator layer = host_;
    layer.planar = false;
    return of_layer_ ? *of_layer_ : of_layer_.emplace(layer, options_, nodes_, false);
  }

  void check_sizes(const char* out_name, ConstField out, const char* in_name, ConstField in) const {
    const auto check = [&] {
      arrays_.check_size(out_name, out);
      arrays_.check_size(in_name, in);
    };
    together(space().ranks(), std::cref(check));
  }

  void read_rhs(ConstField rhs, Load kind) {
    if (kind == Load::assembled) return nodes_.take(rhs_, arrays_.read(rhs));
    nodes_.assemble(rhs_, arrays_.read(rhs));
  }

  Execution execution_;
  SolveOptions options_;
  Stopping stopping_;
  CallerArrays arrays_;
  HostOperator host_;
  NodeSpace nodes_;
  NodeSolver solver_;
  std::unique_ptr<Plane> plane_;
  std::optional<NodeSolver> of_layer_;  ///< Beside a planar solver, once data vary along z.
  Vector rhs_{nodes_};
  Vector u_{nodes_};
};

Solver::Solver(const Space& space, const Helmholtz& helmholtz, const SolveOptions& options) {
  enter(space, options.execution,
        [&] { state_ = std::make_unique<State>(space, helmholtz, options); });
}

Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;
Solver::~Solver() = default;

Convergence Solver::solve(Field u, ConstField load, Load kind) {
  Convergence convergence;
  enter(space(), execution(), [&] { convergence = state_->solve(u, load, kind); });
  return convergence;
}

void Solver::precondition(Field z, ConstField r, Load kind) {
  enter(space(), execution(), [&] { state_->precondition(z, r, kind); });
}

void Solver::set_coefficients(const PointwiseCoefficient& diffusivity,
                              const PointwiseCoefficient& reaction, Refresh refresh) {
  enter(space(), execution(), [&] { state_->set_coefficients(diffusivity, reaction, refresh); });
}

void Solver::set_reaction(double reaction, Refresh refresh) {
  enter(space(), execution(), [&] { state_->set_reaction(reaction, refresh); });
}

void Solver::set_stopping(Stopping stopping) { state_->set_stopping(std::move(stopping)); }
const Space& Solver::space() const { return state_->space(); }
const Execution& Solver::execution() const { return state_->execution(); }

}  // namespace lockstep
