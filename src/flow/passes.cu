#include "flow/passes.hpp"

#include <lockstep/for_each.hpp>

namespace lockstep::internal {
namespace {

using detail::Larger;

auto assembled_part(const Vector& weak, int components) {
  auto argument = assembled(weak);
  argument.shape.components = components;
  return argument;
}

/// The weights of all but the latest level. Sums are of differences from that, so that a steady
/// flow is extrapolated exactly.
struct OlderWeights {
  explicit OlderWeights(const LevelWeights& weights) : second(weights[1]), third(weights[2]) {}

  LOCKSTEP_DEVICE double add(double start, double first_level, double second_level,
                             double third_level) const {
    return mul_add(third, third_level - first_level,
                   mul_add(second, second_level - first_level, start));
  }

  double second;
  double third;
};

/// 92 bytes a node and component.
struct Extrapolate {
  double rate;
  OlderWeights derivative;
  OlderWeights extrapolation;
  OlderWeights short_extrapolation;
  bool has_advection;

  LOCKSTEP_DEVICE void operator()(double u1, double u2, double& u3, double advection, double mass,
                                  double n2, double& n3, double& known, double& recent) const {
    const double n1 = has_advection ? -advection / mass : 0.0;
    known = extrapolation.add(n1, n1, n2, n3) - derivative.add(-rate * u1, u1, u2, u3);
    recent = short_extrapolation.add(u1, u1, u2, u1);
    u3 = extrapolation.add(u1, u1, u2, u3);
    n3 = n1;
  }
};

struct ExtrapolateScalar {
  double rate;
  OlderWeights derivative;
  OlderWeights extrapolation;

  LOCKSTEP_DEVICE void operator()(double q1, double q2, double& q3, double n1, double n2,
                                  double& n3, double mass, double& rhs) const {
    rhs = mul_add(-mass, derivative.add(-rate * q1, q1, q2, q3), extrapolation.add(n1, n1, n2, n3));
    q3 = extrapolation.add(q1, q1, q2, q3);
    n3 = n1;
  }
};

struct AddExplicit {
  double weight;

  LOCKSTEP_DEVICE void operator()(double& terms, double& known, double value) const {
    terms += value;
    known = mul_add(weight, value, known);
  }
};

struct WeighAdvection {
  bool is_damped;

  LOCKSTEP_DEVICE void operator()(double& weak, double capacity, double mass,
                                  double damping) const {
    weak = capacity * mul_sub(mass, is_damped ? damping : 0.0, weak);
  }
};

struct Multiply {
  LOCKSTEP_DEVICE void operator()(double& out, double x, double y) const { out = x * y; }
};

struct MoveMean {
  double part;
  bool is_product;

  LOCKSTEP_DEVICE void operator()(double& mean, double x, double y) const {
    mean = detail::canonical(mul_add(part, (is_product ? x * y : x) - mean, mean));
  }
};

struct ScaleArray {
  double* out;
  double factor;
  const double* x;

  LOCKSTEP_DEVICE void operator()(std::int64_t index) const { out[index] = factor * x[index]; }
};

struct AddOverMass {
  bool has_base;
  double factor;

  LOCKSTEP_DEVICE void operator()(double& out, double base, double weak, double mass) const {
    out = mul_add(factor, weak / mass, has_base ? base : 0.0);
  }
};

struct LargestBend {
  double ratio;  ///< Of the later step to the earlier.

  LOCKSTEP_DEVICE void operator()(double first, double second, double third,
                                  double& largest) const {
    largest = Larger{}(largest, std::abs(mul_add(ratio, third - second, first - second)));
  }
};

struct LargestQuotient {
  LOCKSTEP_DEVICE void operator()(double x, double y, double& largest) const {
    largest = Larger{}(largest, x / y);
  }
};

struct AddWhereFree {
  LOCKSTEP_DEVICE void operator()(double& x, double& change, ShortDouble diagonal) const {
    change = where_free(diagonal, change);
    x += change;
  }
};

struct Relax {
  LOCKSTEP_DEVICE void operator()(double& u, double rhs, double weak, ShortDouble diagonal,
                                  double mass, double& largest) const {
    const double r = where_free(diagonal, rhs - weak);
    u += where_free(diagonal, r * reciprocal(widen(diagonal)));
    largest = Larger{}(largest, std::abs(r / mass));
  }
};

struct WeighAndSubtract {
  LOCKSTEP_DEVICE void operator()(double& f, double mass, double weak) const {
    f = mul_sub(mass, f, weak);
  }
};

struct LargestResidual {
  LOCKSTEP_DEVICE void operator()(double z, ShortDouble diagonal, double mass,
                                  double& largest) const {
    largest = Larger{}(largest, std::abs(z * widen(diagonal) / mass));
  }
};

struct Rescale {
  double factor;
  double offset;

  LOCKSTEP_DEVICE void operator()(double& out, double x) const { out = mul_add(factor, x, offset); }
};

struct AddArrays {
  double* y;
  const double* x;

