// Scalars, buoyancy and solids.
#include "flow/cases.hpp"

namespace lockstep::test {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;

FlowScalar known(const std::string& diffusivity, const std::string& exact) {
  return {.name = "T", .diffusivity = diffusivity, .initial = exact, .exact = exact};
}

Space small_torus(int order) {
  return plane(2, 2, order, "2*pi*x", "2*pi*y", {"xmin=xmax", "ymin=ymax"});
}

// The stream speeds up, so the velocity of any other time level would cost the order.
TEST(Scalars, AreOfThirdOrderInTime) {
  FlowProblem problem = exactly(0.1, {"1 + t", "0.5", "0"});
  problem.force = {"1", "0", "0"};
  problem.scalars = {known("0.1", "sin(x - t - t^2/2)*cos(y - t/2)*exp(-0.1*t)")};
  problem.scalars[0].capacity = "2";
  EXPECT_NEAR(order_in_time(small_torus(11), problem, {.step = 0.02}), 3, 0.15);
  EXPECT_NEAR(order_in_time(small_torus(11), problem, {.cfl = 0.4}), 3, 0.25);
}

TEST(Scalars, TakeConditionsAndSourcesThatVaryInTime) {
  FlowProblem problem{.viscosity = 1, .boundary = {{Kind::wall, "all"}}};
  FlowScalar scalar = known("2 + x", "(1 + t)*(x^2 + y)");
  scalar.capacity = "3 + y";
  scalar.source = "(3 + y)*(x^2 + y) - (1 + t)*(4 + 4*x)";
  scalar.boundary = {{Given::dirichlet, "xmin", scalar.exact.value()},
                     {Given::neumann, "ymin,ymax", "(2 + x)*(1 + t)*ny"},
                     {Given::robin, "xmax", "(1 + t)*(1 + y + 6/(1 + y))", "1 + y"}};
  problem.scalars = {scalar};
  EXPECT_LT(error_of(run(plane(2, 2, 4), problem, {.step = 0.01, .tolerance = 1e-11}, 0.2)), 1e-9);
}

TEST(Scalars, AFluxHeatsByTheCapacityOfEachRegion) {
  FlowProblem problem{.viscosity = 1, .boundary = {{Kind::wall, "all"}}, .solid = "lid"};
  problem.scalars = {{.name = "T",
                      .diffusivity = "1",
                      .capacity = "4",
                      .boundary = {{Given::neumann, "ymax", "3"}},
                      .regions = {{.regions = "lid", .capacity = "10", .source = "2"}}}};
  problem.monitors = {{"heat", Monitor::Kind::integral, "(y > 1 ? 10 : 4)*T"}};
  const Flow flow = run(channel_with_lid(4), problem, {.step = 0.05}, 1);
  EXPECT_NEAR(flow.read_monitors().at("heat")[0], 3 + 2 * 0.5, 1e-5);
}

// Fully developed heating: T rises along the channel, and the lid conducts a flux of 1 into it.
TEST(Solids, AHeatedChannelHasItsExactTemperature) {
  const Mesh mesh =
      with_region(shaped(square_mesh(3, 3), 1, {"2*x", "1.5*y", "z"}), "lid", "y > 1");
  const std::string exact = "x/2 + (y < 1 ? 4*y^3 - 2*y^4 : 2 + (y - 1)/5)";
  FlowProblem problem{.viscosity = 0.1,
                      .initial = {"6*y*(1 - y)", "0", "0"},
                      .exact = VectorFormula{"6*y*(1 - y)", "0", "0"},
                      .boundary = channel({"6*y*(1 - y)", "0", "0"}),
                      .solid = "lid"};
  problem.scalars = {{.name = "T",
                      .diffusivity = "0.25",
                      .capacity = "2",
                      .exact = exact,
                      .boundary = {{Given::dirichlet, "xmin", exact},
                                   {Given::neumann, "xmax", "(y < 1 ? 0.25 : 5)/2"},
                                   {Given::neumann, "ymax", "1"}},
                      .regions = {{.regions = "lid", .diffusivity = "5", .capacity = "0.5"}}}};
  problem.monitors = {{"flux", Monitor::Kind::integral, "0.25*dT_dy", "interface"},
                      {"drag", Monitor::Kind::integral, "traction_x", "interface"},
                      {"speed", Monitor::Kind::mean, "u"},
                      {"in_lid", Monitor::Kind::value, "u", {}, "all", {{1, 1.2, 0}}}};
  const Flow flow = run(Space(mesh, 4), problem, {.cfl = 0.5}, 25);
  EXPECT_LT(error_of(flow), 1e-7);
  const Readings readings = flow.read_monitors();
  EXPECT_NEAR(readings.at("flux")[0], 2, 1e-7);
  EXPECT_NEAR(readings.at("drag")[0], 1.2, 1e-7);
  EXPECT_NEAR(readings.at("speed")[0], 1, 1e-9);
  EXPECT_EQ(readings.at("in_lid")[0], 0);
  EXPECT_NEAR(flow.last_step().kinetic_energy, 0.6, 1e-9);
}

TEST(Solids, AreSeenFromTheFluidWhicheverComesFirst) {
  Mesh mesh = with_region(shaped(square_mesh(1, 2), 1, {"x", "2*y - 1", "z"}), "floor", "y < 0");
  mesh.labels.push_back({"top", {}, {{0, 3}}});
  const FlowProblem problem{.viscosity = 0.1,
                            .initial = poiseuille,
                            .boundary = {{Kind::velocity, "xmin", poiseuille},
                                         {Kind::outflow, "xmax"},
                                         {Kind::wall, "ymax"}},
                            .monitors = {{"area", Monitor::Kind::integral, "1", "top"},
                                         {"below", Monitor::Kind::integral, "ny", "top", "floor"},
                                         {"probes",
                                          Monitor::Kind::value,
                                          "du_dy + p",
                                          {},
                                          "all",
                                          {{0.5, 0, 0}, {0.5, -0.01, 0}}}},
                            .solid = "floor"};
  const Readings readings = run(Space(mesh, 3), problem, {.step = 0.01}, 0.1).read_monitors();
  EXPECT_DOUBLE_EQ(readings.at("area")[0], 1);
  EXPECT_DOUBLE_EQ(readings.at("below")[0], 1);
  EXPECT_THAT(readings.at("probes"), testing::ElementsAre(DoubleNear(4.4, 1e-6), 0));
}

FlowProblem heated_cavity(const std::string& cold) {
  return {.viscosity = 0.71,
          .force = {"0", "7100*(T - cold)", "0"},
          .boundary = {{Kind::wall, "all"}},
          .monitors = {{"nusselt", Monitor::Kind::mean, "-dT_dx", "xmin"}},
          .parameters = {{"cold", {cold}}},
          .scalars = {{.name = "T",
                       .diffusivity = "1",
                       .initial = "cold + 1 - x",
                       .boundary = {{Given::dirichlet, "xmin,xmax", "cold + 1 - x"}}}}};
}

TEST(Buoyancy, AHeatedCavityHasItsNusseltNumber) {
  const Flow flow = run(plane(3, 3, 7), heated_cavity("0"), {.cfl = 0.6}, 0.4);
  EXPECT_NEAR(flow.read_monitors().at("nusselt")[0] / 2.2448, 1, 1e-3);
}

TEST(Buoyancy, AnOffsetOfTheTemperatureChangesNothing) {
  const Flow wanted = run(plane(2, 2, 5), heated_cavity("0"), {.step = 4e-4}, 0.04);
  const Flow warm = run(plane(2, 2, 5), heated_cavity("300"), {.step = 4e-4}, 0.04);
  EXPECT_THAT(warm.evaluate("T - 300"), Pointwise(DoubleNear(1e-7), wanted.evaluate("T")));
}

TEST(Buoyancy, ConvectionSetsInAtTheCriticalRayleighNumber) {
  const Space space = plane(2, 1, 8, "2*pi/3.117*x", "y", {"xmin=xmax"});
  const auto growth_at = [&](const std::string& rayleigh) {
    const FlowProblem problem{.viscosity = 1,
                              .force = {"0", rayleigh + "*(T - 1 + y)", "0"},
                              .boundary = {{Kind::wall, "all"}},
                              .scalars = {{.name = "T",
                                           .diffusivity = "1",
                                           .initial = "1 - y + 1e-4*sin(pi*y)*cos(3.117*x)",
                                           .boundary = {{Given::dirichlet, "all", "1 - y"}}}}};
    Flow flow = run(space, problem, {.step = 4e-3}, 0.4);
    const double before = flow.last_step().kinetic_energy;
    flow.advance(25);
    return std::log(flow.last_step().kinetic_energy / before);
  };
  const double below = growth_at("1690");
  EXPECT_NEAR((1690 + 35 * below / (below - growth_at("1725"))) / 1707.76, 1, 1e-3);
}

TEST(Buoyancy, AStableLayerAtRestKeepsItsStepShort) {
  const FlowProblem problem{
      .viscosity = 1e-6,
      .force = {"0", "T", "0"},
      .boundary = {{Kind::slip, "all"}},
      .scalars = {{.name = "T", .diffusivity = "1e-6", .initial = "y + 1e-5*cos(pi*x)*sin(pi*y)"}}};
  EXPECT_LT(largest(run(plane(2, 2, 4), problem, {.cfl = 0.5}, 20), "hypot(u, v)"), 1e-4);
}

TEST(Scalars, ReactWithEachOther) {
  FlowProblem problem{.viscosity = 1};
  problem.scalars = {{"A", "1", "1", "-B", "1", "cos(t)"}, {"B", "1", "1", "A", "0", "sin(t)"}};
  EXPECT_LT(error_of(run(small_torus(2), problem, {.step = 0.01}, 1)), 1e-6);
}

TEST(Scalars, RefuseWhatCannotHold) {
  const auto refusal_of = [](const FlowScalar& scalar, const std::string& solid = "") {
    const Mesh mesh = with_region(square_mesh(2, 2), "upper", "y > 0.5");
    const FlowProblem problem{
        .viscosity = 1, .boundary = channel(poiseuille), .scalars = {scalar}, .solid = solid};
    return refusal([&] { Flow(Space(mesh, 3), problem, {.step = 0.01}); });
  };
  const std::vector<ScalarCondition> inlet{{Given::dirichlet, "xmin", "1"}};
  EXPECT_EQ(refusal_of({.name = "T", .diffusivity = "1", .boundary = inlet}), "(accepted)");
  EXPECT_THAT(refusal_of({"T", "1"}), HasSubstr("fluid enters through a face"));
  EXPECT_THAT(refusal_of({"t", "1"}), HasSubstr("t is the time"));
  for (const char* name : {"u", "x", "du_dx", "sin", "pi", "a b", "", "pressure"}) {
    EXPECT_THAT(refusal_of({name, "1"}), HasSubstr("cannot be called")) << name;
  }
  EXPECT_THAT(refusal_of({"T", "x - 0.5"}), HasSubstr("for T, the diffusivity"));
  EXPECT_THAT(refusal_of({"T", "1", "1 + t"}), HasSubstr("for T, the capacity"));
  EXPECT_THAT(
      refusal_of({.name = "T", .diffusivity = "1", .boundary = {{Given::robin, "all", "1", "t"}}}),
      HasSubstr("varies in time"));
  EXPECT_THAT(refusal_of({"T", "1"}, "all"), HasSubstr("nothing flows"));
  EXPECT_THAT(refusal_of({"T", "1"}, "uper"), HasSubstr("upper"));
}

TEST(Scalars, ASourceThatBlowsUpIsNamed) {
  Flow flow(small_torus(2), {.viscosity = 1, .scalars = {{"T", "1", "1", "T^2", "1"}}},
            {.step = 0.05});
  EXPECT_THAT([&] { flow.advance(100); },
              testing::ThrowsMessage<FlowFailure>(HasSubstr("T blew up")));
}

}  // namespace
}  // namespace lockstep::test
