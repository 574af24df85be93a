// The reusable solver.
#include <algorithm>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include <lockstep/solver.hpp>

#include "bindings/python/bindings.hpp"
#include "bindings/python/field_call.hpp"
#include "bindings/python/host_arrays.hpp"
#include "bindings/python/per_device.hpp"
#include "bindings/python/turns.hpp"
#include "bindings/python/watcher.hpp"
#include "elliptic/not_converged.hpp"

namespace lockstep::python {
namespace {

struct SolverResult : Convergence {
  nb::object values;
};

/// An array of no dimensions is a number.
PointwiseCoefficient coefficient_of(const HostArray<double>& given) {
  if (given.ndim() == 0) return *given.data();
  return span_of(given);
}

Load kind_of(bool assembled) { return assembled ? Load::assembled : Load::unassembled; }

void warn_not_converged(const Convergence& convergence) {
  const nb::object category = nb::module_::import_("lockstep._errors").attr("ConvergenceWarning");
  const std::string message = internal::why_not_converged(convergence, "tol", "max_iterations");
  if (PyErr_WarnEx(category.ptr(), message.c_str(), 1) != 0) throw nb::python_error();
}

/// It works on the default stream of the GPU that was current when it was made.
class BoundSolver {
 public:
  BoundSolver(const Space& space, const HostArray<double>& diffusivity,
              const HostArray<double>& reaction, const HostArray<double>& mask,
              const HostArray<double>& transfer, const SolveOptions& options)
      : solver_(without_gil([&] {
          return Solver(space,
                        {coefficient_of(diffusivity), coefficient_of(reaction), span_of(mask),
                         span_of(transfer)},
                        options);
        })),
        device_(solver_.execution().backend == Backend::cuda ? current_gpu() : host),
        stopping_(options.stopping()) {
    set_stopping({}, {}, {}, {});
  }

  SolverResult solve(nb::handle given_load, nb::handle given_u, bool assembled,
                     nb::handle progress) {
    const std::scoped_lock turn(turns_);
    FieldCall call("solve", FieldLayout::of(solver_.space()));
    ConstField load;
    Field u;
    together(ranks(), [&] {
      if (!progress.is_none() && PyCallable_Check(progress.ptr()) == 0) {
        throw_type_error("solve: progress must be a function, not " + type_name_of(progress));
      }
      load = call.field("load", given_load);
      u = given_u.is_none() ? call.output_field(given_u) : call.updated_field("u", given_u);
      direct(call);
    });
    Convergence convergence;
    Watcher watcher(ranks(), progress);
    watcher.guard([&] {
      call.run([&](ReleasedGil& gil) {
        const detail::CurrentGpu current(device_);
        if (given_u.is_none()) clear(call, u);
        watch_ = {&watcher, &gil};
        convergence = solver_.solve(u, load, kind_of(assembled));
      });
    });
    if (!convergence.converged) warn_not_converged(convergence);
    return {convergence, call.result()};
  }

  nb::object precondition(nb::handle given, bool assembled, nb::handle out) {
    const std::scoped_lock turn(turns_);
    FieldCall call("precondition", FieldLayout::of(solver_.space()));
    ConstField r;
    Field z;
    together(ranks(), [&] {
      r = call.field("r", given);
      z = call.output_field(out);
      direct(call);
    });
    call.run([&](ReleasedGil&) {
      const detail::CurrentGpu current(device_);
      solver_.precondition(z, r, kind_of(assembled));
    });
    return call.result();
  }

  void set_coefficients(const HostArray<double>& diffusivity, const HostArray<double>& reaction,
                        bool keep_preconditioner) {
    const std::scoped_lock turn(turns_);
    const ReleasedGil released;
    const detail::CurrentGpu current(device_);
    solver_.set_coefficients(
        coefficient_of(diffusivity), coefficient_of(reaction),
        keep_preconditioner ? Refresh::operator_only : Refresh::preconditioner);
  }

  void set_stopping(std::optional<double> tolerance, std::optional<double> absolute_tolerance,
                    std::optional<int> max_iterations, std::optional<std::string_view> criterion) {
    const std::scoped_lock turn(turns_);
    const Stopping wanted{
        tolerance.value_or(stopping_.tolerance),
        absolute_tolerance.value_or(stopping_.absolute_tolerance),
        max_iterations.value_or(stopping_.max_iterations),
        [this](const Progress& progress) { watch_.watcher->attend(*watch_.gil, progress); },
        criterion ? parse_criterion(*criterion) : stopping_.criterion};
    solver_.set_stopping(wanted);
    stopping_ = wanted;
  }

  std::string_view backend() const { return backend_name(solver_.execution().backend); }

 private:
  const Communicator& ranks() const { return solver_.space().ranks(); }

