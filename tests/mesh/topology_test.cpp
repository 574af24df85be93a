#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <random>
#include <set>

#include "mesh/measures.hpp"
#include "support/meshes.hpp"
#include "support/scratch.hpp"

namespace lockstep::test {
namespace {

using testing::HasSubstr;

/// Order 3 has two inner points on an edge, enough to tell every orientation from the others.
const std::vector<double> sample_points{-1, -0.5, 0.5, 1};

/// Among an element's 64 points, the one at inner indices (u, v) of a corner, edge or face.
int point_on_part(int part, std::array<int, 2> inner) {
  int point = 0;
  int used = 0;
  for (int stride = 1; stride < 64; stride *= 4, part /= 3) {
    const int place = part % 3;
    point += stride * (place == 0 ? 0 : place == 2 ? 3 : 1 + inner[used++]);
  }
  return point;
}

/// Every surface point must link to the first one that lies at the same place, modulo 1 if the
/// mesh is periodic. Orientations are applied here as the documentation words it.
void expect_links_follow_positions(const Mesh& mesh) {
  const Topology topology(mesh);
  std::map<std::array<long, 3>, std::pair<int, int>> first_at;
  for (int element = 0; element < mesh.element_count(); ++element) {
    const auto points = points_at(mesh, element, sample_points);
    for (int part = 0; part < parts_per_element; ++part) {
      const PartLink link = topology.link(element, part);
      if (part == interior_part) {
        ASSERT_EQ(link, (PartLink{element, interior_part, 0}));
        continue;
      }
      const int count = part_corners(part).count;
      ASSERT_LT(link.orientation, count == 4 ? 8 : count);
      for (int k = 0; k < count; ++k) {
        int u = k % 2;
        int v = k / 2;
        const int point = point_on_part(part, {u, v});
        std::array<long, 3> place{};
        for (int axis = 0; axis < 3; ++axis) {
          place[axis] = std::lround(points[point][axis] * 1e7);
          if (!mesh.periodic_pairs.empty()) place[axis] %= 10'000'000;
        }
        if ((link.orientation & 1) != 0) u = 1 - u;
        if ((link.orientation & 2) != 0) v = 1 - v;
        if ((link.orientation & 4) != 0) std::swap(u, v);
        ASSERT_EQ(first_at.try_emplace(place, element, point).first->second,
                  std::pair(link.element, point_on_part(link.part, {u, v})))
            << "element " << element << ", part " << part;
      }
    }
  }
}

Mesh transformed(Mesh mesh, const std::function<double(double, int axis)>& map) {
  for (auto& corners : mesh.corners) {
    for (Point& point : corners) {
      for (int axis = 0; axis < 3; ++axis) point[axis] = map(point[axis], axis);
    }
  }
  match_vertices(mesh);
  return mesh;
}

TEST(Rotations, AreAllDifferentAndKeepTheVolume) {
  std::set<std::array<int, 8>> seen;
  for (int rotation = 0; rotation < rotation_count; ++rotation) {
    Mesh mesh = box_mesh(1, 1, 1);
    rotate_element(mesh, 0, rotation);
    EXPECT_NEAR(volume(mesh), 1, 1e-10);
    EXPECT_TRUE(seen.insert(rotated_corners(rotation)).second);
  }
}

TEST(Topology, HoldsForAllRelativeOrientationsOfTwoNeighbours) {
  for (const Mesh& plain : {box_mesh(2, 1, 1), periodic_box(2, 1, 1)}) {
    for (int pair = 0; pair < rotation_count * rotation_count; ++pair) {
      Mesh mesh = plain;
      rotate_element(mesh, 0, pair / rotation_count);
      rotate_element(mesh, 1, pair % rotation_count);
      ASSERT_NO_FATAL_FAILURE(expect_links_follow_positions(mesh)) << "rotations " << pair;
    }
  }
}

TEST(Topology, HoldsForMixedShapes) {
  for (int seed = 0; seed < 10; ++seed) expect_links_follow_positions(mixed_mesh(seed));
}

TEST(Topology, HoldsForPeriodicBoxesOfAnyThickness) {
  for (int sizes = 0; sizes < 27; ++sizes) {
    Mesh mesh = periodic_box(1 + sizes % 3, 1 + sizes / 3 % 3, 1 + sizes / 9);
    rotate_randomly(mesh, sizes);
    std::shuffle(mesh.periodic_pairs.begin(), mesh.periodic_pairs.end(), std::mt19937(sizes));
    expect_links_follow_positions(mesh);
    EXPECT_EQ(count_nodes(mesh, 5), mesh.element_count() * 125);
    EXPECT_TRUE(Topology(mesh).boundary().empty());
  }
}

TEST(Topology, ListsOuterFacesThatAreNotPeriodicInOrder) {
  const Topology topology(periodic_box(2, 1, 1, {false, true, false}));
  EXPECT_EQ(std::vector(topology.boundary().begin(), topology.boundary().end()),
            (std::vector<BoundaryFace>{{0, 0}, {0, 4}, {0, 5}, {1, 1}, {1, 4}, {1, 5}}));
}

TEST(Topology, RefusesAFaceSharedByThreeElements) {
  Mesh mesh = box_mesh(2, 1, 1);
  mesh.corners.push_back(mesh.corners[1]);
  for (const int corner : {1, 3, 5, 7}) mesh.corners[2][corner][0] += 1;
  match_vertices(mesh);
  EXPECT_THAT(refusal([&] { Topology{mesh}; }),
              HasSubstr("the r+ face of element 1 is shared by three elements: 1, 2 and 3"));
}

TEST(Topology, RefusesAFaceWithTwoPeriodicPartners) {
  Mesh mesh = periodic_box(1, 2, 1, {true, false, false});
  mesh.periodic_pairs.push_back(match_periodic_faces(mesh, {0, 0}, {1, 1}));
  EXPECT_THAT(refusal([&] { Topology{mesh}; }), HasSubstr("periodic partners included"));
}

TEST(Topology, RefusesPeriodicPairsThatContradictEachOther) {
  Mesh mesh = periodic_box(1, 1, 1, {true, false, false});
  mesh.periodic_pairs.push_back({{0, 0}, {0, 1}, 1});
  EXPECT_THAT(refusal([&] { Topology{mesh}; }), HasSubstr("with a twist"));
  mesh.periodic_pairs.back().partner.element = 1;
  EXPECT_THAT(refusal([&] { Topology{mesh}; }), HasSubstr("does not exist"));
}

TEST(Topology, RefusesBadVertexIds) {
  Mesh mesh = box_mesh(2, 1, 1);
  mesh.vertices[1][7] = mesh.vertices[1][6];
  EXPECT_THAT(refusal([&] { Topology{mesh}; }), HasSubstr("element 2 has the same vertex"));
  mesh.vertices[1][7] = -1;
  EXPECT_THAT(refusal([&] { Topology{mesh}; }), HasSubstr("out of range"));
  mesh.vertices.clear();
  EXPECT_THAT(refusal([&] { Topology{mesh}; }), HasSubstr("match_vertices"));
}

TEST(VertexMatching, DoesNotDependOnTheUnitOrTheOrigin) {
  for (const double scale : {1e-9, 1.0, 1e9}) {
    for (const double origin : {0.0, -1e8}) {
      const auto place = [&](double x, int) { return scale * (origin + x); };
      EXPECT_EQ(count_nodes(transformed(box_mesh(5, 4, 3), place), 1), 6 * 5 * 4);
    }
  }
}

TEST(VertexMatching, JoinsNoisyCornersBesideVeryThinLayers) {
  // Layers grow tenfold, from 1e-7 at the wall; the noise is up to 0.2% of the local thickness.
  std::mt19937 random(1);
  Mesh mesh = transformed(box_mesh(9, 9, 8), [](double x, int axis) {
    return axis < 2 ? x : x == 0 ? 0 : std::pow(10, 8 * (x - 1));
  });
  for (auto& corners : mesh.corners) {
    for (Point& point : corners) {
      const double thickness = std::clamp(point[2], 1e-7, 0.1);
      for (double& x : point) x += thickness * 2e-6 * static_cast<double>(random() % 1000);
    }
  }
  match_vertices(mesh);
  EXPECT_EQ(count_nodes(mesh, 1), 10 * 10 * 9);
}

TEST(VertexMatching, KeepsTheSidesOfAGapApart) {
  Mesh mesh = box_mesh(2, 1, 1);
  for (Point& point : mesh.corners[1]) point[0] += 0.01;
  match_vertices(mesh);
  EXPECT_EQ(count_nodes(mesh, 1), 16);
}

}  // namespace
}  // namespace lockstep::test
