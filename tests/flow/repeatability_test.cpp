// The same bits on every backend, on any ranks, and after a restart.
#include "flow/cases.hpp"
#include "support/backends.hpp"
#include "support/in_process.hpp"

namespace lockstep::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// With every kind of condition and of element, and a step that varies.
struct Busy {
  explicit Busy(int dimension = 3) : mesh(dimension == 3 ? box_mesh(3, 2, 1) : square_mesh(3, 2)) {
    mesh = shaped(mesh, 2, {"2*x + 0.2*y", "y + 0.2*y*max(x - 2/3, 0)^2*(x < 2)", "z"});
    if (dimension == 2) return;
    problem.initial[2] = "noise(3)/4";
    problem.boundary.push_back({Kind::normal_outflow, "zmin"});
    problem.boundary.push_back({Kind::slip, "zmax"});
  }

  /// With scalars, a solid, a filter, a bulk velocity and averages.
  static Busy heated() {
    Busy flow;
    flow.mesh = shaped(box_mesh(2, 3, 1), 2, {"2*x", "y + 0.2*y*x*(1 - x)", "z"},
                       {"xmin=xmax", "zmin=zmax"});
    flow.mesh = with_region(flow.mesh, "floor", "y < 0.3");
    FlowProblem& problem = flow.problem;
    problem.solid = "floor";
    problem.force = {"0", "T - 0.1*dC_dy", "0"};
    problem.boundary = {{Kind::wall, "all"}};
    problem.bulk_velocity = {1, 0, 0.5};
    problem.filter = {2, 5};
    problem.scalars = {{.name = "T",
                        .diffusivity = "0.01",
                        .initial = "noise(4)",
                        .boundary = {{Given::dirichlet, "ymin", "cos(pi*x + t)"},
                                     {Given::robin, "ymax", "t", "2"}},
                        .regions = {{"floor", "0.1", "3", "t*x"}}},
                       {.name = "C", .diffusivity = "0.02", .source = "T*u"}};
    problem.averages = {{"uT", "u*T"}, {"T", "T"}, {"spin", "vorticity_z^2"}};
    return flow;
  }

  Busy subcycled() {
    options.cfl = 2.5;
    options.substeps = 0;
    return *this;
  }

  Mesh mesh;
  int order = 3;
  FlowProblem problem{
      .viscosity = 0.01,
      .initial = {"1 + noise(1)/4", "noise(2)/4", "0"},
      .force = {"sin(3*x - t)", "-0.1*v + 0.01*du_dy", "0"},
      .boundary = {{Kind::velocity, "xmin", {"1 + y*sin(t)", "0", "0"}},
                   {Kind::slip, "ymin"},
                   {Kind::wall, "ymax"},
                   {.kind = Kind::outflow, .labels = "xmax", .pressure = "7 + t*y"}},
      .monitors = {{"drag", Monitor::Kind::integral, "traction_x", "ymax"}}};
  FlowOptions options{.cfl = 0.5, .execution = reference_execution};

  /// It goes on from `from` if that is given, and leaves a checkpoint.
  FlowStep advance(int steps, const std::filesystem::path& to, int ranks = 1,
                   const std::filesystem::path& from = {}) {
    FlowStep last;
    internal::run_ranks(ranks, [&](const Communicator& all) {
      const Space space(mesh, order, all);
      Flow flow =
          from.empty() ? Flow(space, problem, options) : Flow(space, problem, options, from);
      flow.advance(steps);
      flow.save(to);
      const Readings readings = flow.read_monitors();
      const FlowMeasures measures = flow.measure();
      std::vector<double> seen;
      if (!problem.averages.empty() && flow.last_step().number > 0) {
        seen = flow.profile("y", {"uT", "T", "spin"}).back().values;
        std::ranges::copy(flow.slice({.formula = "T + du_dy", .pixels = 9}).read(),
                          std::back_inserter(seen));
      }
      if (all.rank() != 0) return;
      last = flow.last_step();
      notes = flow.notes();
      results = {last.cfl, last.kinetic_energy, readings.at("drag")[0], measures.enstrophy,
                 measures.divergence};
      results.insert(results.end(), seen.begin(), seen.end());
    });
    return last;
  }

  std::vector<std::string> notes;
  std::vector<double> results;
};

class Flows : public EveryWay {};

TEST_P(Flows, HaveTheBitsOfTheReference) {
  const ScratchFolder folder;
  const bool is_slow = execution().backend == Backend::emulate;
  for (auto [flow, order] : {std::pair{Busy(3), 2},
                             {Busy::heated(), 2},
                             {Busy(2), 3},
                             {Busy(3), 7},
                             {Busy::heated(), 7},
                             {Busy(3).subcycled(), 3}}) {
    if (is_slow && order > 2) continue;
    flow.order = order;
    const int steps = is_slow ? 1 : 4;
    const FlowStep wanted = flow.advance(steps, folder.path() / "wanted");
    const std::vector<double> results = flow.results;
    flow.options.execution = execution();
    EXPECT_EQ(flow.advance(steps, folder.path() / "got").digest, wanted.digest) << order;
    EXPECT_TRUE(same_bits(flow.results, results));
    EXPECT_TRUE(folder.read("got") == folder.read("wanted"));
  }
}
LOCKSTEP_TEST_EVERY_WAY(Flows);

