// The Taylor-Green vortex at Re 1600, at order 7 with default tolerances.
#include <fmt/format.h>

#include "suites.hpp"
#include "support/memory_use.hpp"
#include "support/timed_steps.hpp"
#include "support/timing.hpp"

namespace lockstep::bench {
namespace {

constexpr int standard_side = 32;
const FlowOptions plain{.step = 3.125e-3, .execution = {Backend::cuda}};

Flow taylor_green(const FlowOptions& options = plain, std::vector<TimeAverage> averages = {},
                  int side = standard_side) {
  constexpr int order = 7;
  const auto stretch = [](const char* text) {
    return [formula = Formula(text)](auto... arrays) { formula.evaluate(arrays...); };
  };
  Mesh mesh = box_mesh(side, side, side);
  map_mesh(mesh, order, {stretch("2*pi*x - pi"), stretch("2*pi*y - pi"), stretch("2*pi*z - pi")});
  make_periodic(mesh, {"xmin=xmax", "ymin=ymax", "zmin=zmax"});
  return {Space(std::move(mesh), order),
          {.viscosity = 1.0 / 1600,
           .initial = {"sin(x)*cos(y)*cos(z)", "-cos(x)*sin(y)*cos(z)", "0"},
           .averages = std::move(averages)},
          options};
}

/// The mean of the last steps before t = 9. It fails unless the energy is that of nekRS and Neko.
Result step_time(const FlowOptions& options, double tolerance) {
  Flow flow = taylor_green(options);
  const auto steps_to = [&](double time) {
    return std::llround(time / options.step) - flow.last_step().number;
  };
  double worst = 0;
  const auto compare_energy = [&](double wanted) {
    worst = std::max(worst, std::abs(flow.last_step().kinetic_energy / wanted - 1));
    if (worst < tolerance) return;
    throw Error(fmt::format("at t = {} the energy is {}, not {}", flow.last_step().time,
                            flow.last_step().kinetic_energy, wanted));
  };
  flow.advance(steps_to(3));
  compare_energy(0.12302397);
  flow.advance(steps_to(5));
  compare_energy(0.11842769);
  flow.advance(steps_to(8.5));
  const TimedSteps timed = time_steps(flow, steps_to(9));
  compare_energy(0.0863294);
  return cost(
      timed.milliseconds, "ms",
      fmt::format("{:.2f} s a unit of time; energy within {:.1e}; {}",
                  1e-3 * timed.milliseconds / options.step, worst, describe_steps(flow, timed)));
}

Result subcycled_step_time() {
  return step_time({.step = 1.0 / 112, .execution = {Backend::cuda}, .substeps = 0}, 1e-4);
}

Result step_time_on_cpu() {
  Flow flow = taylor_green({.step = 4 * plain.step, .execution = {Backend::cpu}}, {}, 8);
  flow.advance(100);
  const TimedSteps timed = time_steps(flow, 100);
  return cost(timed.milliseconds, "ms", describe_steps(flow, timed));
}

Result device_memory() {
  const double before = device_bytes_in_use();
  Flow flow = taylor_green();
  flow.advance(10);
  const auto nodes = static_cast<double>(flow.velocity().space().space().node_count());
  return cost((device_bytes_in_use() - before) / nodes, "B/node");
}

/// What the default averages add to the early steps, which are the quickest.
Result cost_of_statistics() {
  std::vector<TimeAverage> averages;
  for (const char* one : {"u", "v", "w", "p", "u*u", "v*v", "w*w", "u*v", "u*w", "v*w", "p*p"}) {
    averages.push_back({one, one});
  }
  std::array flows{taylor_green(), taylor_green(plain, averages)};
  std::array<double, 2> milliseconds{};
  for (Flow& flow : flows) flow.advance(20);
  for (int turn = 0; turn < 8; ++turn) {
    milliseconds[turn % 2] += time_steps(flows[turn % 2], 20).milliseconds / 4;
  }
  return cost(100 * (milliseconds[1] / milliseconds[0] - 1), "%",
              fmt::format("of {:.1f} ms", milliseconds[0]));
}

}  // namespace

std::vector<Benchmark> flow_benchmarks() {
  return {{"flow.tgv", true, [] { return step_time(plain, 1e-5); }},
          {"flow.tgv.subcycled", true, subcycled_step_time},
          {"flow.cpu", false, step_time_on_cpu},
          {"flow.memory", true, device_memory},
          {"flow.setup", true, [] { return cost(median_seconds([] { taylor_green(); }, 3), "s"); }},
          {"flow.statistics", true, cost_of_statistics}};
}

}  // namespace lockstep::bench
