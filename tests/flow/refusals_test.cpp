// Flows that cannot be run, and flows that fail.
#include <set>

#include "flow/cases.hpp"
#include "support/in_process.hpp"

namespace lockstep::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string refusal_of(const FlowProblem& problem, const FlowOptions& options = {.step = 0.01},
                       const Space& space = plane(2, 2, 2)) {
  return refusal([&] { Flow(space, problem, options); });
}

const FlowProblem boxed{.viscosity = 1, .boundary = {{Kind::wall, "all"}}};

TEST(FlowRefusals, NameTheFacesWithoutACondition) {
  EXPECT_THAT(refusal_of({.viscosity = 1, .boundary = {{Kind::wall, "xmin,ymax"}}}),
              HasSubstr("4 outer faces with the labels 2 (xmax), 3 (ymin);"));
  EXPECT_THAT(refusal_of({.viscosity = 1, .boundary = {{Kind::slip, "top"}}}),
              AllOf(HasSubstr("the slip wall 'top' cannot hold"), HasSubstr("unknown label")));
}

TEST(FlowRefusals, AnInflowWithNowhereToGo) {
  const auto with_exit_speed = [](const char* speed) {
    FlowProblem problem = boxed;
    problem.boundary.push_back({Kind::velocity, "xmin", poiseuille});
    problem.boundary.push_back({Kind::velocity, "xmax", {poiseuille[0] + "*" + speed, "0", "0"}});
    return problem;
  };
  EXPECT_THAT(refusal_of(with_exit_speed("0.5")), HasSubstr("net inflow of 0.333333"));
  EXPECT_EQ(refusal_of(with_exit_speed("0.99")), "(accepted)");
  Flow flow(plane(2, 2, 2), with_exit_speed("(1 + 5*t)"), {.step = 0.01});
  EXPECT_THAT(refusal([&] { flow.advance(10); }), HasSubstr("net outflow"));
}

TEST(FlowRefusals, PeriodicFacesThatAreTurned) {
  const Space wedge = plane(2, 2, 3, "(1 + x)*cos(y/20)", "(1 + x)*sin(y/20)", {"ymin=ymax"});
  EXPECT_THAT(refusal_of(boxed, {.step = 0.01}, wedge), HasSubstr("periodic with a turn"));
  const Space ring = plane(1, 8, 3, "(1 + x)*cos(2*pi*y)", "(1 + x)*sin(2*pi*y)", {"ymin=ymax"});
  EXPECT_EQ(refusal_of(boxed, {.step = 0.01}, ring), "(accepted)");
}

TEST(FlowRefusals, NumbersThatMakeNoSense) {
  EXPECT_THAT(refusal_of({}), HasSubstr("viscosity must be finite and above 0"));
  EXPECT_THAT(refusal_of(boxed, {}), HasSubstr("either a time step or a CFL number"));
  EXPECT_THAT(refusal_of(boxed, {.step = -1}), HasSubstr("time step must be"));
  EXPECT_THAT(refusal_of(boxed, {.step = 1, .time_order = 4}), HasSubstr("1, 2 or 3"));
  EXPECT_THAT(refusal_of(boxed, {.step = 1, .tolerance = NAN}), HasSubstr("tolerance"));
}

TEST(FlowRefusals, FormulasThatMakeNoSense) {
  const auto with = [](VectorFormula FlowProblem::* which, const VectorFormula& formula) {
    FlowProblem problem = boxed;
    problem.*which = formula;
    return refusal_of(problem);
  };
  EXPECT_THAT(with(&FlowProblem::initial, {"0", "0", "x"}), HasSubstr("must be 0 on a 2-D mesh"));
  EXPECT_THAT(with(&FlowProblem::initial, {"z", "0", "0"}), HasSubstr("the mesh is 2-D"));
  EXPECT_THAT(with(&FlowProblem::initial, {"u", "0", "0"}),
              HasSubstr("the initial velocity along x"));
  EXPECT_THAT(with(&FlowProblem::force, {"0", "log(x - 0.5)", "0"}),
              AllOf(HasSubstr("the force along y"), HasSubstr("not finite")));
  Flow flow(plane(2, 2, 2), {.viscosity = 1, .boundary = channel({"sqrt(0.025 - t)", "0", "0"})},
            {.step = 0.01});
  EXPECT_THAT(refusal([&] { flow.advance(3); }), HasSubstr("not finite everywhere at t = 0.03"));
}

TEST(FlowRefusals, RanksThatWereGivenDifferentFlows) {
  const auto on_two_ranks = [] {
    internal::run_ranks(2, [](const Communicator& ranks) {
      FlowProblem problem = boxed;
      problem.force[0] = std::to_string(ranks.rank());
      Flow(Space(box_mesh(2, 1, 1), 2, ranks), problem, {.step = 0.01});
    });
  };
  EXPECT_THAT(refusal(on_two_ranks), HasSubstr("the flow's formulas"));
}

TEST(FlowFailure, ABlowUpEndsSoonWithItsPlaceOnAnyRanks) {
  const Mesh mesh =
      shaped(square_mesh(3, 3), 1, {"2*pi*x", "2*pi*y", "z"}, {"xmin=xmax", "ymin=ymax"});
  std::set<std::string> messages;
  for (const int count : {1, 3}) {
    internal::run_ranks(count, [&](const Communicator& ranks) {
      Flow flow(Space(mesh, 5, ranks), exactly(1e-3, drifting_vortex), {.step = 0.3});
      try {
        flow.advance(100);
        ADD_FAILURE() << "it did not blow up";
      } catch (const FlowFailure& failure) {
        if (ranks.rank() == 0) messages.insert(failure.what());
      }
      EXPECT_LT(flow.last_step().cfl, 1e3);
      EXPECT_THROW(flow.save("never"), FlowFailure);
    });
  }
  EXPECT_THAT(messages, testing::ElementsAre(AllOf(HasSubstr("blew up"), HasSubstr("in element"),
                                                   HasSubstr("shorter step"))));
}

}  // namespace
}  // namespace lockstep::test
