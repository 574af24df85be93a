// The kinds of trouble that real meshes have, in each file format.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <random>

#include "mesh/measures.hpp"
#include "mesh/mesh_files.hpp"
#include "mesh/solutions.hpp"
#include "support/meshes.hpp"
#include "support/scratch.hpp"

namespace lockstep::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Trouble : public testing::TestWithParam<std::string> {
 protected:
  Mesh load(const Mesh& mesh) const {
    return load_mesh(folder.write("my mesh." + GetParam(), file_bytes(mesh, GetParam())));
  }

  /// Every refusal starts with the file's name.
  std::string message(const Mesh& mesh) const {
    const std::string text = refusal([&] { Space(load(mesh), 2, 1); });
    EXPECT_THAT(text, HasSubstr("my mesh." + GetParam() + ": "));
    return text;
  }

  ScratchFolder folder;
};

/// Unlabelled boxes side by side along x, with their vertices matched.
Mesh side_by_side(Mesh left, const Mesh& right) {
  left.labels.clear();
  for (auto corners : right.corners) {
    for (Point& corner : corners) corner[0] += 1;
    left.corners.push_back(corners);
  }
  match_vertices(left);
  return left;
}

TEST_P(Trouble, LeftHandedElementsAreRepairedAndKeepTheirLabels) {
  for (const int step : {1, 2, 5}) {
    Mesh given = mixed_mesh(step);
    std::vector<std::int32_t> mirrored;
    for (int element = 0; element < 12; element += step) {
      mirror_element(given, mirrored.emplace_back(element));
    }
    const Mesh mesh = load(given);
    EXPECT_EQ(mesh.mirrored_elements, mirrored);
    EXPECT_THAT(mesh.notes,
                ElementsAre(HasSubstr(std::to_string(mirrored.size()) + " left-handed")));
    EXPECT_EQ(label_counts(mesh), label_counts(given));
    EXPECT_EQ(survey_mesh(mesh, 2).shape_counts, (std::array<std::int64_t, 3>{4, 4, 4}));
    EXPECT_LT(channel_error(mesh, 6), 1e-11);
  }
}

TEST_P(Trouble, LeftHandedElementsKeepTheirPeriodicPartners) {
  const auto wave = [](double, double y, double z) {
    return std::sin(2 * std::numbers::pi * y + 1) + std::cos(2 * std::numbers::pi * z + 2);
  };
  const Mesh plain = periodic_box(1, 2, 2, {false, true, true});
  const double expected = solve_tightly(plain, 4, {.source = wave}).max;
  for (int choice = 1; choice < 16; ++choice) {
    Mesh mesh = plain;
    rotate_randomly(mesh, choice);
    for (int element = 0; element < 4; ++element) {
      if ((choice >> element & 1) != 0) mirror_element(mesh, element);
    }
    EXPECT_NEAR(solve_tightly(load(mesh), 4, {.source = wave}).max, expected, 1e-12) << choice;
  }
}

TEST_P(Trouble, APeriodicBoxHasItsNodesOnceHoweverThin) {
  for (const int n : {1, 2, 3}) {
    Mesh mesh = periodic_box(n, n, n);
    rotate_randomly(mesh, n);
    EXPECT_EQ(Space(load(mesh), 4, 1).node_count(), 64 * n * n * n);
  }
}

TEST_P(Trouble, LabelsMixWithPeriodicFaces) {
  const Mesh mesh = load(periodic_box(3, 1, 2, {false, true, true}));
  EXPECT_EQ(label_counts(mesh), (LabelCounts{{"1", 2}, {"2", 2}}));
  EXPECT_LT(channel_error(mesh, 3), 1e-12);
}

TEST_P(Trouble, TheSidesOfASectorAreJoinedByTheirRotation) {
  for (const double angle : {1.0, std::numbers::pi}) {
    const Mesh sector = mapped(periodic_box(2, 3, 2, {false, true, false}), [&](const Point& p) {
      return Point{(1 + p[0]) * std::cos(angle * p[1]), (1 + p[0]) * std::sin(angle * p[1]), p[2]};
    });
    const Problem problem{.source = [](double x, double y, double z) { return x + 2 * y + z; }};
    EXPECT_NEAR(solve_tightly(load(sector), 3, problem).integral,
                solve_tightly(sector, 3, problem).integral, 1e-13);
  }
}

TEST_P(Trouble, CornersMayDifferByRoundingBesideVeryThinLayers) {
  const std::array heights{0.0, 1e-6, 2e-6, 1e-4, 1e-2, 0.4, 1.0};
  std::mt19937 random(1);
  const auto noise = [&](double size) {
    return size * (static_cast<double>(random() % 201) / 100 - 1);
  };
  Mesh given = mapped(periodic_box(3, 2, 6, {false, true, false}), [&](const Point& p) {
    return Point{p[0] + noise(5e-8), p[1] + noise(1e-6),
                 heights[std::lround(6 * p[2])] + noise(5e-8)};
  });
  const Mesh mesh = load(given);
  EXPECT_EQ(count_nodes(mesh, 1), 4 * 2 * 7);
  EXPECT_LT(channel_error(mesh, 2), 1e-5);
}