  LOCKSTEP_DEVICE void operator()(std::int64_t index) const { y[index] += x[index]; }
};

}  // namespace

void Levels::forget() const {
  const NodeSpace& nodes = values[0].space();
  copy(nodes, values[1], values[0]);
  for (const Vector& old : {values[2], explicit_terms[0], explicit_terms[1]}) clear(nodes, old);
}

void extrapolate_scalar(const TimeScheme& scheme, const Levels& levels, const Vector& terms,
                        const Vector& mass, const Vector& rhs) {
  const ExtrapolateScalar pass{scheme.rate, OlderWeights(scheme.derivative),
                               OlderWeights(scheme.extrapolation)};
  const auto& [q, n] = levels;
  for_each_node(mass.space(), pass, read(q[0]), read(q[1]), update(q[2]), read(terms), read(n[0]),
                update(n[1]), read(mass), write(rhs));
}

void add_explicit(const Vector& terms, double weight, const Vector& known, const Vector& values) {
  for_each_node(terms.space(), AddExplicit{weight}, update(terms), update(known), read(values));
}

void weigh_advection(const Vector& weak, const Vector& capacity, const Vector& mass,
                     const std::optional<Vector>& damping) {
  for_each_node(weak.space(), WeighAdvection{damping.has_value()}, update(weak), read(capacity),
                read(mass), read(damping.value_or(mass)));
}

void multiply(const Vector& out, const Vector& x, const Vector& y) {
  for_each_node(out.space(), Multiply{}, write(out), read(x), read(y));
}

void move_mean(const Vector& mean, double part, const Vector& x, const std::optional<Vector>& y) {
  for_each_node(mean.space(), MoveMean{part, y.has_value()}, update(mean), read(x),
                read(y.value_or(x)));
}

void scale_array(const Execution& on, std::span<double> out, double factor, const double* x) {
  for_each(on, std::ssize(out), ScaleArray{out.data(), factor, x});
}

void extrapolate(const TimeScheme& scheme, const Levels& levels,
                 const std::optional<Vector>& weak_advection, const Vector& mass,
                 const Vector& known, const Vector& recent) {
  const Extrapolate pass{scheme.rate, OlderWeights(scheme.derivative),
                         OlderWeights(scheme.extrapolation),
                         OlderWeights(scheme.short_extrapolation), weak_advection.has_value()};
  const auto& [u, n] = levels;
  for_each_node(mass.space(), pass, read(u[0]), read(u[1]), update(u[2]),
                assembled(weak_advection.value_or(u[0])), read(mass), read(n[0]), update(n[1]),
                write(known), write(recent));
}

void add_over_mass(const Vector& out, const std::optional<Vector>& base, double factor,
                   const Vector& weak, const Vector& mass) {
  for_each_node(out.space(), AddOverMass{base.has_value(), factor}, write(out),
                read(base.value_or(mass)), assembled_part(weak, out.components()), read(mass));
}

double largest_bend(const Reductions& largest, const Levels& levels,
                    const std::array<double, 2>& steps) {
  const auto& q = levels.values;
  for_each_node(largest.space(), LargestBend{steps[0] / steps[1]}, read(q[0]), read(q[1]),
                read(q[2]), largest.maximum());
  return 2 * largest.totals()[0] / steps[0] / (steps[0] + steps[1]);
}

double largest_quotient(const Reductions& largest, const Vector& x, const Vector& y) {
  for_each_node(x.space(), LargestQuotient{}, read(x), read(y), largest.maximum());
  return largest.totals()[0];
}

void add_where_free(const Vector& x, const Vector& change, const Diagonal& diagonal) {
  for_each_node(x.space(), AddWhereFree{}, update(x), update(change), read(diagonal));
}

double relax(const Reductions& largest, const Vector& u, const Vector& rhs, const Vector& weak,
             const Diagonal& diagonal, const Vector& mass) {
  for_each_node(u.space(), Relax{}, update(u), read(rhs), assembled(weak), read(diagonal),
                read(mass), largest.maximum());
  return largest.totals()[0];
}

void weigh_and_subtract(const Vector& f, const Vector& mass, const Vector& weak) {
  for_each_node(f.space(), WeighAndSubtract{}, update(f), read(mass),
                assembled_part(weak, f.components()));
}

double largest_residual(const Reductions& largest, const Vector& z, const Diagonal& diagonal,
                        const Vector& mass) {
  for_each_node(z.space(), LargestResidual{}, read(z), read(diagonal), read(mass),
                largest.maximum());
  return largest.totals()[0];
}

void rescale(const Vector& out, double factor, const Vector& x, double offset) {
  for_each_node(x.space(), Rescale{factor, offset}, write(out), read(x));
}

void add_arrays(const Execution& on, std::span<double> y, const double* x) {
  for_each(on, std::ssize(y), AddArrays{y.data(), x});
}

}  // namespace lockstep::internal
