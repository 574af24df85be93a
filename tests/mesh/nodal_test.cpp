#include <gmock/gmock.h>

#include <cmath>

#include <lockstep/space.hpp>

#include "mesh/measures.hpp"
#include "support/meshes.hpp"
#include "support/scratch.hpp"

namespace lockstep::test {
namespace {

using testing::HasSubstr;

/// The same mesh, described by its Gauss-Lobatto points alone.
Mesh as_points(Mesh mesh, int order, bool single_precision = false) {
  std::array<std::vector<double>, 3> xyz;
  for (int element = 0; element < mesh.element_count(); ++element) {
    for (const Point& point : points_at(mesh, element, lobatto_nodes(order))) {
      for (int axis = 0; axis < 3; ++axis) {
        xyz[axis].push_back(single_precision ? static_cast<float>(point[axis]) : point[axis]);
      }
    }
  }
  set_element_points(mesh, order, xyz[0], xyz[1], xyz[2], single_precision);
  return mesh;
}

TEST(NodalGeometry, GivesBackItsPointsExactlyToASpaceOfItsOrder) {
  const Mesh mesh = mixed_mesh();
  for (int order = 1; order <= max_geometry_order; ++order) {
    const Space space(box_mesh(1, 1, 1), order, 1);
    const std::vector nodes(space.reference_points().begin(), space.reference_points().end());
    const Mesh nodal = as_points(mesh, order);
    EXPECT_TRUE(nodal.curved_edges.empty());
    EXPECT_EQ(points_at(nodal, 5, nodes), points_at(mesh, 5, nodes));
  }
}

TEST(NodalGeometry, ReproducesAParabolaAtOtherNodes) {
  const Mesh mesh = mixed_mesh();
  std::vector<double> nodes(19);
  for (int i = 0; i < 19; ++i) nodes[i] = std::cos(i);
  const auto expected = points_at(mesh, 2, nodes);
  for (const int order : {2, 7, 15}) {
    const auto points = points_at(as_points(mesh, order), 2, nodes);
    for (std::size_t p = 0; p < points.size(); ++p) {
      ASSERT_LT(distance(points[p], expected[p]), 2e-15);
    }
  }
}

TEST(NodalGeometry, KeepsFlatWallsFlat) {
  const auto points = points_at(as_points(box_mesh(3, 3, 3), 5), 0, {-0.3, 0.4, 1});
  for (int p = 18; p < 27; ++p) EXPECT_EQ(points[p][2], 1.0 / 3);
}

TEST(NodalGeometry, IsClassedByShapeInEitherPrecision) {
  for (const bool single_precision : {false, true}) {
    const Mesh mesh = as_points(mixed_mesh(), 6, single_precision);
    for (int element = 0; element < 12; ++element) {
      EXPECT_EQ(classify(mesh, element), static_cast<Shape>(element % 3));
    }
  }
  Mesh nudged = as_points(box_mesh(1, 1, 1), 2);
  nudged.nodal[0].points[13][1] += 1e-13;
  EXPECT_EQ(classify(nudged, 0), Shape::curved);
}

TEST(NodalGeometry, ReplacesOnlyTheNamedElements) {
  Mesh mesh = as_points(mixed_mesh(), 3);
  const Mesh before = mesh;
  const auto cube = box_mesh(1, 1, 1).corners[0];
  add_nodal_geometry(mesh, {equispaced_nodes(1), {2}, {cube.begin(), cube.end()}});
  EXPECT_EQ(mesh.corners[2], cube);
  EXPECT_EQ(classify(mesh, 2), Shape::affine);
  EXPECT_EQ(points_at(mesh, 5, {-0.5, 0.1}), points_at(before, 5, {-0.5, 0.1}));
}

TEST(NodalGeometry, IsRefusedIfMalformed) {
  Mesh mesh = box_mesh(2, 1, 1);
  const auto add = [&](const NodalGeometry& geometry) {
    return refusal([&] { add_nodal_geometry(mesh, geometry); });
  };
  std::vector<Point> points(8);
  EXPECT_THAT(add({{-1, 0.5, 1}, {}, {}}), HasSubstr("symmetrically"));
  EXPECT_THAT(add({{-1, 1}, {2}, points}), HasSubstr("within 0 to 1"));
  EXPECT_THAT(add({{-1, 1}, {0, 1}, points}), HasSubstr("8 points for each of 2 elements"));
  points[3][1] = NAN;
  EXPECT_THAT(add({{-1, 1}, {1}, points}), HasSubstr("element 2 has a coordinate that is not"));
}

TEST(SelectElements, KeepsEveryBitOfEveryKindOfGeometry) {
  Mesh mesh = mixed_mesh();
  const auto three = equispaced_nodes(2);
  add_nodal_geometry(mesh, {three, {5}, points_at(mesh, 5, three)});
  mesh.sphere_faces.push_back({9, 1, {0.1, 0.2, -3}, 4});
  const std::vector<std::int32_t> chosen{1, 5, 8, 9};
  const Mesh part = select_elements(mesh, chosen);
  ASSERT_EQ(part.element_count(), 4);
  for (int index = 0; index < 4; ++index) {
    EXPECT_EQ(points_at(part, index, {-1, 0.3}), points_at(mesh, chosen[index], {-1, 0.3}));
    EXPECT_EQ(classify(part, index), classify(mesh, chosen[index]));
    EXPECT_EQ(trilinear_map(part, index), trilinear_map(mesh, chosen[index]));
  }
  EXPECT_THAT(refusal([&] { select_elements(mesh, std::vector{3, 3}); }), HasSubstr("ascend"));
}

}  // namespace
}  // namespace lockstep::test
