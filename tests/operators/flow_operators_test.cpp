// The values of gradient, curl, advect and of Helmholtz on 2-D meshes, against exact ones.
#include <gmock/gmock.h>

#include <algorithm>

#include <lockstep/formula.hpp>

#include "operators/operator_calls.hpp"
#include "support/meshes.hpp"

namespace lockstep::test {
namespace {

using Components = std::array<Values, 3>;

Values at_points(const Space& space, const std::string& formula) {
  return local_values(space, Formula(formula));
}

Components at_points(const Space& space, const char* x, const char* y, const char* z) {
  return {at_points(space, x), at_points(space, y), at_points(space, z)};
}

template <class Arrays>
auto spans(Arrays& vector) {
  return std::array{std::span(vector[0]), std::span(vector[1]), std::span(vector[2])};
}

Values advect(const Space& space, const Values& q, const Components& velocity) {
  Values out(q.size());
  Operators(space, reference_execution).advect(out, q, spans(velocity));
  return out;
}

Components curl(const Space& space, const Components& vector) {
  Components out = vector;
  Operators(space, reference_execution).curl(spans(out), spans(vector));
  return out;
}

Components gradient(const Space& space, const Values& u) {
  Components out{u, u, u};
  Operators(space, reference_execution).gradient(spans(out), u);
  return out;
}

void expect_near(const Components& got, const Components& wanted, double tolerance) {
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_THAT(got[axis], testing::Pointwise(testing::DoubleNear(tolerance), wanted[axis]));
  }
}

TEST(FlowOperators, GradientAndCurlOfPolynomialsAreExactOnEveryShape) {
  const Space space(mixed_mesh(), 8);
  expect_near(gradient(space, at_points(space, "x*y + 3*z^2")), at_points(space, "y", "x", "6*z"),
              1e-11);
  expect_near(curl(space, at_points(space, "y*z", "x^2", "3*x*y")),
              at_points(space, "3*x", "-2*y", "2*x - z"), 1e-11);
}

TEST(FlowOperators, TheCurlOfAnyGradientVanishesOnAffineElements) {
  Mesh mesh = box_mesh(2, 1, 2);
  for (auto& corners : mesh.corners) {
    for (auto& [x, y, z] : corners) x += y / 2 + z / 4;
  }
  const Space space(mesh, 6);
  const Values u = random_values(space.element_count() * space.points_per_element(), 1);
  // Each of the second derivatives that cancel is some thousands.
  expect_near(curl(space, gradient(space, u)), at_points(space, "0", "0", "0"), 1e-11);
}

TEST(Advect, IsExactForPolynomialsOfFullDegree) {
  // With v = q = u_i = (x y z)^N, each term is the integral of N x^(3N - 1) y^3N z^3N.
  for (int order = 1; order <= max_order; ++order) {
    const Space space(box_mesh(2, 1, 1), order);
    const Values q = at_points(space, "(x*y*z)^" + std::to_string(order));
    const double integral = 1.0 / ((3 * order + 1) * (3 * order + 1));
    EXPECT_NEAR(inner_product(q, advect(space, q, {q, q, q})) / integral, 1, 1e-12) << order;
  }
}

TEST(Advect, IsExactForLowDegreesOnEveryShape) {
  const Space space(mixed_mesh(), 9);
  const Values result = advect(space, at_points(space, "x*y + z"), at_points(space, "y", "2", "x"));
  // z (y^2 + 2 x + x) over the unit cube.
  EXPECT_NEAR(inner_product(at_points(space, "z"), result), 1.0 / 6 + 3.0 / 4, 1e-13);
}

TEST(Advect, ConservesEnergyWhereCollocationDoesNot) {
  for (const int order : {4, 7}) {
    const Space space(periodic_box(2, 3, 2), order);
    const std::vector<std::int32_t> nodes = local_nodes(space);
    const auto continuous_noise = [&](std::uint64_t seed) {
      const Values at_nodes = random_values(space.node_count(), seed);
      Values values;
      for (const std::int32_t node : nodes) values.push_back(at_nodes[node]);
      return values;
    };
    // A curl is free of divergence, and its normal component is continuous.
    const Components velocity =
        curl(space, {continuous_noise(1), continuous_noise(2), continuous_noise(3)});
    const Values q = continuous_noise(4);
    EXPECT_NEAR(inner_product(q, advect(space, q, velocity)), 0, 1e-13);

    Values aliased(q.size());
    Operators(space, reference_execution).convect(aliased, q, spans(velocity));
    std::ranges::transform(aliased, space.mass(), aliased.begin(), std::multiplies());
    EXPECT_GT(std::abs(inner_product(q, aliased)), 1e-2);
  }
}

TEST(HelmholtzOnALayer, DoesNotDependOnTheUnitOfLength) {
  for (const double unit : {1e-9, 1.0, 1e9}) {
    Mesh mesh = box_mesh(2, 2, 1);
    mesh.dimension = 2;
    for (auto& corners : mesh.corners) {
      for (auto& [x, y, z] : corners) std::tie(x, y) = std::pair(unit * x, unit * y);
    }
    const Space space(mesh, 5);
    auto [u, y, z] = space.coordinates();
    for (double& value : u) value = value / unit * value / unit;
    Values out(u.size());
    const Operators operators(space, reference_execution);
    operators.helmholtz(out, u, 1.0, 0.0);
    EXPECT_NEAR(inner_product(u, out), 4.0 / 3, 1e-12) << unit;
    operators.helmholtz(out, z, 1.0, 0.0);
    // The rounding of the stiffness in the plane is all that a tiny layer adds.
    EXPECT_NEAR(inner_product(z, out), unit * unit, 1e-12 * std::max(1.0, unit * unit)) << unit;
  }
}

}  // namespace
}  // namespace lockstep::test
