// "Converged" bounds the error, whatever the offset, the cells and the materials.
#include <gmock/gmock.h>

#include <numbers>

#include "elliptic/layered_problem.hpp"
#include "krylov/cg_state.hpp"
#include "support/backends.hpp"

namespace lockstep::test {
namespace {

using enum BoundaryCondition::Kind;
using enum Preconditioner;

const Values boundary_layer = graded_faces(8, 1e-5);

TEST(Convergence, ADefaultSolveIsRightWheneverItSaysSo) {
  int slow = 0;
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    LayeredProblem problem(seed);
    const auto [convergence, error] = problem.solve({.execution = one_core});
    EXPECT_TRUE(convergence.converged) << seed << ": " << problem.description();
    EXPECT_LT(error, 1e-7) << seed << ": " << problem.description();
    slow += convergence.iterations > 30 ? 1 : 0;
  }
  EXPECT_LE(slow, 2);
}

TEST(Convergence, SoIsOneWithTheJacobiPreconditioner) {
  int converged = 0;
  for (std::uint32_t seed = 0; seed < 80; ++seed) {
    LayeredProblem problem(seed);
    const auto [convergence, error] =
        problem.solve({.max_iterations = 1500, .execution = one_core, .preconditioner = jacobi});
    if (!convergence.converged) continue;
    ++converged;
    EXPECT_LT(error, 1e-7) << seed << ": " << problem.description();
  }
  EXPECT_GT(converged, 30);
}

TEST(Convergence, AnOffsetChangesNothingButTheLastRounding) {
  for (const int dimension : {2, 3}) {
    const Space space(graded_mesh(dimension, 2, boundary_layer), 4);
    for (const Preconditioner preconditioner : {multigrid, jacobi}) {
      const auto with_wall_at = [&](double value) {
        return solve(
            space,
            {.source = 0.0, .boundary = {{dirichlet, "ymin", value}, {neumann, "ymax", 1.0}}},
            {.preconditioner = preconditioner});
      };
      const Solution low = with_wall_at(0);
      const Solution high = with_wall_at(101325);
      EXPECT_TRUE(high.converged);
      EXPECT_LT(max_error(high, Formula("101325 + y")), 1e-9);
      EXPECT_EQ(high.iterations, low.iterations);
      for (std::size_t node = 0; node < low.nodes().size(); ++node) {
        ASSERT_EQ(high.nodes()[node], 101325 + low.nodes()[node]);
      }
    }
  }
}

TEST(Convergence, ASmallRiseOnAWarmWallIsFound) {
  const Solution solution = solve(Space(graded_mesh(3, 2, boundary_layer), 5),
                                  {.source = 0.01, .boundary = {{dirichlet, "ymin", 300.0}}});
  EXPECT_TRUE(solution.converged);
  EXPECT_LT(max_error(solution, Formula("300 + 0.01*(y - y^2/2)")), 5e-11);
}

TEST(Convergence, AConstantNeedsNoIterationAtAnyContrast) {
  const Solution solution =
      solve(Space(box_mesh(4, 2, 2), 7), {.source = 0.0,
                                          .diffusivity = Formula("x <= 0.5 ? 1e10 : 1"),
                                          .boundary = {{dirichlet, "xmin", 300.0}}});
  EXPECT_TRUE(solution.converged);
  EXPECT_EQ(solution.iterations, 0);
  EXPECT_EQ(solution.min, 300);
  EXPECT_EQ(solution.max, 300);
}

TEST(Convergence, GivenValuesKeepEveryBit) {
  const Space space(box_mesh(2, 2, 2), 3);
  for (const char* text : {"0.1 + 1000*y*z", "-0.3 - y/7", "1e5/3 + y"}) {
    ProblemArrays arrays(space, {.boundary = {{dirichlet, "xmin", Formula(text)}}});
    const Values given = arrays.u;
    Solver(space, arrays.helmholtz()).solve(arrays.u, arrays.load, Load::assembled);
    for (std::size_t point = 0; point < given.size(); ++point) {
      ASSERT_TRUE(arrays.mask[point] != 0 || arrays.u[point] == given[point]) << text;
    }
  }
}

TEST(Convergence, ARightAnswerAtTheRoundingLevelIsConverged) {
  const Space plate(
      mapped(box_mesh(3, 3, 1), [](const Point& p) { return Point{p[0], p[1], 1e-3 * p[2]}; }), 5);
  const Space cube(box_mesh(4, 2, 2), 5);
  for (const Preconditioner preconditioner : {multigrid, jacobi}) {
    const SolveOptions options{.max_iterations = 100000, .preconditioner = preconditioner};
    const Solution thin = solve(plate, {.boundary = {{dirichlet, "xmin", 0.0}}}, options);
    EXPECT_TRUE(thin.converged);
    EXPECT_LT(max_error(thin, Formula("x - x^2/2")), 5e-9);

    for (const double reaction : {1e-6, 1e-14}) {
      const Solution constant =
          solve(cube, {.reaction = reaction, .boundary = {{neumann, "all", 0.0}}}, options);
      EXPECT_TRUE(constant.converged) << reaction;
      EXPECT_LT(max_error(constant, 1 / reaction), 1e-14 / reaction);
    }

    const Solution tight = solve(cube, {.boundary = {{dirichlet, "xmin", 0.0}}},
                                 {.tolerance = 0, .preconditioner = preconditioner});
    EXPECT_TRUE(tight.converged);
    EXPECT_LT(max_error(tight, Formula("x - x^2/2")), 1e-13);
  }
}

TEST(Convergence, TheEstimateIsNotBelowTheError) {
  const Space space(kershaw_mesh(6, 0.3), 3);
  const Solution exact = solve(space, {}, {.tolerance = 0});
  for (const Preconditioner preconditioner : {multigrid, jacobi}) {
    for (const Criterion criterion : {Criterion::error, Criterion::residual}) {
      for (const double tolerance : {1e-2, 1e-5, 1e-9}) {
        const Solution solution = solve(
            space, {},
            {.tolerance = tolerance, .preconditioner = preconditioner, .criterion = criterion});
        const double error = largest_difference({exact.nodes().begin(), exact.nodes().end()},
                                                {solution.nodes().begin(), solution.nodes().end()});
        EXPECT_LT(error, solution.estimated_error);
        EXPECT_GT(error, (preconditioner == multigrid ? 1e-4 : 1e-6) * solution.estimated_error);
        EXPECT_TRUE(criterion == Criterion::residual || error < tolerance * exact.max);
      }
    }
  }
}

TEST(Convergence, NorIsItWhereOnlyAWeakReactionHoldsTheMean) {
  const Problem weak{.source = Formula("cos(pi*x)"),
                     .reaction = 1e-12,
                     .boundary = {{BoundaryCondition::Kind::neumann, "all", 0.0}}};
  const Space space(box_mesh(2, 2, 2), 7);
  const Solution one = solve(space, weak);
  const Solution other = solve(space, weak, {.preconditioner = jacobi});
  EXPECT_LT(std::abs(one.max - other.max), one.estimated_error + other.estimated_error);
}

TEST(FromAGuess, AWarmWallDoesNotHideTheRise) {
  const Space space(graded_mesh(2, 2, graded_faces(8, 1e-6)), 5);
  ProblemArrays arrays(space, {.boundary = {{dirichlet, "ymin", 300.0}}});
  std::ranges::fill(arrays.u, 300.0);
  const Convergence convergence =
      Solver(space, arrays.helmholtz()).solve(arrays.u, arrays.load, Load::assembled);
  EXPECT_TRUE(convergence.converged);
  EXPECT_LT(largest_difference(arrays.u, local_values(space, Formula("300 + y - y^2/2"))), 5e-9);
  EXPECT_LT(convergence.guess_residual, 1);
  EXPECT_GT(convergence.initial_residual, 1e6);
}

TEST(FromAGuess, ACosineOn300KelvinDecays) {
  constexpr double diffusivity = 1e-4;
  constexpr double step = 1e-3;
  const Space space(box_mesh(2, 1, 1), 7);
  const Operators operators(space, one_core);
  for (const Preconditioner preconditioner : {multigrid, jacobi}) {
    Solver solver(space, {diffusivity, 1 / step},
                  {.execution = one_core, .preconditioner = preconditioner});
    Values u = local_values(space, Formula("300 + cos(pi*x)"));
    Values load(u.size());
    for (int steps = 0; steps < 1000; ++steps) {
      operators.helmholtz(load, u, 0.0, 1 / step);
      ASSERT_TRUE(solver.solve(u, load).converged);
    }
    const double kept =
        std::pow(1 + diffusivity * step * std::numbers::pi * std::numbers::pi, -1000);
    EXPECT_NEAR(301 - u[0], 1 - kept, 1e-6);
  }
}

TEST(FromAGuess, AChangeBelowTheToleranceIsMadeToAHundredthAndCheaply) {
  for (const Mesh& mesh : {kershaw_mesh(4, 0.3), graded_mesh(3, 2, graded_faces(5, 1e-3))}) {
    const Manufactured known{Space(mesh, 4)};
    const Values load = known.load(known.diffusivity, 0.0);
    const Values wave = local_values(known.space, Formula("cos(5*x)*cos(4*z) + 0.2*cos(90*y)"));
    for (const Preconditioner preconditioner : {multigrid, jacobi}) {
      Solver solver(known.space, {known.diffusivity, 0.0, known.mask},
                    {.tolerance = 1e-6, .preconditioner = preconditioner});
      Values u = known.start();
      const int cold = solver.solve(u, load).iterations;
      for (std::size_t point = 0; point < u.size(); ++point) {
        u[point] = known.exact[point] + 1e-8 * known.mask[point] * wave[point];
      }
      const Convergence warm = solver.solve(u, load);
      EXPECT_LT(largest_difference(u, known.exact), 1e-10);
      EXPECT_LT(warm.iterations, (preconditioner == jacobi ? 1 : 0.7) * cold);
    }
  }
}

TEST(FromAGuess, OneThatIsExactToRoundingIsLeftAlone) {
  const Manufactured known{Space(mixed_mesh(), 5)};
  for (const Preconditioner preconditioner : {multigrid, jacobi}) {
    Values u = known.exact;
    const Convergence convergence =
        Solver(known.space, {.mask = known.mask}, {.preconditioner = preconditioner})
            .solve(u, known.load(1.0, 0.0));
    EXPECT_TRUE(convergence.converged);
    EXPECT_EQ(convergence.iterations, 0);
    EXPECT_EQ(u, known.exact);
  }
}

TEST(FromAGuess, AWildOneIsForgotten) {
  const Manufactured known{Space(mixed_mesh(), 4)};
  for (const Preconditioner preconditioner : {multigrid, jacobi}) {
    Values u = known.exact;
    for (std::size_t point = 0; point < u.size(); ++point) u[point] += 1e20 * known.mask[point];
    EXPECT_TRUE(Solver(known.space, {.mask = known.mask}, {.preconditioner = preconditioner})
                    .solve(u, known.load(1.0, 0.0))
                    .converged);
    EXPECT_LT(largest_difference(u, known.exact), 2e-8);
  }
}

TEST(Convergence, APreconditionerOfOtherCoefficientsHidesNoError) {
  const Manufactured known{Space(box_mesh(4, 2, 2), 3)};
  Values stiff(known.mask.size(), 1.0);
  for (std::size_t point = 0; point < stiff.size(); ++point) {
    if (point / 64 % 4 == 3) stiff[point] = 1e9;
  }
  Solver solver(known.space, {stiff, 0.0, known.mask});
  solver.set_coefficients(1.0, 0.0, Refresh::operator_only);
  Values u = known.start();
  EXPECT_TRUE(solver.solve(u, known.load(1.0, 0.0)).converged);
  EXPECT_LT(largest_difference(u, known.exact), 2e-8);
}

class ErrorCriterion : public EveryWay {};
LOCKSTEP_TEST_EVERY_WAY(ErrorCriterion);

TEST_P(ErrorCriterion, GivesTheReferenceBitsWithAnOffsetAndARestart) {
  Mesh mesh = square_mesh(2, 2);
  mesh = mapped(mesh, [](const Point& p) { return Point{p[0] * (1 + p[1] / 3), p[1], p[2]}; });
  const Space space(mesh, 3);
  const Problem problem{
      .source = 600.0, .reaction = 2.0, .boundary = {{dirichlet, "xmin", Formula("299 + y")}}};
  for (const Preconditioner preconditioner : {multigrid, jacobi}) {
    const auto solve_on = [&](const Execution& on) {
      return solve(space, problem,
                   {.tolerance = 1e-15, .execution = on, .preconditioner = preconditioner});
    };
    const Solution got = solve_on(execution());
    const Solution wanted = solve_on(reference_execution);
    EXPECT_EQ(got.digest, wanted.digest);
    EXPECT_EQ(got.estimated_error, wanted.estimated_error);
  }
}

TEST(LowestRitzValue, IsTheLowestEigenvalueAfterTwoStepsOnTwo) {
  // Conjugate gradients on diag(1, 3) from the residual (1, 1).
  internal::LowestRitzValue ritz{};
  ritz.take_step(0.5, 0);
  EXPECT_DOUBLE_EQ(ritz.reciprocal, 0.5);
  ritz.take_step(2.0 / 3, 0.25);
  EXPECT_DOUBLE_EQ(ritz.reciprocal, 1);
}

}  // namespace
}  // namespace lockstep::test