  /// The cuda backend takes arrays on the host too.
  void direct(Call& call) const {
    if (device_ == host) check_backend(call, solver_.execution().backend);
    if (call.device() != host && call.device() != device_) {
      call.refuse("this solver takes arrays on the host or on " + device_name(device_) +
                  ", not on " + device_name(call.device()));
    }
    call.use_stream(solver_.execution().stream);
  }

  static void clear(const Call& call, Field u) {
    if (call.device() != host) return clear_on_gpu(u.data(), u.size_bytes(), call.stream());
    std::ranges::fill(u, 0.0);
  }

  Solver solver_;
  Device device_;
  Stopping stopping_;
  Turns turns_;
  /// Of the solve that is under way.
  struct {
    Watcher* watcher = nullptr;
    ReleasedGil* gil = nullptr;
  } watch_;
};

void bind_results(nb::module_& module) {
  nb::class_<Progress>(module, "Progress", "How far a solve has come.")
      .def_ro("iterations", &Progress::iterations)
      .def_ro("residual", &Progress::residual)
      .def_ro("target", &Progress::target, "The residual at which the solve is expected to end.")
      .def("__repr__", [](const Progress& progress) {
        return nb::str("Progress(iterations={}, residual={:.3g}, target={:.3g})")
            .format(progress.iterations, progress.residual, progress.target);
      });
  nb::class_<SolverResult>(module, "SolverResult", "What `Solver.solve` returns.")
      .def_ro("values", &SolverResult::values, "The solution: `u`, if that was given.")
      .def_ro("iterations", &SolverResult::iterations)
      .def_ro("converged", &SolverResult::converged)
      .def_ro("stalled", &SolverResult::stalled, "Not converged, and iterations gain nothing.")
      .def_ro("initial_residual", &SolverResult::initial_residual)
      .def_ro("residual", &SolverResult::residual)
      .def_ro("guess_residual", &SolverResult::guess_residual)
      .def_ro("estimated_error", &SolverResult::estimated_error)
      .def_ro("imbalance", &SolverResult::imbalance, "The net source that was removed.")
      .def("__repr__", [](const SolverResult& result) {
        return nb::str("<SolverResult: {} after {} iterations, residual {:.3g} from {:.3g}>")
            .format(result.converged ? "converged" : "NOT CONVERGED", result.iterations,
                    result.residual, result.initial_residual);
      });
}

}  // namespace

void bind_solver(nb::module_& module) {
  bind_results(module);
  nb::class_<SolveOptions>(module, "SolveOptions")
      .def(
          "__init__",
          [](SolveOptions* options, double tol, double abs_tol, int max_iterations,
             std::string_view preconditioner, std::string_view smoother, std::string_view criterion,
             bool balance, const Execution& where) {
            new (options) SolveOptions{tol,
                                       abs_tol,
                                       max_iterations,
                                       where,
                                       {},
                                       parse_preconditioner(preconditioner),
                                       parse_smoother(smoother),
                                       parse_criterion(criterion),
                                       balance};
          },
          "tol"_a, "abs_tol"_a, "max_iterations"_a, "preconditioner"_a, "smoother"_a, "criterion"_a,
          "balance"_a, "execution"_a);

  using Values = const HostArray<double>&;
  const auto assembled = "assembled"_a = false;
  nb::class_<BoundSolver>(module, "Solver")
      .def(nb::init<const Space&, Values, Values, Values, Values, const SolveOptions&>(), "space"_a,
           "diffusivity"_a, "reaction"_a, "mask"_a, "transfer"_a, "options"_a)
      .def(
          "solve", &BoundSolver::solve, "load"_a.none(), nb::kw_only(), "u"_a = nb::none(),
          assembled, "progress"_a = nb::none(),
          "Solves for a weak right-hand side, such as `space.mass * f`.\n\n"
          "`u` brings the values where the mask is 0 and a first guess, and is overwritten by the\n"
          "solution; without it both are 0. An error or Ctrl-C leaves `u` unchanged; after a\n"
          "ConvergenceWarning it holds the last iterate. `assembled` says that every copy of a\n"
          "point holds the sum of its elements' loads.")
      .def("precondition", &BoundSolver::precondition, "r"_a.none(), nb::kw_only(), assembled,
           "out"_a = nb::none(),
           "One cycle of the preconditioner, which is linear, symmetric and positive.")
      .def("set_stopping", &BoundSolver::set_stopping, nb::kw_only(), "tol"_a = nb::none(),
           "abs_tol"_a = nb::none(), "max_iterations"_a = nb::none(), "criterion"_a = nb::none(),
           "Changes those that are given.")
      .def("_set_coefficients", &BoundSolver::set_coefficients, "diffusivity"_a, "reaction"_a,
           "keep_preconditioner"_a)
      .def_prop_ro("backend", &BoundSolver::backend, "The backend that it runs on.");
}

}  // namespace lockstep::python
