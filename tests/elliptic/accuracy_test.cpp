// Solutions against exact ones, and against an independent solver's values.
#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include <lockstep/formula.hpp>
#include <lockstep/solve.hpp>

#include "support/meshes.hpp"
#include "support/test_data.hpp"

namespace lockstep::test {
namespace {

using enum BoundaryCondition::Kind;

const SolveOptions to_rounding{.tolerance = 1e-14};

TEST(Accuracy, ErrorFallsExponentiallyWithTheOrder) {
  const Formula exact("exp(x) * sin(2*y) * cos(z)");
  // -div((1 + x) grad u) = (3 + 4 x) u, as the Laplacian of u is -4 u.
  const Problem problem{
      .source = Formula("(3 + 4*x + y) * " + exact.text()),
      .diffusivity = Formula("1 + x"),
      .reaction = Formula("y"),
      .boundary = {{dirichlet, "xmin,ymin,zmin,zmax", exact},
                   {neumann, "xmax", Formula("2 * " + exact.text())},
                   {neumann, "ymax", Formula("(1 + x) * 2*exp(x)*cos(2*y)*cos(z)")}}};
  double previous = 1;
  for (int order = 2; order <= 12; order += 2) {
    const double error = max_error(solve(Space(mixed_mesh(), order), problem, to_rounding), exact);
    EXPECT_LT(error, previous / 20) << "order " << order;
    previous = error;
  }
  EXPECT_LT(previous, 1e-10);
}

TEST(Accuracy, LinearSolutionsAreExactAtEveryOrder) {
  const Formula exact("1 + x - 2*y + 3*z");
  const Problem problem{.source = 0.0, .boundary = {{dirichlet, "all", exact}}};
  for (int order = 1; order <= max_order; ++order) {
    Mesh mesh = order >= 4 ? mixed_mesh(order) : box_mesh(3, 2, 2);
    EXPECT_LT(max_error(solve(Space(mesh, order), problem, to_rounding), exact), 1e-11) << order;
  }
}

TEST(Accuracy, AGradientAsTheFluxGivesItsPotential) {
  // The potential has zero mean, and its natural boundary condition is zero flux.
  const Formula potential("sin(x - 0.5) * exp(y + z)");
  const Problem problem{.source = 0.0,
                        .flux = {Formula("cos(x - 0.5) * exp(y + z)"), potential, potential},
                        .boundary = {{neumann, "all", 0.0}}};
  for (int order = 1; order <= max_order; ++order) {
    const Solution solution = solve(Space(mixed_mesh(order), order), problem, {.tolerance = 1e-13});
    EXPECT_THAT(solution.warnings, testing::IsEmpty());
    EXPECT_LT(max_error(solution, potential), std::max(3 * std::pow(0.12, order), 1e-11)) << order;
  }
}

TEST(Accuracy, PeriodicMeshesOneElementThickSolve) {
  const Formula exact("x * (1 - x) / 2");
  const Space space(periodic_box(3, 1, 2, {false, true, true}), 3);
  EXPECT_LT(max_error(solve(space, {}, to_rounding), exact), 1e-14);
}

TEST(Accuracy, TheScaleOfTheDataDoesNotMatter) {
  const Space space(mixed_mesh(), 3);
  const Solution unit = solve(space, {});
  for (const double scale : {0x1p-900, 0x1p900}) {
    const Solution scaled = solve(space, {.source = scale});
    EXPECT_EQ(scaled.iterations, unit.iterations);
    EXPECT_EQ(scaled.max / scale, unit.max);
  }
  for (const double scale : {0x1p-500, 0x1p500}) {
    EXPECT_EQ(solve(space, {.diffusivity = scale}).max * scale, unit.max);
  }
}

TEST(FloatingPiece, GetsTheSolutionOfZeroMean) {
  const Formula exact("sin(2*pi*x) * cos(2*pi*y)");
  const Space space(periodic_box(3, 3, 1), 11);
  const Solution solution =
      solve(space, {.source = Formula("8*pi^2 * " + exact.text())}, to_rounding);
  EXPECT_TRUE(solution.converged);
  EXPECT_THAT(solution.warnings, testing::IsEmpty());
  EXPECT_LT(max_error(solution, exact), 1e-10);
}

TEST(FloatingPiece, HasNoImbalanceWithADivergenceFreeFlux) {
  const Problem periodic{.source = 0.0,
                         .flux = {Formula("sin(2*pi*y)"), Formula("cos(2*pi*z)"), 0.0}};
  EXPECT_THAT(solve(Space(periodic_box(3, 3, 3), 3), periodic).warnings, testing::IsEmpty());
  const Problem through{.source = 0.0,
                        .flux = {1.0, 0.0, 0.0},
                        .boundary = {{neumann, "xmin", 1.0}, {neumann, "xmax", -1.0}}};
  EXPECT_THAT(solve(Space(box_mesh(3, 3, 3), 4), through).warnings, testing::IsEmpty());
}

TEST(FloatingPiece, IsTreatedApartFromAnAnchoredOne) {
  Mesh mesh = box_mesh(2, 1, 1);
  for (Point& corner : mesh.corners[1]) corner[0] += 1;
  match_vertices(mesh);
  // On [0, 1/2] u = x (1 - x) / 2; on [3/2, 2] the source is x - 7/4 and an imbalance of 1.
  const Problem problem{.source = Formula("x < 1 ? 1 : x - 0.75"),
                        .boundary = {{dirichlet, "xmin", 0.0}}};
  const Solution solution = solve(Space(mesh, 4), problem, {.tolerance = 1e-14, .balance = true});
  EXPECT_THAT(solution.warnings, testing::ElementsAre(testing::HasSubstr("element 2 ")));
  EXPECT_LT(max_error(solution, Formula("x < 1 ? x*(1 - x)/2 : (x - 1.75)/32 - (x - 1.75)^3/6")),
            1e-13);
}

TEST(Accuracy, KershawMeshesHaveTheExpectedValuesAtOrderFour) {
  const auto table = find_test_data("meshes/expected.json");
  if (table.empty()) GTEST_SKIP() << "LOCKSTEP_TEST_DATA does not hold the reference values";
  for (const char* name : {"kershaw:6:0.3", "kershaw:6:1"}) {
    const auto expected = nlohmann::json::parse(std::ifstream(table)).at(name);
    const Solution solution = solve(Space(load_mesh(name), 4), {}, {.tolerance = 1e-10});
    EXPECT_TRUE(solution.converged);
    EXPECT_EQ(solution.space.node_count(), expected.at("nodes").get<int>());
    EXPECT_NEAR(solution.space.volume() / expected.at("volume").get<double>(), 1, 1e-6);
    EXPECT_NEAR(solution.integral / expected.at("integral").get<double>(), 1, 1e-6);
    EXPECT_NEAR(solution.max / expected.at("max").get<double>(), 1, 1e-6);
  }
}

}  // namespace
}  // namespace lockstep::test
