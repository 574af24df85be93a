// A 2-D mesh gives 2-D results, in any unit.
#include <gmock/gmock.h>

#include "elliptic/layered_problem.hpp"
#include "support/ranks.hpp"

namespace lockstep::test {
namespace {

using enum BoundaryCondition::Kind;

/// With affine, trilinear and curved elements.
Mesh mixed_square(double unit) {
  Mesh mesh = mapped(square_mesh(3, 2), [](const Point& p) {
    return p[0] == 2.0 / 3 && p[1] == 0.5 ? Point{0.6, 0.55, p[2]} : p;
  });
  for (const std::uint8_t level : {0, 4}) {
    mesh.curved_edges.push_back({.element = 5,
                                 .from = static_cast<std::uint8_t>(level + 2),
                                 .to = static_cast<std::uint8_t>(level + 3),
                                 .midpoint = {5.0 / 6, 1.05, level / 4.0}});
  }
  return mapped(mesh, [&](const Point& p) { return Point{unit * p[0], unit * p[1], p[2]}; });
}

Values all_values(const Solution& solution) {
  return Manufactured{solution.space}.at_points({solution.nodes().begin(), solution.nodes().end()});
}

bool is_constant_along_z(const Values& values, int n) {
  for (int point = 0; point < std::ssize(values); ++point) {
    if (values[point] != values[point - point % (n * n * n) + point % (n * n)]) return false;
  }
  return true;
}

TEST(Planar, ResultsAndIterationsDoNotDependOnTheUnit) {
  for (const Preconditioner preconditioner : {Preconditioner::multigrid, Preconditioner::jacobi}) {
    const auto solve_in = [&](double unit) {
      return solve(Space(mixed_square(unit), 5),
                   {.source = 1 / (unit * unit), .reaction = 3 / (unit * unit)},
                   {.preconditioner = preconditioner});
    };
    const Solution wanted = solve_in(1);
    for (const double unit : {1e-15, 1e-6, 5e3, 1e6, 1e15}) {
      const Solution got = solve_in(unit);
      EXPECT_TRUE(got.converged) << unit;
      EXPECT_NEAR(got.iterations, wanted.iterations, 1) << unit;
      EXPECT_NEAR(got.max, wanted.max, 1e-10) << unit;
      EXPECT_NEAR(got.integral / (unit * unit), wanted.integral, 1e-10) << unit;
      EXPECT_NEAR(got.space.volume() / (unit * unit), wanted.space.volume(), 1e-13) << unit;
    }
  }
}

TEST(Planar, TheResultIsThatOfTheLayerAndIsConstantAlongZ) {
  const Problem problem{.source = Formula("x - y"),
                        .diffusivity = Formula("1 + x"),
                        .reaction = Formula("y"),
                        .boundary = {{dirichlet, "xmin", Formula("y")}, {neumann, "ymax", 1.0}}};
  Mesh layer = mixed_square(1);
  layer.dimension = 3;
  const Solution wanted = solve(Space(layer, 4), problem, {.tolerance = 1e-13});
  const Space space(mixed_square(1), 4);
  ProblemArrays arrays(space, problem);
  Solver(space, arrays.helmholtz(), {.tolerance = 1e-13})
      .solve(arrays.u, arrays.load, Load::assembled);
  EXPECT_TRUE(is_constant_along_z(arrays.u, 5));
  EXPECT_LT(largest_difference(arrays.u, all_values(wanted)), 1e-12);
}

TEST(Planar, DataThatVaryAlongZGetTheLayerAsItIs) {
  Mesh layer = mixed_square(1);
  layer.dimension = 3;
  const Space space(mixed_square(1), 4);
  const Formula wave("2 + cos(2*pi*z)");
  for (const Problem& problem :
       {Problem{.source = wave}, Problem{.diffusivity = wave}, Problem{.reaction = wave},
        Problem{.flux = {0.0, 0.0, wave}}, Problem{.boundary = {{dirichlet, "xmin", wave}}}}) {
    const Values wanted = all_values(solve(Space(layer, 4), problem));
    EXPECT_FALSE(is_constant_along_z(wanted, 5));
    EXPECT_LT(largest_difference(all_values(solve(space, problem)), wanted), 1e-12);

    ProblemArrays arrays(space, problem);
    Solver solver(space, {.mask = arrays.mask});
    solver.set_coefficients(arrays.helmholtz().diffusivity, arrays.helmholtz().reaction);
    solver.solve(arrays.u, arrays.load, Load::assembled);
    EXPECT_LT(largest_difference(arrays.u, wanted), 1e-12);
  }
}

TEST(Planar, GivesTheSameBitsOnAnyRanks) {
  const Problem problem{.boundary = {{dirichlet, "xmin", Formula("300 + y/1e4")}}};
  const std::string wanted = solve(Space(mixed_square(1e4), 3), problem).digest;
  const std::vector partition{2, 0, 0, 2, 0, 2};
  internal::run_ranks(3, [&](const Communicator& ranks) {
    EXPECT_EQ(
        solve(Space(mixed_square(1e4), 3, ranks, partition, 1), problem, {.execution = one_core})
            .digest,
        wanted);
  });
}

}  // namespace
}  // namespace lockstep::test
