#include <gmock/gmock.h>

#include <cmath>

#include "mesh/measures.hpp"
#include "support/meshes.hpp"

namespace lockstep::test {
namespace {

const std::vector<double> uneven_nodes{-1, -0.7, 0, 0.2, 1};

/// Turns the mesh about a skew axis and shifts it, which rounds every coordinate.
Mesh tilted(Mesh mesh, double shift) {
  for (auto& corners : mesh.corners) {
    for (Point& p : corners) {
      p = {shift + (2 * p[0] - p[1] + 2 * p[2]) / 3, shift + (2 * p[0] + 2 * p[1] - p[2]) / 3,
           shift + (2 * p[1] - p[0] + 2 * p[2]) / 3};
    }
  }
  return mesh;
}

TEST(Classify, FindsEachShapeWhateverTheFrames) {
  for (int seed = 0; seed < 5; ++seed) {
    const Mesh mesh = mixed_mesh(seed);
    for (int element = 0; element < 12; ++element) {
      EXPECT_EQ(classify(mesh, element), static_cast<Shape>(element % 3));
    }
    EXPECT_NEAR(volume(mesh), 1, 1e-10);
  }
}

TEST(Classify, IgnoresRoundingButNothingLarger) {
  for (const double shift : {0.0, 1e6}) {
    Mesh mesh = tilted(box_mesh(7, 5, 3), shift);
    for (int element = 0; element < mesh.element_count(); ++element) {
      EXPECT_EQ(classify(mesh, element), Shape::affine);
    }
    const double nudge = 1e-13 * (1 + shift);
    CurvedEdge& edge = mesh.curved_edges.emplace_back(CurvedEdge{.element = 9, .from = 2, .to = 6});
    for (int axis = 0; axis < 3; ++axis) {
      edge.midpoint[axis] = (mesh.corners[9][2][axis] + mesh.corners[9][6][axis]) / 2;
    }
    EXPECT_EQ(classify(mesh, 9), Shape::affine);
    mesh.corners[9][5][1] += nudge;
    EXPECT_EQ(classify(mesh, 9), Shape::trilinear);
    edge.midpoint[0] += nudge;
    EXPECT_EQ(classify(mesh, 9), Shape::curved);
  }
}

TEST(TrilinearMap, GivesThePointsOfAStraightElement) {
  const Mesh mesh = tilted(mixed_mesh(), 2);
  const TrilinearMap map = trilinear_map(mesh, 4);
  const auto points = points_at(mesh, 4, uneven_nodes);
  for (int p = 0; p < 125; ++p) {
    const double r = uneven_nodes[p % 5];
    const double s = uneven_nodes[p / 5 % 5];
    const double t = uneven_nodes[p / 25];
    const std::array monomials{1.0, r, s, r * s, t, r * t, s * t, r * s * t};
    for (int axis = 0; axis < 3; ++axis) {
      double value = 0;
      for (int term = 0; term < 8; ++term) value += map[axis][term] * monomials[term];
      EXPECT_NEAR(value, points[p][axis], 4e-15);
    }
  }
}

TEST(TrilinearMap, LosesNothingFarFromTheOrigin) {
  constexpr double shift = 0x1p40;
  const Mesh far = tilted(mixed_mesh(), 1.5 * shift);
  Mesh near = far;
  for (Point& point : near.corners[4]) point[0] -= 1.5 * shift;
  for (int term = 1; term < 8; ++term) {
    EXPECT_EQ(trilinear_map(far, 4)[0][term], trilinear_map(near, 4)[0][term]);
  }
}

TEST(ElementPoints, AreExactAtCornersAndOnFlatWalls) {
  Mesh mesh = tilted(mixed_mesh(), 0.1);
  mesh.curved_edges.push_back({11, 2, 0, CurvedEdge::Kind::arc, {}, 3});
  for (int element = 0; element < 12; ++element) {
    const auto points = points_at(mesh, element, uneven_nodes);
    for (int corner = 0; corner < 8; ++corner) {
      const int p = 4 * (corner & 1) + 20 * (corner >> 1 & 1) + 100 * (corner >> 2);
      EXPECT_EQ(points[p], mesh.corners[element][corner]);
    }
  }
  const auto points = points_at(box_mesh(3, 3, 3), 0, uneven_nodes);
  for (int p = 100; p < 125; ++p) EXPECT_EQ(points[p][2], 1.0 / 3);
}

TEST(ElementPoints, AMidsideEdgeIsAParabolaThatFadesLinearly) {
  Mesh mesh = box_mesh(1, 1, 1);
  mesh.curved_edges.push_back({.from = 7, .to = 5, .midpoint = {1.25, 0.5, 1}});
  const auto points = points_at(mesh, 0, uneven_nodes);
  for (int p = 0; p < 125; ++p) {
    const double x = (1 + uneven_nodes[p % 5]) / 2;
    const double y = (1 + uneven_nodes[p / 5 % 5]) / 2;
    const double z = (1 + uneven_nodes[p / 25]) / 2;
    EXPECT_LT(distance(points[p], {x + x * z * y * (1 - y), y, z}), 1e-15);
  }
}

TEST(ElementPoints, AnArcIsSpacedByAngleInEitherDirection) {
  const CurvedEdge forwards{0, 1, 3, CurvedEdge::Kind::arc, {}, 1};
  const CurvedEdge backwards{0, 3, 1, CurvedEdge::Kind::arc, {}, -1};
  for (const CurvedEdge& edge : {forwards, backwards}) {
    Mesh mesh = box_mesh(1, 1, 1);
    mesh.curved_edges = {edge};
    const auto points = points_at(mesh, 0, uneven_nodes);
    for (int j = 0; j < 5; ++j) {
      const double angle = uneven_nodes[j] * std::asin(0.5);
      const Point expected{1 - std::sqrt(0.75) + std::cos(angle), 0.5 + std::sin(angle), 0};
      EXPECT_LT(distance(points[4 + 5 * j], expected), 1e-15);
    }
  }
}

TEST(Survey, FindsTheWorstElementAndTheLongest) {
  const Mesh mesh = mapped(box_mesh(4, 1, 1), [](const Point& p) {
    return Point{p[0], p[0] > 0.6 ? p[1] + 0.25 : p[1], 2 * p[2]};
  });
  const MeshSurvey survey = survey_mesh(mesh, 3);
  EXPECT_EQ(survey.bounding_box.low, (Point{0, 0, 0}));
  EXPECT_EQ(survey.bounding_box.high, (Point{1, 1.25, 2}));
  EXPECT_EQ(survey.worst.element, 2);
  EXPECT_NEAR(survey.worst.scaled_jacobian, std::sqrt(0.5), 1e-15);
  EXPECT_EQ(survey.largest_aspect_ratio, 8);
  EXPECT_THAT(survey_mesh(mixed_mesh(), 2).shape_counts, testing::ElementsAre(4, 4, 4));
}

TEST(Survey, FollowsCurves) {
  Mesh mesh = box_mesh(1, 1, 1);
  mesh.curved_edges.push_back({.from = 0, .to = 1, .midpoint = {0.5, -0.25, 0}});
  const MeshSurvey survey = survey_mesh(mesh, 4);
  EXPECT_EQ(survey.bounding_box.low[1], -0.25);
  EXPECT_NEAR(survey.worst.scaled_jacobian, std::sqrt(0.5), 1e-14);
  mesh.curved_edges[0].midpoint[1] = 1.5;
  EXPECT_LT(survey_mesh(mesh, 4).worst.scaled_jacobian, 0);
}

}  // namespace
}  // namespace lockstep::test
