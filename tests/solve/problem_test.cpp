// The rules for boundary conditions and stopping, and the refusal of bad data.
#include <gmock/gmock.h>

#include <cmath>

#include <lockstep/error.hpp>
#include <lockstep/formula.hpp>
#include <lockstep/solve.hpp>

namespace lockstep::test {
namespace {

using enum BoundaryCondition::Kind;
using testing::HasSubstr;

Solution solve_on_box(const Problem& problem, const SolveOptions& options = {.tolerance = 1e-13}) {
  return solve(Space(box_mesh(2, 2, 2), 3), problem, options);
}

double value_at_origin(const Solution& solution) {
  std::vector<double> values(solution.space.points_per_element());
  solution.space.gather(solution.nodes(), 0, values);
  return values[0];
}

void expect_refusal(const Problem& problem, const char* words, const SolveOptions& options = {}) {
  EXPECT_THAT([&] { solve_on_box(problem, options); },
              testing::ThrowsMessage<InputError>(HasSubstr(words)));
}

TEST(Conditions, FacesNotNamedHaveZeroFlux) {
  EXPECT_LT(max_error(solve_on_box({.boundary = {{dirichlet, "1", 0.0}}}), Formula("x - x^2/2")),
            1e-12);
}

TEST(Conditions, TheLaterDirichletConditionWins) {
  EXPECT_EQ(value_at_origin(
                solve_on_box({.boundary = {{dirichlet, "xmin", 1.0}, {dirichlet, "ymin", 2.0}}})),
            2);
  EXPECT_EQ(value_at_origin(
                solve_on_box({.boundary = {{dirichlet, "ymin", 2.0}, {dirichlet, "xmin", 1.0}}})),
            1);
}

TEST(Conditions, DirichletBeatsALaterNeumannAndTheLaterNeumannWins) {
  const Problem problem{.source = 0.0,
                        .boundary = {{dirichlet, "xmin", 1.0},
                                     {neumann, "xmax", 7.0},
                                     {neumann, "xmin,xmax", Formula("3/x")}}};
  EXPECT_LT(max_error(solve_on_box(problem), Formula("1 + 3*x")), 1e-12);
}

TEST(Conditions, BoundaryDataNeedNotBeDefinedInside) {
  EXPECT_TRUE(
      solve_on_box({.boundary = {{dirichlet, "xmax", Formula("sqrt(x - 0.99)")}}}).converged);
}

TEST(Conditions, AMeshWithNoFreeNodeIsSolvedAtOnce) {
  const Solution solution =
      solve(Space(box_mesh(1, 1, 1), 1), {.boundary = {{dirichlet, "all", Formula("x")}}});
  EXPECT_TRUE(solution.converged);
  EXPECT_EQ(solution.integral, 0.5);
}

TEST(Stopping, TheLargerOfTheTwoTolerancesCounts) {
  constexpr Preconditioner slow = Preconditioner::jacobi;
  const Solution relative = solve_on_box({}, {.tolerance = 1e-2, .preconditioner = slow});
  EXPECT_LE(relative.residual, 1e-2 * relative.initial_residual);
  EXPECT_GT(relative.residual, 1e-4 * relative.initial_residual);
  const Solution absolute =
      solve_on_box({}, {.tolerance = 0,
                        .absolute_tolerance = 1e-2 * relative.initial_residual,
                        .preconditioner = slow});
  EXPECT_EQ(absolute.digest, relative.digest);
  EXPECT_EQ(solve_on_box({}, {.absolute_tolerance = 1}).iterations, 0);
}

TEST(Stopping, TheInitialResidualIsTheNormOfTheLoad) {
  // The one free node of the unit cube at order 2 has the mass (2/3)^3.
  EXPECT_DOUBLE_EQ(solve(Space(box_mesh(1, 1, 1), 2), {}).initial_residual, 8.0 / 27);
}

TEST(Stopping, ConvergenceIsNotReportedBelowTheTrueResidual) {
  for (const Preconditioner preconditioner : {Preconditioner::multigrid, Preconditioner::jacobi}) {
    const Solution solution =
        solve_on_box({}, {.tolerance = 1e-19, .preconditioner = preconditioner});
    EXPECT_FALSE(solution.converged);
    EXPECT_TRUE(solution.stalled);
    EXPECT_GT(solution.residual, 1e-17 * solution.initial_residual);
    EXPECT_LT(solution.iterations, 1000);
  }
}

TEST(Stopping, ProgressEndsAtTheResultAndMayAbandonTheSolve) {
  Progress last{};
  const Solution solution =
      solve_on_box({}, {.on_progress = [&](const Progress& now) { last = now; }});
  EXPECT_EQ(last.iterations, solution.iterations);
  EXPECT_EQ(last.residual, solution.residual);
  EXPECT_THROW(solve_on_box({}, {.on_progress = [](const Progress&) { throw Error("stop"); }}),
               Error);
}

TEST(BadData, AreRefusedWithTheirNameAndPlace) {
  expect_refusal({.source = Formula("1/(x - 1)")}, "the source is inf at (1, 0, 0) in element 2");
  expect_refusal({.diffusivity = Formula("x")}, "the diffusivity is 0 at (0, 0, 0) in element 1");
  expect_refusal({.diffusivity = -1.0}, "must be positive");
  expect_refusal({.diffusivity = 1e-300}, "rescale");
  expect_refusal({.source = 1e300, .diffusivity = 1e-100}, "overflows");
  expect_refusal({.reaction = -1.0}, "must not be negative");
  expect_refusal({.boundary = {{dirichlet, "xmin", Formula("log(x - 1)")}}},
                 "Dirichlet value on 'xmin' is NaN");
  expect_refusal({.boundary = {{neumann, "lid", 0.0}}}, "lid");
}

TEST(BadData, AMeshWithNoElementsIsRefused) {
  EXPECT_THROW(solve(Space(Mesh{}, 3), {}), InputError);
}

TEST(BadOptions, AreRefused) {
  expect_refusal({}, "the tolerance", {.tolerance = -1});
  expect_refusal({}, "the absolute tolerance", {.absolute_tolerance = NAN});
  expect_refusal({}, "iterations", {.max_iterations = -1});
  expect_refusal({}, "threads", {.execution = {Backend::cpu, -2}});
}

}  // namespace
}  // namespace lockstep::test
