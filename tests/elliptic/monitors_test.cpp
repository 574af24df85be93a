// The values of monitors, against exact ones.
#include <gmock/gmock.h>

#include <lockstep/solve.hpp>

#include "support/backends.hpp"
#include "support/meshes.hpp"
#include "support/spaces.hpp"

namespace lockstep::test {
namespace {

using enum BoundaryCondition::Kind;
using enum Monitor::Kind;

/// Of T = x y + z^2 on the unit cube, with elements of every shape.
std::vector<double> read(const Monitor& monitor, const Mesh& mesh = mixed_mesh()) {
  const Space space(mesh, 8);
  const NodeSpace nodes(space, reference_execution);
  const NodeVector<double> field(nodes);
  nodes.take(field, local_values(space, Formula("x*y + z^2")));
  const MonitorNames names{.fields = {"T"}, .parameters = {{"twice", {"2*T"}}}, .time = "t"};
  return Monitors(nodes, {monitor}, names).read({field}, 3).at(monitor.name);
}

TEST(Monitors, IntegrateOverElementsAndFaces) {
  EXPECT_NEAR(read({"a", integral, "twice * t"})[0], 3.5, 1e-13);
  EXPECT_NEAR(read({"a", mean, "T", "xmax,xmin"})[0], 7.0 / 12, 1e-13);
  EXPECT_NEAR(read({"a", integral, "dT_dx*nx + dT_dy*ny + dT_dz*nz", "all"})[0], 2, 1e-11);
  EXPECT_NEAR(read({"a", integral, "x*nx + y*ny + z*nz", "all"})[0], 3, 1e-13);
  EXPECT_NEAR(read({"a", max, "T"})[0], 2, 1e-15);
  EXPECT_NEAR(read({"a", min, "-T", "zmin"})[0], -1, 1e-15);
  EXPECT_TRUE(std::isnan(read({"a", max, "sqrt(T - 1)"})[0]));
}

TEST(Monitors, TakeEachElementsOwnSideOfAJump) {
  EXPECT_NEAR(read({"a", integral, "(x <= 0.5) * T"}, box_mesh(2, 2, 2))[0], 11.0 / 48, 1e-14);
  EXPECT_NEAR(read({"a", integral, "y < 0.5", "xmin"}, box_mesh(2, 2, 2))[0], 0.5, 1e-14);
}

TEST(Monitors, ProbeValuesAndDerivativesAnywhere) {
  const std::vector<double> random = random_values(150, 1, 0, 1);
  Monitor probes{"a", value, "T + 10*dT_dx + 100*dT_dz + y"};
  std::vector<double> wanted;
  for (std::size_t first = 0; first < random.size(); first += 3) {
    const auto [x, y, z] =
        probes.at.emplace_back(Point{random[first], random[first + 1], random[first + 2]});
    wanted.push_back(x * y + z * z + 11 * y + 200 * z);
  }
  EXPECT_THAT(read(probes), testing::Pointwise(testing::DoubleNear(1e-9), wanted));
}

// The cpu backend has a loop of its own, in which neighbouring probes share work.
TEST(Monitors, ProbesHaveTheSameBitsOnEveryHostBackend) {
  const std::vector<double> random = random_values(300, 2, 0, 1);
  Monitor probes{"a", value, "T + dT_dx*dT_dy - dT_dz"};
  for (std::size_t first = 0; first < random.size(); first += 3) {
    probes.at.push_back({random[first], random[first + 1], first < 150 ? random[first + 2] : 0});
  }
  const Space space(mixed_mesh(), 4);
  const auto read_on = [&](const Execution& execution) {
    const NodeSpace nodes(space, execution);
    const NodeVector<double> field(nodes);
    nodes.take(field, local_values(space, Formula("sin(5*x*y + z)")));
    return Monitors(nodes, {probes}, {.fields = {"T"}}).read({field}, 0).at("a");
  };
  const std::vector<double> wanted = read_on(reference_execution);
  EXPECT_TRUE(same_bits(read_on({Backend::cpu, 2}), wanted));
  EXPECT_TRUE(same_bits(read_on({Backend::emulate, 1}), wanted));
}

TEST(Monitors, NameThemselvesInErrors) {
  const auto refuses = [](const char* words) {
    return testing::ThrowsMessage<InputError>(
        testing::AllOf(testing::StartsWith("the monitor 'a': "), testing::HasSubstr(words)));
  };
  EXPECT_THAT([] { read({"a", integral, "nx"}); }, refuses("unknown name 'nx'"));
  EXPECT_THAT([] { read({"a", integral, "T", "wall"}); }, refuses("unknown label"));
  EXPECT_THAT([] { read({"a", value, "T"}); }, refuses("at points"));
  EXPECT_THAT([] { read({.name = "a", .kind = value, .formula = "T", .at = {{0.5, 0.5, 1.25}}}); },
              refuses("0.25"));
}

TEST(WallFlux, BalancesTheSourcesAtAnyOrder) {
  const Problem problem{.source = Formula("exp(x) * 5"),
                        .diffusivity = Formula("1 + y"),
                        .reaction = 0.5,
                        .flux = {Formula("z"), 0.0, Formula("x*y")},
                        .boundary = {{dirichlet, "xmin", 300.0},
                                     {dirichlet, "ymin", Formula("300 + x")},
                                     {neumann, "zmax", 2.0},
                                     BoundaryCondition::robin("xmax", 4.0, 290.0)}};
  const std::vector<Monitor> monitors{{"through all", integral, "flux", "all"},
                                      {"given", integral, "flux", "zmax"},
                                      {"insulated", max, "abs(flux)", "zmin"},
                                      {"made", integral, "exp(x) * 5 - 0.5*solution"}};
  for (const int order : {1, 2, 6}) {
    const Solution solution =
        solve(Space(kershaw_mesh(3, 0.4), order), problem, {.tolerance = 1e-13});
    const Readings readings = read_monitors(solution, problem, monitors);
    EXPECT_NEAR(readings.at("through all")[0], -readings.at("made")[0], 1e-10) << order;
    EXPECT_NEAR(readings.at("given")[0], 2, 1e-13);
    EXPECT_EQ(readings.at("insulated")[0], 0);
  }
}

TEST(WallFlux, IsExactOnEachOfTwoWallsThatMeet) {
  const Formula exact("3*x + 5*y + x*y");
  const Problem problem{.source = 0.0, .boundary = {{dirichlet, "all", exact}}};
  const Solution solution = solve(Space(box_mesh(2, 2, 2), 2), problem, {.tolerance = 1e-13});
  const Readings readings =
      read_monitors(solution, problem,
                    {{"x", integral, "flux", "xmin"}, {"y", max, "abs(flux + 5 + x)", "ymin"}});
  EXPECT_NEAR(readings.at("x")[0], -3.5, 1e-11);
  EXPECT_NEAR(readings.at("y")[0], 0, 1e-10);
}

TEST(FacePoints, HaveOutwardNormalsAndAreas) {
  const Space space(mixed_mesh(), 6);
  const FacePoints points = space.face_points();
  const std::vector<double> y = space.coordinates()[1];
  double volume = 0;
  for (std::size_t point = 0; point < points.areas.size(); ++point) {
    volume += points.areas[point] * points.normals[1][point] * y[points.indices[point]];
  }
  EXPECT_NEAR(volume, 1, 1e-13);
}

TEST(Noise, IsUniformContinuousAndOneForEachNumber) {
  const Mesh mesh = periodic_box(3, 3, 3);
  EXPECT_NEAR(read({"a", mean, "noise(1)"}, mesh)[0], 0, 0.03);
  EXPECT_NEAR(read({"a", mean, "noise(1)^2"}, mesh)[0], 1.0 / 3, 0.02);
  EXPECT_NEAR(read({"a", mean, "noise(1)*noise(2)"}, mesh)[0], 0, 0.02);
  EXPECT_NEAR(read({"a", max, "abs(noise(3 - 2))"}, mesh)[0], 0.999, 0.001);

  for (const int dimension : {2, 3}) {
    Mesh layer = periodic_box(2, 2, 1);
    layer.dimension = dimension;
    const Space space(layer, 3);
    const SpatialFunction noise = on_space(space, Formula("noise(0)"));
    const std::vector<std::int64_t> ids = space.point_ids();
    std::map<std::int64_t, double> seen;
    for (std::int64_t element = 0; element < 4; ++element) {
      std::vector<double> values(64);
      noise.evaluate_on({element, {}, {}}, values);
      for (int point = 0; point < 64; ++point) {
        EXPECT_EQ(seen.emplace(ids[64 * element + point], values[point]).first->second,
                  values[point]);
      }
      EXPECT_EQ(values[5] == values[21], dimension == 2);
    }
  }
}

}  // namespace
}  // namespace lockstep::test
