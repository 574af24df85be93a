// Other programs' files, against counts and volumes from an independent solver.
#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "mesh/measures.hpp"
#include "support/test_data.hpp"

namespace lockstep::test {
namespace {

class RealMesh : public testing::TestWithParam<std::string> {};

TEST_P(RealMesh, HasTheExpectedCountsAndVolume) {
  const auto path = find_test_data("meshes/" + GetParam());
  if (path.empty()) GTEST_SKIP() << "LOCKSTEP_TEST_DATA does not hold " << GetParam();
  const auto expected =
      nlohmann::json::parse(std::ifstream(find_test_data("meshes/expected.json"))).at(GetParam());

  const Mesh mesh = load_mesh(path);
  EXPECT_EQ(mesh.element_count(), expected.at("elements").get<int>());
  EXPECT_EQ(count_nodes(mesh, 4), expected.at("nodes").get<int>());
  EXPECT_EQ(Topology(mesh).boundary().size(), expected.at("boundary_faces").get<std::size_t>());
  EXPECT_NEAR(volume(mesh) / expected.at("volume").get<double>(), 1, 1e-6);
}

INSTANTIATE_TEST_SUITE_P(Files, RealMesh,
                         testing::Values("advecting_cone_box.nmsh", "cylinder.nmsh", "hemi.nmsh",
                                         "poisson_512.nmsh", "small_test_cyl.nmsh", "tgv_512.nmsh",
                                         "io_test.re2", "nekrs_channel.re2", "nekrs_conj_ht.re2",
                                         "nekrs_ethier.re2", "nekrs_turbPipe.re2"),
                         [](const auto& file) {
                           return file.param.substr(0, file.param.find('.'));
                         });

}  // namespace
}  // namespace lockstep::test
