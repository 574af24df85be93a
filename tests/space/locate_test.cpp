// Finding the element and the r, s, t of points.
#include <cmath>
#include <functional>

#include "basis/polynomials.hpp"
#include "mesh/points.hpp"
#include "support/backends.hpp"
#include "support/ranks.hpp"

namespace lockstep::test {
namespace {

using internal::run_ranks;
using Map = std::function<Point(const Point&)>;

/// Nodal geometry on equally spaced nodes, at the points to which `map` takes the mesh's.
Mesh bent(Mesh mesh, int order, const Map& map) {
  NodalGeometry geometry;
  for (int i = 0; i <= order; ++i) geometry.nodes.push_back((2.0 * i - order) / order);
  const std::size_t cube = (order + 1) * (order + 1) * (order + 1);
  std::vector<double> x(cube), y(cube), z(cube);
  for (std::int32_t element = 0; element < mesh.element_count(); ++element) {
    geometry.elements.push_back(element);
    element_points(mesh, element, geometry.nodes, x, y, z);
    for (std::size_t p = 0; p < cube; ++p) geometry.points.push_back(map({x[p], y[p], z[p]}));
  }
  add_nodal_geometry(mesh, std::move(geometry));
  return mesh;
}

/// From the unit cube to part of a pipe's wall, of inner radius 1 and length 1.
Map pipe(double thickness, double angle) {
  return [=](const Point& at) {
    const double radius = 1 + thickness * at[0];
    return Point{radius * std::cos(angle * at[1]), radius * std::sin(angle * at[1]), at[2]};
  };
}

/// The same with arcs for edges.
Mesh pipe_of_arcs(double angle) {
  Mesh mesh = mapped(box_mesh(2, 3, 1), pipe(1, angle));
  for (std::int32_t element = 0; element < mesh.element_count(); ++element) {
    for (const std::uint8_t from : {0, 1, 4, 5}) {
      const Point& start = mesh.corners[element][from];
      mesh.curved_edges.push_back({element,
                                   from,
                                   static_cast<std::uint8_t>(from + 2),
                                   CurvedEdge::Kind::arc,
                                   {},
                                   std::hypot(start[0], start[1])});
    }
  }
  return mesh;
}

/// One element between spheres of radius 1 and 2.
Mesh shell() {
  Mesh mesh = mapped(box_mesh(1, 1, 1), [](const Point& at) {
    return scaled(1 + at[2], unit({2 * at[0] - 1, 2 * at[1] - 1, 1}));
  });
  mesh.sphere_faces = {{0, 4, {}, 1}, {0, 5, {}, 2}};
  return mesh;
}

/// Lagrange interpolation of the space's points, which `locate` does not use.
Point position(const Space& space, const Location& at) {
  internal::ElementGeometry geometry(space.mesh(), space.data().basis);
  geometry.locate(at.element);
  const auto w = internal::interpolation_matrix(space.reference_points(), at.reference);
  const int n = space.order() + 1;
  Point point{};
  for (int x = 0; x < 3; ++x) {
    const std::vector<double>& values = geometry.position[x];
    for (int p = 0; p < n * n * n; ++p) {
      point[x] += w[p % n] * w[n + p / n % n] * w[2 * n + p / (n * n)] * (values[p] - values[0]);
    }
    point[x] += values[0];
  }
  return point;
}

void expect_round_trips(const Space& space, double tolerance, int count = 100) {
  std::mt19937 random(space.order());
  std::vector<Location> wanted(count);
  std::vector<Point> points;
  for (Location& at : wanted) {
    at.element = random() % space.element_count();
    for (double& q : at.reference) q = 0.999 * (0x1p-31 * random() - 1);
    points.push_back(position(space, at));
  }
  const std::vector<Location> found = space.locate(points);
  for (int p = 0; p < count; ++p) {
    ASSERT_EQ(found[p].element, wanted[p].element) << "order " << space.order();
    ASSERT_LE(distance(found[p].reference, wanted[p].reference), tolerance) << space.order();
  }
}

std::string search_refusal(const Space& space, const std::vector<Point>& points) {
  try {
    space.locate(points);
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

TEST(Locate, InvertsEveryShape) {
  for (const int order : {1, 2, 3, 7, 15}) {
    for (const Mesh& mesh : {mixed_mesh(), kershaw_mesh(3, 0.1), pipe_of_arcs(5), shell(),
                             bent(turned(box_mesh(2, 3, 1)), 4, pipe(1, 4))}) {
      expect_round_trips(Space(mesh, order), 1e-12, order < 15 ? 100 : 20);
    }
  }
}

TEST(Locate, InvertsAnElementThatCurlsRound) {
  expect_round_trips(Space(bent(box_mesh(1, 1, 1), 10, pipe(0.3, 6)), 10), 1e-12);
}

TEST(Locate, InvertsThinCurvedElements) {
  for (const double angle : {0.01, 0.3, 2.0}) {
    expect_round_trips(Space(bent(turned(box_mesh(3, 2, 1)), 7, pipe(3e-5, angle)), 7), 1e-8);
  }
}

TEST(Locate, WorksInAnyUnitAndFarFromTheOrigin) {
  for (const double size : {1e-50, 1e-6, 1e50}) {
    const auto resize = [&](const Point& at) { return scaled(size, at); };
    expect_round_trips(Space(mapped(mixed_mesh(), resize), 4), 1e-12);
  }
  const auto shift = [](const Point& at) { return plus(at, {1e7, -3e6, 5e5}); };
  expect_round_trips(Space(mapped(mixed_mesh(), shift), 4), 1e-7);
}

TEST(Locate, GivesASharedPointToTheLowestNumberOnAnyRanks) {
  const Mesh mesh = mixed_mesh();
  const Space whole(mesh, 4);
  const auto [x, y, z] = whole.coordinates();
  const std::vector<std::int64_t> ids = whole.point_ids();
  std::vector<Point> points(x.size());
  for (std::size_t p = 0; p < x.size(); ++p) points[p] = {x[p], y[p], z[p]};
  const std::vector<Location> alone = whole.locate(points, 1);
  for (std::size_t p = 0; p < points.size(); ++p) {
    ASSERT_EQ(alone[p].element, (std::ranges::find(ids, ids[p]) - ids.begin()) / 125);
  }

  for (const int size : {1, 2, 3, 5}) {
    // Of five ranks, the last has nothing.
    const std::vector<int> partition = partition_at_random(12, std::min(size, 4), size);
    run_ranks(size, [&](const Communicator& ranks) {
      std::vector<int> descending;
      for (int element = 11; element >= 0; --element) {
        if (partition[element] == ranks.rank()) descending.push_back(element);
      }
      const Space space(mesh, 4, ranks, partition);
      const Space own(FlowCodeArrays(whole, descending).view(), ranks);
      const std::vector<Location> found = space.locate(points, 3);
      const std::vector<Location> found_in_own = own.locate(points, 2);
      for (std::size_t p = 0; p < points.size(); ++p) {
        const bool is_here = partition[alone[p].element] == ranks.rank();
        ASSERT_EQ(found[p].element >= 0, is_here);
        ASSERT_EQ(found_in_own[p].element >= 0, is_here);
        if (!is_here) continue;
        ASSERT_EQ(space.element_number(found[p].element), alone[p].element);
        ASSERT_TRUE(same_bits(found[p].reference, alone[p].reference));
        ASSERT_EQ(descending[found_in_own[p].element], alone[p].element);
        ASSERT_LE(distance(found_in_own[p].reference, alone[p].reference), 1e-13);
      }
    });
  }
}

TEST(Locate, TakesPointsOfTheTrueCylinderAtTheWall) {
  const Space space(pipe_of_arcs(3), 4);
  std::vector<Point> points;
  for (int p = 0; p <= 60; ++p) points.push_back(pipe(1, 3)({p % 2 * 1.0, p / 60.0, 0.3}));
  const std::vector<Location> found = space.locate(points);
  for (std::size_t p = 0; p < points.size(); ++p) {
    EXPECT_LE(distance(position(space, found[p]), points[p]), 1e-4);
    EXPECT_LE(std::abs(found[p].reference[0]), 1);
  }
}

TEST(Locate, PrefersTheElementThatContainsAPointAndThenTheNearest) {
  // The first element is 1 long, and the second 1e-4.
  const auto stretch = [](const Point& at) {
    return Point{at[0] == 1 ? 1.0001 : 2 * at[0], 1e-4 * at[1], 1e-4 * at[2]};
  };
  const Space space(mapped(box_mesh(2, 1, 1), stretch), 2);
  const auto found =
      space.locate(std::vector<Point>{{1.00005, 0, 0}, {1.0005, 0, 0}, {-5e-4, 0, 0}});
  EXPECT_EQ(found[0].element, 1);
  EXPECT_EQ(found[1].element, 1);
  EXPECT_LE(distance(found[1].reference, {1, -1, -1}), 1e-14);
  EXPECT_EQ(found[2].element, 0);
  EXPECT_LE(distance(found[2].reference, {-1, -1, -1}), 1e-10);
}

TEST(Locate, NamesTheFirstPointOutsideOnEveryRank) {
  for (const int size : {1, 2, 3, 5}) {
    run_ranks(size, [](const Communicator& ranks) {
      const Space space(pipe_of_arcs(3), 12, ranks, partition_at_random(6, ranks.size(), 1));
      EXPECT_EQ(search_refusal(space, {{0, 1.5, 0.5}, {3, 4, 0.25}, {9, 9, 9}}),
                "point 2 of 3, (3, 4, 0.25), is outside the mesh, at a distance of 3 from its "
                "nearest point, (1.2, 1.6, 0.25)");
      EXPECT_EQ(search_refusal(space, {{0, 0.2, 1.6}}),
                "the point (0, 0.2, 1.6) is outside the mesh, at a distance of 1 from its nearest "
                "point, (0, 1, 1)");
      EXPECT_EQ(search_refusal(space, {{0, 1.5, 0}, {0, HUGE_VAL, 0}}),
                "point 2 of 2, (0, inf, 0), is not finite");
      EXPECT_TRUE(space.locate({}).empty());
    });
  }
}

TEST(Locate, GivesTheLeastOfSeveralDistances) {
  const Space curl(bent(box_mesh(1, 1, 1), 12, pipe(0.3, 6)), 12);
  const auto expect_distance = [](const Space& space, const Point& point, const std::string& text) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "distance of " + text + " ",
                        search_refusal(space, {point}));
  };
  expect_distance(curl, {0.1, 0.01, 0.5}, "0.9");
  expect_distance(curl, {0, 0, 0.5}, "1");
  expect_distance(curl, {1.1, -0.05, 0.5}, "0.05");
  expect_distance(curl, {-300, 400, 0.5}, "499");
  expect_distance(curl, {1e300, 0, 0}, "1e+300");
  expect_distance(Space(shell(), 12), {0, 0, 0}, "1");
  expect_distance(Space(box_mesh(2, 2, 2), 1), {0.3, 0.3, 1.002}, "0.002");
}

TEST(Locate, IgnoresZOnAPlaneMesh) {
  const auto shrink = [](const Point& at) { return Point{1e-9 * at[0], 1e-9 * at[1], at[2]}; };
  Mesh mesh = mapped(pipe_of_arcs(3), shrink);
  for (CurvedEdge& edge : mesh.curved_edges) edge.radius *= 1e-9;
  mesh.dimension = 2;
  const Space space(mesh, 12);
  Point point = position(space, {3, {0.3, -0.7, 0}});
  point[2] = 40;
  const Location found = space.locate({&point, 1})[0];
  EXPECT_EQ(found.element, 3);
  EXPECT_LE(distance(found.reference, {0.3, -0.7, -1}), 1e-13);
  EXPECT_EQ(search_refusal(space, {{3e-9, 4e-9, -7}}),
            "the point (3e-09, 4e-09) is outside the mesh, at a distance of 3e-09 from its nearest "
            "point, (1.2e-09, 1.6e-09)");
}

TEST(Locate, RefusesRanksWithDifferentPoints) {
  run_ranks(2, [](const Communicator& ranks) {
    const Space space(box_mesh(2, 1, 1), 2, ranks);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "checksum of the points",
                        search_refusal(space, {{0.1 * ranks.rank(), 0, 0}}));
  });
}

}  // namespace
}  // namespace lockstep::test