class Restart : public testing::Test {
 protected:
  std::filesystem::path file(const char* name) const { return folder.path() / name; }

  ScratchFolder folder;
};

TEST_F(Restart, ChangesNoBitOnAnyRanks) {
  for (Busy flow : {Busy(2), Busy(3), Busy::heated(), Busy::heated().subcycled()}) {
    flow.options.execution = {Backend::cpu, 1};
    const FlowStep wanted = flow.advance(16, file("whole"));
    const std::vector<double> results = flow.results;
    flow.advance(0, file("pieces"), 2);
    FlowStep last;
    for (const auto& [steps, ranks] : {std::pair{1, 3}, {1, 1}, {10, 5}, {4, 7}, {0, 1}}) {
      last = flow.advance(steps, file("pieces"), ranks, file("pieces"));
      EXPECT_THAT(flow.notes, IsEmpty());
    }
    EXPECT_EQ(last.digest, wanted.digest);
    EXPECT_TRUE(same_bits(flow.results, results));
    EXPECT_TRUE(folder.read("pieces") == folder.read("whole"));
  }
}

// Should this change, so must `arithmetic_version`.
TEST_F(Restart, DigestsArePinned) {
  EXPECT_EQ(Busy(3).advance(3, file("a")).digest, "68816139076ebb9c");
  EXPECT_EQ(Busy::heated().advance(3, file("b")).digest, "465a7e46476df428");
}

TEST_F(Restart, MayAddAndDropScalars) {
  Busy flow = Busy::heated();
  flow.advance(3, file("a"));
  flow.problem.scalars[1].name = "D";
  flow.problem.force[1] = "T";
  EXPECT_EQ(flow.advance(2, file("b"), 2, file("a")).number, 5);
  EXPECT_THAT(flow.notes, ElementsAre(HasSubstr("D is new"), HasSubstr("the scalar C is dropped"),
                                      HasSubstr("change in the force")));
  flow.problem.scalars[0].diffusivity = "0.02";
  flow.problem.solid = "";
  flow.advance(1, file("c"), 1, file("b"));
  EXPECT_THAT(flow.notes, ElementsAre(HasSubstr("elements is now 6"), HasSubstr("the data of T")));
}

TEST_F(Restart, OneBitOfTheStartChangesTheDigest) {
  Busy flow;
  const FlowStep wanted = flow.advance(1, file("a"));
  flow.problem.initial[0] += " + (x + y + z == 0)*2^-52";
  EXPECT_NE(flow.advance(1, file("b")).digest, wanted.digest);
}

TEST_F(Restart, MayChangeTheOrderTheStepOrTheViscosityAndSaysSo) {
  const auto torus = [](int order) {
    return plane(3, 3, order, "2*pi*x", "2*pi*y", {"xmin=xmax", "ymin=ymax"});
  };
  FlowProblem problem = exactly(viscosity_of_vortex, drifting_vortex);
  run(torus(8), problem, {.step = 2e-3}, 0.02).save(file("a"));
  const auto notes_of = [&](int order, const FlowOptions& options) {
    Flow flow(torus(order), problem, options, file("a"));
    flow.advance(10);
    EXPECT_EQ(flow.last_step().number, 20);
    EXPECT_LT(error_of(flow), 1e-5);
    return flow.notes();
  };
  EXPECT_THAT(notes_of(9, {.step = 2e-3}), ElementsAre(HasSubstr("the order is now 9, and was 8")));
  EXPECT_THAT(notes_of(8, {.step = 1e-4}), ElementsAre(HasSubstr("the time step is now 0.0001")));
  EXPECT_THAT(notes_of(8, {.step = 2e-2}), ElementsAre(HasSubstr("the time step is now 0.02")));
  EXPECT_THAT(notes_of(8, {.cfl = 0.3}),
              ElementsAre(HasSubstr("CFL number"), HasSubstr("time step")));
  problem.viscosity += 1e-6;
  EXPECT_THAT(notes_of(8, {.step = 2e-3}), ElementsAre(HasSubstr("the viscosity is now")));
}

TEST_F(Restart, FitsTheFlowToANewInflowButRefusesANewMesh) {
  run(plane(2, 2, 4), exactly(0.1, poiseuille, channel(poiseuille)), {.step = 0.01}, 0.05)
      .save(file("a"));
  FlowProblem faster{.viscosity = 0.1, .boundary = channel({"8*y*(1 - y)", "0", "0"})};
  faster.monitors = {{"rate", Monitor::Kind::integral, "u", "xmax"}};
  Flow flow(plane(2, 2, 4), faster, {.step = 0.01}, file("a"));
  EXPECT_THAT(flow.notes(), ElementsAre(HasSubstr("boundary conditions"),
                                        HasSubstr("the velocity on the boundary")));
  flow.advance(3);
  EXPECT_NEAR(flow.read_monitors().at("rate")[0], 4.0 / 3, 5e-3);
  EXPECT_THAT(refusal([&] { Flow(plane(2, 2, 4, "2*x"), faster, {.step = 0.01}, file("a")); }),
              HasSubstr("mesh"));
}

}  // namespace
}  // namespace lockstep::test