TEST_P(Trouble, TheUnitAndTheOriginDoNotMatter) {
  const Mesh unit = periodic_box(3, 2, 2, {false, true, false});
  const double expected = solve_tightly(unit, 3).max;
  for (const double scale : {1e-3, 1.0, 1e3}) {
    for (const double origin : {0.0, 1e6}) {
      const Mesh mesh = load(mapped(unit, [&](const Point& p) {
        return Point{scale * (p[0] + origin), scale * (p[1] - origin), scale * p[2]};
      }));
      EXPECT_EQ(survey_mesh(mesh, 1).shape_counts[0], 12);
      EXPECT_NEAR(solve_tightly(mesh, 3).max / (scale * scale), expected, 1e-9);
    }
  }
}

TEST_P(Trouble, AFileNeedsNoBoundaryRecords) {
  Mesh given = box_mesh(2, 2, 2);
  const std::string expected = solve_tightly(given, 3).digest;
  given.labels.clear();
  EXPECT_EQ(label_counts(load(given)), (LabelCounts{{"none", 24}}));
  EXPECT_EQ(solve_tightly(load(given), 3).digest, expected);
}

TEST_P(Trouble, AFaceMayBeInTwoGroups) {
  Mesh given = box_mesh(2, 1, 1);
  given.labels.push_back({"7", {}, {{0, 0}, {1, 1}}});
  const Mesh mesh = load(given);
  EXPECT_EQ(label_counts(mesh).back(), (LabelCounts::value_type{"7", 2}));
  EXPECT_LT(channel_error(mesh, 2), 1e-12);
  EXPECT_LT(dirichlet_error(mesh, 2, "7,1", 0, [](double x, double, double) { return x; }), 1e-12);
}

TEST_P(Trouble, ATangledElementIsRefused) {
  const Mesh mesh = mapped(box_mesh(2, 1, 1), [](const Point& p) {
    return p == Point{1, 1, 1} ? Point{0.25, 1, 1} : p;
  });
  EXPECT_THAT(message(mesh),
              AllOf(HasSubstr("element 2"), HasSubstr("tangled"), HasSubstr("remesh")));
}

TEST_P(Trouble, AnElementPushedThroughItsNeighbourIsNotTakenForLeftHanded) {
  for (int seed = 0; seed < 8; ++seed) {
    Mesh mesh = mapped(box_mesh(4, 1, 1), [](const Point& p) {
      return Point{p[0] == 0.5 ? 0.125 : p[0], p[1], p[2]};
    });
    rotate_randomly(mesh, seed);
    EXPECT_THAT(message(mesh),
                AllOf(HasSubstr("element 2"), HasSubstr("overlap at (0.25, 0.5, 0.5)")));
  }
}

TEST_P(Trouble, HangingNodesAreRefused) {
  for (const Mesh& left : {box_mesh(1, 1, 1), box_mesh(1, 5, 1)}) {
    for (const Mesh& right : {box_mesh(2, 2, 2), box_mesh(1, 2, 1), box_mesh(1, 3, 3)}) {
      EXPECT_THAT(message(side_by_side(left, right)),
                  AllOf(HasSubstr("hanging nodes at (1, "), HasSubstr("conforming")));
    }
  }
}

TEST_P(Trouble, HangingNodesOffTheCoarseFaceAreRefused) {
  for (const double bulge : {-0.1, 0.1}) {
    const auto bend = [&](const Point& p) {
      return Point{p[0] + 4 * bulge * p[1] * (1 - p[1]), p[1], p[2]};
    };
    EXPECT_THAT(message(mapped(side_by_side(box_mesh(1, 1, 1), box_mesh(2, 2, 2)), bend)),
                HasSubstr("lies along an edge of element 1"));
  }
}

TEST_P(Trouble, ANarrowWedgeBetweenUnlikeSidesIsNoHangingNode) {
  const Mesh right = mapped(box_mesh(1, 3, 1),
                            [](const Point& p) { return Point{p[0] + 0.05 * p[1], p[1], p[2]}; });
  EXPECT_EQ(Topology(load(side_by_side(box_mesh(1, 2, 1), right))).boundary().size(), 24U);
}

TEST_P(Trouble, AFaceSharedByThreeElementsIsRefused) {
  Mesh mesh = unlabelled_pair();
  mesh.corners.push_back(mesh.corners[1]);
  mesh.vertices.push_back(mesh.vertices[1]);
  EXPECT_THAT(message(mesh), AllOf(HasSubstr("shared by three elements: 1, 2 and 3"),
                                   HasSubstr("(0.5, 0.5, 0.5): remove")));
}

TEST_P(Trouble, PeriodicFacesThatDoNotMatchAreRefused) {
  for (const Point& moved : {Point{1, 0.55, 1}, Point{1.05, 0.5, 1}}) {
    const Mesh mesh = mapped(periodic_box(1, 2, 1, {true, false, false}),
                             [&](const Point& p) { return p == Point{1, 0.5, 1} ? moved : p; });
    EXPECT_THAT(message(mesh),
                AllOf(HasSubstr("periodic faces do not match: the r- face of element 1"),
                      HasSubstr("the same surface mesh")));
  }
}

TEST_P(Trouble, CoordinatesThatAreNotFiniteAreRefused) {
  for (const double bad : {NAN, INFINITY}) {
    Mesh mesh = box_mesh(2, 1, 1);
    mesh.corners[1][7][1] = bad;
    EXPECT_THAT(message(mesh), AllOf(HasSubstr("not finite"), HasSubstr("(at ")));
  }
}

INSTANTIATE_TEST_SUITE_P(, Trouble, testing::Values("re2", "nmsh", "msh"),
                         [](const auto& format) { return format.param; });

}  // namespace
}  // namespace lockstep::test
