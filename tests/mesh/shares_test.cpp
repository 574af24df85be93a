// Ranks that each read a share of a mesh must find what one process finds, or refuse as it does.
#include <gmock/gmock.h>

#include <map>
#include <mutex>
#include <random>
#include <regex>

#include <fmt/ranges.h>

#include "comm/checksum.hpp"
#include "mesh/distributed/shares.hpp"
#include "mesh/share.hpp"
#include "mesh_files.hpp"
#include "space/space_data.hpp"
#include "support/in_process.hpp"
#include "support/meshes.hpp"
#include "support/scratch.hpp"
#include "support/test_data.hpp"

namespace lockstep::test {
namespace {

namespace fs = std::filesystem;
using internal::LoadShare;
using internal::run_ranks;
using testing::HasSubstr;

using Make = std::function<Mesh(const LoadShare&)>;
/// What is found for each element, and under -1 for the whole mesh.
using Portrait = std::map<std::int64_t, std::string>;

Portrait portrait_of(const Space& space) {
  const Mesh& mesh = space.mesh();
  Portrait portrait;
  portrait[-1] = fmt::format("{} {} {} {} {} {} {}", mesh.notes, space.label_counts(),
                             space.region_counts(), space.volume(), mesh.dimension,
                             mesh.tags_are_ids, space.data().domain->turned_link);
  for (const char* name : {"all", "none", "1", "2", "3", "W", "v", "I", "P", "xmin", "zmax"}) {
    portrait[-1] += refusal(
        [&] { portrait[-1] += internal::Checksum().add(space.labelled_faces(name)).text(); });
  }
  const std::vector<std::int64_t> ids = space.point_ids();
  const auto position = space.coordinates();
  const std::int64_t cube = space.points_per_element();
  for (std::int32_t element = 0; element < space.element_count(); ++element) {
    const auto own = [&](const auto& all) { return std::span(all).subspan(element * cube, cube); };
    internal::Checksum sum;
    sum.add(own(ids), own(position[0]), own(position[1]), own(position[2]));
    for (const Region& region : mesh.regions) sum.add(std::ranges::count(region.elements, element));
    sum.add(std::ranges::count(mesh.mirrored_elements, element));
    portrait[space.element_number(element)] =
        space.data().domain->element_name(element) + sum.text();
  }
  return portrait;
}

Portrait portrait_or_refusal(const std::function<Space()>& load) try {
  return portrait_of(load());
} catch (const InputError& error) {
  static const std::regex place(" \\(rank [0-9]+, round [0-9]+\\)$");
  return {{-1, "refused: " + std::regex_replace(error.what(), place, "")}};
}

/// Returns what is found for the whole mesh.
std::string expect_same(const std::string& name, const Make& make,
                        std::initializer_list<int> rank_counts) {
  constexpr int order = 3;
  const Portrait wanted = portrait_or_refusal(
      [&] { return Space(make(std::bind_front(load_periodic_mesh, name)), order, 1); });
  for (const int count : rank_counts) {
    Portrait found;
    std::mutex mutex;
    run_ranks(count, [&](const Communicator& ranks) {
      Portrait own = portrait_or_refusal(
          [&] { return detail::space_from_shares(name, order, ranks, 1, make).value(); });
      EXPECT_EQ(own[-1], wanted.at(-1)) << name << " on " << count;
      const std::scoped_lock lock(mutex);
      found.merge(own);
    });
    EXPECT_TRUE(found == wanted) << name << " on " << count;
  }
  return wanted.at(-1);
}

std::string expect_same(const std::string& name, const std::vector<std::string>& links = {}) {
  return expect_same(name, [&](const LoadShare& load) { return load(links); }, {2, 7});
}

PointFunction function_of(double (*at)(double, double, double)) {
  return [at](auto x, auto y, auto z, auto out) {
    for (std::size_t point = 0; point < out.size(); ++point)
      out[point] = at(x[point], y[point], z[point]);
  };
}

/// With curves on inner edges, some of which only one element has, and some left-handed elements.
Mesh untidy_mesh(std::uint32_t seed) {
  std::mt19937 random(seed);
  Mesh mesh = periodic_box(7, 6, 5, {seed % 2 == 0, seed % 3 == 0, seed % 5 == 0});
  for (int curve = 0; curve < 5; ++curve) {
    const std::int32_t element = 7 * 6 * (curve % 3 + 1) + 7 * (1 + curve % 4) + 1 + curve;
    Point middle = mesh.corners[element][0];
    middle = {middle[0] + 0.5 / 7, middle[1] + 0.01, middle[2]};
    mesh.curved_edges.push_back({element, 0, 1, CurvedEdge::Kind::midside, middle});
  }
  std::ranges::sort(mesh.curved_edges, {}, &CurvedEdge::element);
  mesh.labels.push_back({"9", {}, {{100, 1}, {66, 4}}});
  rotate_randomly(mesh, seed);
  for (int left = 0; left < 6; ++left)
    mirror_element(mesh, static_cast<std::int32_t>(random() % 210));
  return mesh;
}

TEST(Shares, OfBuiltInMeshesAreTheWhole) {
  expect_same("box:6x5x7");
  expect_same("box:2x1x1");
  expect_same("box:9x9x1");
  expect_same("kershaw:6:0.05");
  expect_same("box:7x7x7", {"xmin=xmax", "ymin=ymax", "zmin=zmax"});
  expect_same("box:1x2x9", {"xmin=xmax", "ymin=ymax", "zmin=zmax"});
  EXPECT_THAT(expect_same("box:5x5x4", {"xmin=zmax"}), HasSubstr("20 and 25 faces"));
  EXPECT_THAT(expect_same("box:0x1x1"), HasSubstr("at least one"));
  EXPECT_THAT(expect_same("box:2000x2000x2000"), HasSubstr("2147483647"));
}

TEST(Shares, AreRepairedAndCountedAsTheWhole) {
  const ScratchFolder folder;
  for (std::uint32_t seed = 0; seed < 4; ++seed) {
    for (const char* format : {"re2", "nmsh"}) {
      const std::string file = folder.write("mesh", file_bytes(untidy_mesh(seed), format));
      EXPECT_THAT(expect_same(file), testing::AllOf(HasSubstr("left-handed"), HasSubstr("copied"),
                                                    HasSubstr("2 inner faces")));
      expect_same(file, {"none", "ymin=ymax"});
    }
  }
}

TEST(Shares, FindElementsByNekosIds) {
  const ScratchFolder folder;
  NmshFile file(untidy_mesh(2));
  std::ranges::shuffle(file.element_ids, std::mt19937(1));
  file.vertex_id_step = 1000;
  EXPECT_THAT(expect_same(folder.write("mesh", file.bytes())), HasSubstr("(tag "));
  file.element_ids[200] = file.element_ids[3];
  EXPECT_THAT(expect_same(folder.write("mesh", file.bytes())),
              HasSubstr("two elements have the id"));
}

TEST(Shares, JoinTheCornersThatNekoNamesAlikeWhereverTheyLie) {
  Mesh mesh = box_mesh(6, 6, 6);
  for (const int element : {86, 93, 129}) {
    for (Point& corner : mesh.corners[element]) corner[0] += 3 + element;
  }
  const ScratchFolder folder;
  EXPECT_THAT(expect_same(folder.write("mesh", file_bytes(mesh, "nmsh"))),
              testing::Not(HasSubstr("refused")));
}

TEST(Shares, TakeMapsAndRegions) {
  const auto changed = [](double (*new_x)(double, double, double),
                          double (*where)(double, double, double)) {
    const Make make = [=](const LoadShare& load) {
      Mesh mesh = load({"zmin=zmax"});
      map_mesh(mesh, 3,
               {function_of(new_x), function_of([](double, double y, double) { return y; }),
                function_of([](double, double, double z) { return z; })},
               1);
      add_region(mesh, "core", function_of(where));
      return mesh;
    };
    return expect_same("box:7x7x7", make, {5});
  };
  const auto mirrored = [](double x, double y, double) { return y * y - x; };
  const auto centre = [](double, double y, double z) {
    return std::hypot(y - 0.5, z - 0.5) < 0.01 ? 1.0 : 0.0;
  };
  EXPECT_THAT(changed(mirrored, centre),
              testing::AllOf(HasSubstr("343 left-handed"), HasSubstr("\"core\", 7")));
  EXPECT_THAT(changed(mirrored, [](double, double, double) { return 0.0; }), HasSubstr("is empty"));
  EXPECT_THAT(changed([](double x, double, double z) { return x * (1 + z); }, centre),
              HasSubstr("rigid copy"));
}

TEST(Shares, NameTheFirstOfSeveralDefects) {
  const ScratchFolder folder;
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    std::mt19937 random(seed);
    Mesh mesh = box_mesh(7, 7, 7);
    std::ranges::shuffle(mesh.corners, random);
    mesh.labels.clear();
    for (int defect = 0; defect < 3; ++defect) {
      auto& corners = mesh.corners[random() % 343];
      if (seed % 3 == 0) std::swap(corners[0], corners[3]);
      if (seed % 3 == 1) corners[5] = corners[4];
      if (seed % 3 == 2) corners = mesh.corners[random() % 343];
    }
    EXPECT_THAT(expect_same(folder.write("mesh", file_bytes(mesh, "re2"))), HasSubstr("refused"));
  }
}

TEST(Shares, OfDamagedFilesAreRefusedOrReadAsTheWhole) {
  const ScratchFolder folder;
  std::mt19937 random(1);
  int refused = 0;
  for (const std::string format : {"re2", "nmsh"}) {
    const std::string sound = file_bytes(untidy_mesh(6), format);
    for (int trial = 0; trial < 40; ++trial) {
      std::string bytes = sound;
      // Half of the damage goes to the records after the elements.
      const std::size_t first = trial % 2 == 0 ? 0 : 210 * (format == "re2" ? 200 : 228);
      const std::size_t at = first + random() % (bytes.size() - first);
      bytes.replace(at, 8, 8, static_cast<char>(random() % 128));
      if (trial % 10 == 0) bytes.resize(at);
      const std::string found = expect_same(folder.write("mesh." + format, bytes),
                                            [](const LoadShare& load) { return load({}); }, {3});
      refused += found.starts_with("refused") ? 1 : 0;
    }
  }
  EXPECT_GT(refused, 20);
}

TEST(Shares, OfTheExamplesAreTheWhole) {
  for (const char* folder : {"/../fuzz/corpus/re2", "/../fuzz/corpus/nmsh", "/meshes"}) {
    for (const auto& file :
         fs::recursive_directory_iterator(LOCKSTEP_EXAMPLES + std::string(folder))) {
      const fs::path extension = file.path().extension();
      if (file.is_regular_file() && (extension.empty() || extension == ".re2"))
        expect_same(file.path());
    }
  }
}

TEST(Shares, OfRealMeshesAreTheWhole) {
  if (find_test_data("meshes").empty()) GTEST_SKIP() << "LOCKSTEP_TEST_DATA is not set";
  for (const auto& file : fs::recursive_directory_iterator(find_test_data("."))) {
    const fs::path extension = file.path().extension();
    if (extension == ".re2" || extension == ".nmsh") expect_same(file.path());
  }
  expect_same(find_test_data("meshes/nekrs_turbPipe.re2"), {"1=2"});
}

TEST(Shares, AreEqualAndHoldLittleOfTheInside) {
  run_ranks(8, [](const Communicator& ranks) {
    internal::with_share("box:24x24x24", ranks, [](const LoadShare& load) {
      const Mesh share = load({});
      EXPECT_EQ(share.share->own.size(), 12 * 12 * 12);
      // The surface, and the inside of its own octant with one more layer.
      EXPECT_EQ(share.element_count(), 24 * 24 * 24 - 22 * 22 * 22 + 12 * 12 * 12);
    });
  });
}

TEST(Shares, AreNotTakenFromFilesThatDiffer) {
  const ScratchFolder folder;
  const std::string bytes = file_bytes(box_mesh(3, 3, 3), "re2");
  const std::array copies{folder.write("a", bytes), folder.write("b", bytes)};
  const std::array others{copies[0], folder.write("c", file_bytes(kershaw_mesh(3, 0.5), "re2"))};
  run_ranks(2, [&](const Communicator& ranks) {
    const Space space = load_space(copies[ranks.rank()], 1, ranks);
    EXPECT_THAT(refusal([&] { space.topology(); }), HasSubstr("no rank"));
    EXPECT_THAT(refusal([&] { load_space(others[ranks.rank()], 1, ranks); }), HasSubstr("corners"));
  });
}

}  // namespace
}  // namespace lockstep::test
