// Stacks of thin elements cost multigrid few iterations, and change no promise.
#include <gmock/gmock.h>

#include <numeric>

#include <lockstep/formula.hpp>

#include "elliptic/layered_problem.hpp"
#include "support/backends.hpp"
#include "support/ranks.hpp"

namespace lockstep::test {
namespace {

using enum BoundaryCondition::Kind;

/// Around a third of a cylinder, whose first layer has an aspect ratio of 10^4.
Mesh curved_wall(int order) {
  const auto along = [](const char* text) {
    return [formula = Formula(text)](auto... arrays) { formula.evaluate(arrays...); };
  };
  Mesh mesh = turned(graded_mesh(3, 4, graded_faces(8, 5e-5)));
  map_mesh(mesh, order, {along("(1 + y)*sin(2*x)"), along("(1 + y)*cos(2*x)"), along("z")});
  return mesh;
}

Mesh periodic_slab(int layers) {
  Mesh mesh = mapped(box_mesh(2, 2, layers), [](Point p) { return Point{p[0], p[1], p[2] / 1e3}; });
  make_periodic(mesh, {"zmin=zmax"});
  return turned(mesh);
}

/// The wall has no flux, which is the hard case.
const Problem rough_source{.source = Formula("cos(7*x)*y + z"),
                           .boundary = {{dirichlet, "xmin", 0.0}}};

int iterations(const Mesh& mesh, int order, const Problem& problem = rough_source) {
  const Solution solution = solve(Space(mesh, order), problem);
  EXPECT_TRUE(solution.converged);
  return solution.iterations;
}

TEST(Layers, OnACurvedWallTakeFewIterationsAtAnyOrder) {
  for (const int order : {2, 3, 4, 7, 10}) {
    EXPECT_LE(iterations(curved_wall(order), order), 15) << order;
  }
}

TEST(Layers, MayCloseOnThemselvesOrFillTheMesh) {
  for (const int layers : {2, 3, 8}) EXPECT_LE(iterations(periodic_slab(layers), 5), 10) << layers;
  EXPECT_LE(iterations(box_mesh(1, 1, 100), 7, {}), 5);
}

TEST(Layers, MayHaveMaterialsAReactionOrARobinWall) {
  const Mesh mesh = graded_mesh(2, 4, graded_faces(6, 1e-5));
  Problem problem = rough_source;
  problem.diffusivity = Formula("y > 1e-4 && y < 1e-3 ? 1e6 : 1");
  EXPECT_LE(iterations(mesh, 6, problem), 15);
  problem.reaction = 1e3;
  EXPECT_LE(iterations(mesh, 6, problem), 15);
  problem.boundary.push_back({.kind = robin, .labels = "ymin", .value = 1.0, .transfer = 50.0});
  EXPECT_LE(iterations(mesh, 6, problem), 15);
}

TEST(Layers, KeepTheCycleSymmetric) {
  for (const Mesh& mesh : {curved_wall(3), periodic_slab(3)}) {
    const Space space(mesh, 3);
    Solver solver(space, ProblemArrays(space, rough_source).helmholtz());
    const std::int64_t size = space.element_count() * space.points_per_element();
    const std::array loads{random_values(size, 1), random_values(size, 2)};
    std::array results = loads;
    for (int index = 0; index < 2; ++index) solver.precondition(results[index], loads[index]);
    const auto product = [&](int load, int result) {
      return std::inner_product(loads[load].begin(), loads[load].end(), results[result].begin(),
                                0.0);
    };
    EXPECT_NEAR(product(0, 1), product(1, 0), 1e-7 * std::sqrt(product(0, 0) * product(1, 1)));
  }
}

class LayersOn : public EveryWay {};
LOCKSTEP_TEST_EVERY_WAY(LayersOn);

TEST_P(LayersOn, AnyRanksGiveOneDigest) {
  for (const Mesh& mesh : {curved_wall(3), periodic_slab(3)}) {
    const auto digest = [](const Space& space, const Execution& on) {
      return solve(space, rough_source, {.max_iterations = 2, .execution = on}).digest;
    };
    const auto wanted = digest(Space(mesh, 3), reference_execution);
    EXPECT_EQ(digest(Space(mesh, 3), execution()), wanted);
    // The last rank has no element.
    const std::vector<int> partition = partition_at_random(mesh.element_count(), 3, 1);
    internal::run_ranks(4, [&](const Communicator& ranks) {
      EXPECT_EQ(digest(Space(mesh, 3, ranks, partition, 1), execution()), wanted);
    });
  }
}

}  // namespace
}  // namespace lockstep::test
