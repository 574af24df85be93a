#include <gmock/gmock.h>

#include <numbers>

#include "mesh/measures.hpp"
#include "mesh/mesh_files.hpp"
#include "mesh/point_functions.hpp"
#include "mesh/solutions.hpp"
#include "support/meshes.hpp"
#include "support/scratch.hpp"

namespace lockstep::test {
namespace {

using std::numbers::pi;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using Map = std::array<std::string, 3>;

const Map into_ring{"(1+x)*cos(2*pi*y)", "(1+x)*sin(2*pi*y)", "z"};

std::array<std::int64_t, 3> shapes(const Mesh& mesh) { return survey_mesh(mesh, 2).shape_counts; }

/// The radii 1 and 2 are held at their logarithms.
double error_in_pipe_wall(const Mesh& mesh, int order) {
  return dirichlet_error(mesh, order, "xmin,xmax", 0,
                         [](double x, double y, double) { return std::log(x * x + y * y) / 2; });
}

/// The message, once it is sure that nothing has changed.
std::string refusal_of(Mesh mesh, const Map& map) {
  const auto before = mesh.corners;
  const std::array functions{function_of(map[0]), function_of(map[1]), function_of(map[2])};
  const std::string message = refusal([&] { map_mesh(mesh, 5, functions, 1); });
  EXPECT_EQ(refusal([&] { map_mesh(mesh, 5, functions, 3); }), message);
  EXPECT_EQ(mesh.corners, before);
  return message;
}

Mesh flat_square(double side) {
  Re2File file(mapped(box_mesh(2, 2, 1),
                      [&](const Point& p) { return Point{side * p[0], side * p[1], p[2]}; }));
  file.dimension = 2;
  file.blocks = {{}};
  const ScratchFolder folder;
  return load_mesh(folder.write("flat.re2", file.bytes()));
}

TEST(Maps, MakeAPipeWallFromABox) {
  Mesh mesh = mapped_by(box_mesh(2, 8, 1), into_ring, 9);
  make_periodic(mesh, {"ymin=ymax"});
  EXPECT_EQ(label_counts(mesh), (LabelCounts{{"1", 8}, {"2", 8}, {"5", 16}, {"6", 16}}));
  EXPECT_NEAR(Space(mesh, 9).volume(), 3 * pi, 1e-10);
  EXPECT_LT(error_in_pipe_wall(mesh, 9), 1e-9);
  // This one has a slope across the seam.
  EXPECT_LT(dirichlet_error(mesh, 9, "xmin,xmax", 0, [](double, double y, double) { return y; }),
            1e-9);
}

TEST(Maps, MakeARingOfFewElements) {
  for (const int around : {3, 4}) {
    Mesh mesh = mapped_by(box_mesh(1, around, 1), into_ring, 11);
    make_periodic(mesh, {"ymin=ymax", "zmin=zmax"});
    EXPECT_NEAR(Space(mesh, 11).volume(), 3 * pi, 1e-8);
  }
}

TEST(Maps, MakeAQuarterOfAPipeWallWithTheLabelsOfTheBox) {
  const Mesh mesh =
      mapped_by(box_mesh(2, 2, 1), {"(1+x)*cos(pi*y/2)", "(1+x)*sin(pi*y/2)", "z"}, 9);
  EXPECT_EQ(select_faces(mesh, Topology(mesh), "ymax"),
            (std::vector<BoundaryFace>{{2, 3}, {3, 3}}));
  EXPECT_LT(error_in_pipe_wall(mesh, 9), 1e-9);
}

TEST(Maps, ScaleAPeriodicBoxBeforeOrAfterItIsLinked) {
  const Map scale{"2*pi*x", "2*pi*y", "2*pi*z"};
  Mesh later = mapped_by(box_mesh(3, 3, 3), scale);
  make_periodic(later, {"xmin=xmax", "ymin=ymax", "zmin=zmax"});
  for (const Mesh& mesh : {later, mapped_by(periodic_box(3, 3, 3), scale)}) {
    EXPECT_THAT(shapes(mesh), ElementsAre(27, 0, 0));
    EXPECT_EQ(count_nodes(mesh, 2), 216);
    EXPECT_NEAR(Space(mesh, 2).volume(), 8 * pi * pi * pi, 1e-12);
  }
}

TEST(Maps, ThatAreLinearLeaveElementsAffine) {
  const Map away{"1000+0.6*x-0.8*y", "1000+0.8*x+0.6*y", "z/3+x/7"};
  const Map back{"0.6*(x-1000)+0.8*(y-1000)", "0.6*(y-1000)-0.8*(x-1000)", "1e3*z"};
  const Map about_afar{"10+cos(0.01)*(x-10)-sin(0.01)*(y-10)",
                       "10+sin(0.01)*(x-10)+cos(0.01)*(y-10)", "z"};
  const Map thin{"1e-9*(x+y-1)", "1e-3*(y-x)", "z-0.5"};
  Mesh mesh = box_mesh(7, 6, 5);
  rotate_randomly(mesh, 2);
  for (const Map& map : {about_afar, away, back, thin}) {
    mesh = mapped_by(mesh, map, 4);
    EXPECT_THAT(shapes(mesh), ElementsAre(210, 0, 0)) << map[0];
    EXPECT_TRUE(mesh.nodal.empty());
  }
  EXPECT_THAT(shapes(mapped_by(mixed_mesh(), away)), ElementsAre(4, 4, 4));
}

TEST(Maps, KeepPointsOnlyForElementsThatNeedThem) {
  const Mesh mesh = mapped_by(box_mesh(4, 1, 1), {"x", "y*(1+max(x-0.5,0))", "z+max(x-0.75,0)^2"});
  EXPECT_THAT(shapes(mesh), ElementsAre(2, 1, 1));
  ASSERT_EQ(mesh.nodal.size(), 1U);
  EXPECT_THAT(mesh.nodal[0].elements, ElementsAre(3));
}

TEST(Maps, LeaveNoGapsAndHaveTheSameBitsOnAnyThreads) {
  const Map map{"x+0.1*sin(3*y)", "y+0.1*z*z", "exp(z)+x/5"};
  const Mesh mesh = mapped_by(mixed_mesh(), map, 5);
  for (const int threads : {2, 5, 16}) {
    EXPECT_EQ(mapped_by(mixed_mesh(), map, 5, threads).nodal[0].points, mesh.nodal[0].points);
  }
  const Space space(mesh, 5);
  const auto [x, y, z] = space.coordinates();
  const auto ids = space.point_ids();
  std::map<std::int64_t, Point> first;
  for (std::size_t p = 0; p < ids.size(); ++p) {
    const Point at{x[p], y[p], z[p]};
    EXPECT_LT(distance(first.try_emplace(ids[p], at).first->second, at), 4e-15);
  }
}

TEST(Maps, ThatMirrorAreRepaired) {
  const Mesh mesh =
      mapped_by(periodic_box(2, 2, 1, {false, true, true}), {"1-(x+x*x)/2", "y", "z"});
  EXPECT_THAT(mesh.mirrored_elements, ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(mesh.notes, ElementsAre(HasSubstr("repaired 4 left-handed")));
  EXPECT_EQ(select_faces(mesh, Topology(mesh), "xmin"),
            (std::vector<BoundaryFace>{{0, 1}, {2, 1}}));
  EXPECT_LT(channel_error(mesh, 7), 1e-11);
  EXPECT_TRUE(mapped_by(mesh, {"x", "-y", "z"}).mirrored_elements.empty());
}

TEST(Maps, ThatAreNotOneToOneAreRefusedWithThePlace) {
  const Mesh box = box_mesh(4, 2, 1);
  EXPECT_THAT(refusal_of(box, {"(x-0.6)^2", "y", "z"}),
              AllOf(HasSubstr("tangles element 3"), HasSubstr("the image of (0.5, ")));
  EXPECT_THAT(refusal_of(box, {"abs(x-0.5)", "y", "z"}),
              HasSubstr("element 2 and element 3 overlap at (0, 0.25, 0.5): the map folds"));
  for (const Map& flat :
       {Map{"x", "y", "0"}, {"x+y", "(x+y)/3", "z"}, {"x*cos(y)", "x*sin(y)", "z"}}) {
    EXPECT_THAT(refusal_of(box, flat), HasSubstr("collapses element 1"));
  }
  EXPECT_EQ(refusal_of(box, {"x", "y+log(1-x)", "z"}),
            "box:4x2x1: the map's y is not finite at (1, 0, 0), in element 4");
  EXPECT_THAT(refusal([&] { mapped_by(box, into_ring, 16); }), HasSubstr("order"));
}

TEST(Maps, ThatPartTheCopiesOfAVertexAreRefused) {
  Mesh mesh = box_mesh(2, 1, 1);
  for (int corner = 0; corner < 8; corner += 2) mesh.corners[1][corner][0] += 1e-7;
  EXPECT_THAT(refusal_of(mesh, {"x>0.5?x+1:x", "y", "z"}),
              HasSubstr("tears element 2 from element 1"));
}

TEST(Maps, KeepPeriodicSidesRigidCopiesOrAreRefused) {
  const Mesh mesh = periodic_box(2, 2, 2, {true, false, false});
  const auto advice = AllOf(HasSubstr("no longer a rigid copy"), HasSubstr("--periodic none"));
  EXPECT_THAT(refusal_of(mesh, {"x", "y*(1+x)", "z"}), advice);
  EXPECT_THAT(refusal_of(mesh, {"x+0.05*x*sin(2*pi*y)*sin(2*pi*z)", "y", "z"}), advice);
  EXPECT_THAT(refusal_of(mesh, {"x+(x-0.5)*y*(1-y)", "y", "z"}), advice);
  EXPECT_THAT(refusal_of(periodic_box(1, 20, 1, {true, false, false}), {"x", "y*(1+x/200)", "z"}),
              advice);
  for (const Map& map :
       {Map{"x+0.1*sin(3*y)", "y+x+y*y", "z"}, {"(1+y)*sin(x)", "(1+y)*cos(x)", "z"}}) {
    EXPECT_EQ(Topology(mapped_by(mesh, map)).boundary().size(), 16U);
  }
}

TEST(Maps, KeepTheLayerOfA2dMeshOrAreRefused) {
  for (const double side : {1e-9, 1.0, 1e6}) {
    const Mesh mesh = mapped_by(flat_square(side), {"0.6*x+0.8*y", "0.8*x-0.6*y", "z"});
    EXPECT_THAT(shapes(mesh), ElementsAre(4, 0, 0));
    EXPECT_NEAR(Space(mesh, 3).volume() / (side * side), 1, 1e-14);
  }
  const Mesh square = flat_square(1);
  const Mesh sector = mapped_by(square, {"(1+x)*cos(y)", "(1+x)*sin(y)", "z"});
  EXPECT_NEAR(Space(sector, 7).volume(), 1.5, 1e-10);
  EXPECT_THAT(refusal_of(square, {"x", "y", "2*z"}), HasSubstr("2-D, but the map's z is not z"));
  EXPECT_THAT(refusal_of(square, {"x", "y+z*(1-z)", "z"}), HasSubstr("y depends on z"));

  Mesh half = sector;
  add_region(half, "inner", function_of("x*x+y*y<2.25"));
  keep_regions(half, "inner");
  EXPECT_EQ(half.dimension, 2);
  EXPECT_EQ(label_counts(half), (LabelCounts{{"interface", 2}, {"none", 4}}));
}

}  // namespace
}  // namespace lockstep::test
