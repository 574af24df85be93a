// The cycle's finest level is stored in single precision only where that changes nothing that
// matters.
#include <lockstep/formula.hpp>
#include <lockstep/solve.hpp>

#include "elliptic/conditioning.hpp"
#include "elliptic/discrete_problem.hpp"
#include "elliptic/manufactured.hpp"
#include "multigrid/cycle.hpp"
#include "support/backends.hpp"
#include "support/meshes.hpp"
#include "support/node_vectors.hpp"

namespace lockstep::test {
namespace {

using enum BoundaryCondition::Kind;
using namespace internal;

/// An operator with its cycle, on the CPU.
struct Cycled {
  Cycled(const Space& space, const Problem& problem) : host(discretize(space, problem, 2).host) {}

  HostOperator host;
  DiagonalAndMeans sizes = measure_operator(host, 2);
  CycleNeeds needs =
      ConditioningModel(host, sizes, Preconditioner::multigrid, Smoother::schwarz, 2).cycle_needs();
  NodeSpace nodes{host.space, {Backend::cpu, 2}};
  MaskedOperator masked{host, sizes, Vector(nodes)};
  Cycle cycle{host, sizes, masked, needs, for_long_solves(needs, host.space.total_element_count())};
};

bool is_single(const Mesh& mesh, const Problem& problem) {
  return Cycled(Space(mesh, 7), problem).needs.single_scale.has_value();
}

TEST(SinglePrecision, ServesOrdinaryProblemsInAnyUnits) {
  for (const double diffusivity : {1e-90, 1.0, 1e90}) {
    EXPECT_TRUE(is_single(kershaw_mesh(4, 0.3), {.diffusivity = diffusivity})) << diffusivity;
  }
}

TEST(SinglePrecision, IsNotUsedForAGreatContrastAWeakHoldOrThinLayers) {
  const Mesh box = box_mesh(2, 2, 4);
  EXPECT_FALSE(is_single(box, {.diffusivity = Formula("x < 0.5 ? 1 : 1e9")}));
  EXPECT_FALSE(is_single(box, {.reaction = Formula("x < 0.5 ? 0 : 1e30")}));
  EXPECT_FALSE(is_single(box, {.reaction = 1e-9, .boundary = {{neumann, "all", 0.0}}}));
  const Mesh layers = mapped(box, [](const Point& p) { return Point{p[0], p[1], 1e-3 * p[2]}; });
  EXPECT_FALSE(is_single(layers, {}));
}

TEST(SinglePrecision, GivesWayWhereTheMeshIsHeldThroughANarrowNeck) {
  const Mesh horn = mapped(box_mesh(24, 1, 1), [](const Point& p) {
    const double radius = std::pow(1e-14, 1 - p[0]);
    return Point{radius, (p[1] - 0.5) * radius, (p[2] - 0.5) * radius};
  });
  const Problem problem{
      .boundary = {{dirichlet, "xmin", 0.0}, {neumann, "xmax,ymin,ymax,zmin,zmax", 0.0}}};
  const Solution solution = solve(Space(horn, 7), problem, {.max_iterations = 7});
  EXPECT_TRUE(solution.converged);
}

TEST(SinglePrecision, GivesTheCycleOfDoublePrecisionToItsRounding) {
  const Problem problem{
      .diffusivity = Formula("1e50 * (1 + x*y)"),
      .reaction = Formula("1e51 * z"),
      .boundary = {{dirichlet, "xmin", 0.0}, BoundaryCondition::robin("ymax", 3e51, 0.0)}};
  const Cycled made(Space(mixed_mesh(), 7), problem);
  ASSERT_TRUE(made.needs.single_scale);
  const std::span<double> r = made.cycle.input().values();
  const Values noise = random_values(std::ssize(r), 1);
  for (std::size_t node = 0; node < r.size(); ++node) {
    r[node] = made.host.fixed[node] ? 0 : 1e-70 * noise[node];
  }
  made.cycle.run_in_double();
  const Values wanted = values_of(made.cycle.output());
  const double product = made.cycle.run(std::sqrt(inner_product(r, r)));
  const double difference = largest_difference(values_of(made.cycle.output()), wanted);
  EXPECT_GT(difference, 0);
  EXPECT_LT(difference, 1e-5 * std::ranges::max(wanted));
  EXPECT_NEAR(product / inner_product(r, wanted), 1, 1e-6);
}

TEST(SinglePrecision, UnitsChangeNeitherTheIterationsNorTheResult) {
  const Space space(mixed_mesh(), 7);
  const Solution plain = solve(space, {}, {.tolerance = 1e-12});
  for (const double diffusivity : {0x1p-200, 0x1p200}) {
    const Solution solution = solve(space, {.diffusivity = diffusivity}, {.tolerance = 1e-12});
    Values values(solution.nodes().begin(), solution.nodes().end());
    for (double& value : values) value *= diffusivity;
    EXPECT_EQ(solution.iterations, plain.iterations);
    EXPECT_TRUE(same_bits(values, plain.nodes())) << diffusivity;
  }
}

TEST(SinglePrecision, PreconditionStaysLinearAndSymmetric) {
  const Manufactured known{Space(kershaw_mesh(2, 0.5), 7)};
  Solver solver(known.space, {known.diffusivity, 0.0, known.mask});
  const auto of = [&](const Values& r) {
    Values z(r.size());
    solver.precondition(z, r);
    return z;
  };
  const Values first = random_values(std::ssize(known.mask), 1);
  const Values second = random_values(std::ssize(known.mask), 2);
  Values sum(first.size());
  std::ranges::transform(first, second, sum.begin(), std::plus());
  const double energy = inner_product(first, of(first));
  const double cross = inner_product(first, of(second));
  EXPECT_NEAR(inner_product(second, of(first)), cross, 1e-13 * energy);
  EXPECT_NEAR(inner_product(first, of(sum)), energy + cross, 1e-13 * energy);
}

}  // namespace
}  // namespace lockstep::test
