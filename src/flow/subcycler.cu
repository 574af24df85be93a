#include "flow/subcycler.hpp"

#include <cmath>

#include "basis/polynomials.hpp"

namespace lockstep::internal {
namespace {

struct Mix {
  double weights[4];

  LOCKSTEP_DEVICE void operator()(double& out, double a, double b, double c, double d) const {
    out = mul_add(weights[3], d, mul_add(weights[2], c, mul_add(weights[1], b, weights[0] * a)));
  }
};

/// An explicit Runge-Kutta method in which each stage needs only the slope of the one before.
struct Method {
  int stages;
  double greatest_cfl;
  std::array<double, 4> times;
  std::array<double, 4> weights;

  double steps_for(double cfl) const {
    return std::fmin(std::fmax(std::ceil(cfl / greatest_cfl), 1), 1000);
  }
};

constexpr Method heun{3, 1.35, {0, 1.0 / 3, 2.0 / 3}, {0.25, 0, 0.75}};
constexpr Method classical{4, 2.2, {0, 0.5, 0.5, 1}, {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6}};

/// Any stage but the last.
struct Stage {
  double to_sum;
  double to_next;

  LOCKSTEP_DEVICE void operator()(double weak, double mass, double start, double earlier,
                                  double& sum, double& next) const {
    const double slope = -weak / mass;
    sum = mul_add(to_sum, slope, earlier);
    next = mul_add(to_next, slope, start);
  }
};

struct LastStage {
  double to_sum;

  LOCKSTEP_DEVICE void operator()(double weak, double mass, double earlier, double& q) const {
    q = mul_add(to_sum, -weak / mass, earlier);
  }
};

}  // namespace

const Vector& Subcycler::velocity_at(const Carrier& carrier, double time) const {
  const std::array<double, 3> times = carrier.times();
  const auto& u = carrier.velocity;
  Mix mix{};
  for (int level = 0; level < carrier.order; ++level) {
    if (time == times[level]) return u[level];
    mix.weights[level] = lagrange(std::span(times).first(carrier.order), level, time).value;
  }
  if (time != time_of_velocity_) {
    const auto part = [&](int level) { return read(space_.active(u[level])); };
    for_each_node(space_.nodes(), mix, write(space_.active(velocity_)), part(0), part(1), part(2),
                  part(0));
  }
  time_of_velocity_ = time;
  return velocity_;
}

void Subcycler::carry(const Carrier& carrier, const Vector& q, double from, double length) const {
  const double cfl = length * carrier.crossing_rate;
  const auto work_of = [&](const Method& method) { return method.stages * method.steps_for(cfl); };
  const Method& method = substeps_ == 0 && work_of(heun) < work_of(classical) ? heun : classical;
  const int count = substeps_ > 0 ? substeps_ : static_cast<int>(method.steps_for(cfl));
  const double step = length / count;
  const Vector stage = space_.first_of(stage_, q.components());
  const Vector sum = space_.first_of(sum_, q.components());
  for (int substep = 0; substep < count; ++substep) {
    for (int index = 0; index < method.stages; ++index) {
      const double time = from + length * ((substep + method.times[index]) / count);
      const auto slope =
          assembled(space_.weak_advection(index == 0 ? q : stage, velocity_at(carrier, time)));
      const auto mass = read(space_.mass());
      const double to_sum = step * method.weights[index];
      if (index + 1 == method.stages) {
        for_each_node(space_.nodes(), LastStage{to_sum}, slope, mass, read(sum), write(q));
      } else {
        for_each_node(space_.nodes(), Stage{to_sum, step * method.times[index + 1]}, slope, mass,
                      read(q), read(index == 0 ? q : sum), write(sum), write(stage));
      }
    }
  }
}

Vector Subcycler::change(const Carrier& carrier, const std::array<Vector, 3>& levels) const {
  const NodeSpace& nodes = space_.nodes();
  const LevelWeights& weights = carrier.scheme.derivative;
  const std::array<double, 3> times = carrier.times();
  Vector q = space_.first_of(carried_, levels[0].components());
  time_of_velocity_ = 0;
  clear(nodes, q);
  for (int level = carrier.order - 1; level >= 0; --level) {
    add_scaled(nodes, q, weights[level], levels[level]);
    carry(carrier, q, times[level], carrier.steps[level]);
  }
  for_each_node(nodes, Mix{{1, -weights[0], -weights[1], -weights[2]}}, write(q), read(q),
                read(levels[0]), read(levels[1]), read(levels[2]));
  return q;
}

}  // namespace lockstep::internal
