// The problem -div(a grad u - F) + c u = f, with its boundary conditions.
#pragma once

#include <array>
#include <concepts>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace lockstep {

/// Data as a function of position: a number, a Formula, or a callable (x, y, z). Many threads call
/// it at once. A solve repeats across machines only if it does, which rules out std::sin and such.
class SpatialFunction {
 public:
  using Values = std::span<const double>;

  SpatialFunction(double constant) : constant_(constant) {}

  template <class Expression>
    requires requires(const Expression& expression, Values in, std::span<double> out) {
      expression.constant();
      expression.evaluate(in, in, in, out);
    }
  SpatialFunction(Expression expression)
      : constant_(expression.constant()),
        evaluate_(std::bind_front(&Expression::evaluate, std::move(expression))) {}

  template <std::invocable<double, double, double> Callable>
  SpatialFunction(Callable callable)
      : evaluate_([at = std::move(callable)](Values x, Values y, Values z, std::span<double> out) {
          for (std::size_t point = 0; point < out.size(); ++point) {
            out[point] = at(x[point], y[point], z[point]);
          }
        }) {}

  /// The value, if it is known to be the same everywhere.
  std::optional<double> constant() const { return constant_; }

  void evaluate(Values x, Values y, Values z, std::span<double> out) const {
    if (!constant_) return evaluate_(x, y, z, out);
    for (double& value : out) value = *constant_;
  }

 private:
  std::optional<double> constant_;
  std::function<void(Values, Values, Values, std::span<double>)> evaluate_;
};

struct BoundaryCondition {
  enum class Kind {
    dirichlet,  ///< `value` is u.
    neumann,    ///< `value` is the outward flux, (a grad u - F) . n.
  };

  Kind kind;
  std::string labels;  ///< A comma list, or "all".
  SpatialFunction value;
};

struct Problem {
  SpatialFunction source = 1.0;                           ///< f
  SpatialFunction diffusivity = 1.0;                      ///< a > 0
  SpatialFunction reaction = 0.0;                         ///< c >= 0
  std::array<SpatialFunction, 3> flux = {0.0, 0.0, 0.0};  ///< F

  /// With none, u = 0 on all outer faces; with any, faces not named have zero flux. Where two meet,
  /// Dirichlet beats Neumann, and then the later one wins.
  std::vector<BoundaryCondition> boundary = {};
};

}  // namespace lockstep
