#include <gmock/gmock.h>

#include <sys/resource.h>
#include <unistd.h>

#include <numbers>

#include "mesh/measures.hpp"
#include "mesh/mesh_files.hpp"
#include "support/scratch.hpp"

namespace lockstep::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string message(const std::string& name) {
  return refusal([&] { load_mesh(name); });
}

TEST(Load, ABoxFillsTheUnitCubeWithXFastest) {
  const Mesh mesh = load_mesh("box:4x3x2");
  ASSERT_EQ(mesh.element_count(), 24);
  EXPECT_EQ(mesh.corners[1][0], (Point{0.25, 0, 0}));
  EXPECT_EQ(mesh.corners[23][7], (Point{1, 1, 1}));
  EXPECT_EQ(count_nodes(mesh, 2), 9 * 7 * 5);
  EXPECT_NEAR(volume(mesh), 1, 1e-10);
}

TEST(Load, TheMiddleOfAKershawMeshZigzags) {
  const Mesh mesh = load_mesh("kershaw:6:0.3");
  const std::array heights{-0.35, -0.35, 0.35, 0.0, -0.35, 0.35};
  for (int i = 0; i < 6; ++i) {
    const Point expected{i / 6.0 - 0.5, heights[i], heights[i]};
    EXPECT_LT(distance(mesh.corners[i + 6 * 3 + 36 * 3][0], expected), 1e-15) << i;
  }
  EXPECT_NEAR(volume(mesh), 1, 1e-10);
}

TEST(Load, AKershawMeshOfEpsilonOneIsUniform) {
  const Mesh mesh = load_mesh("kershaw:7:1");
  for (int element = 0; element < mesh.element_count(); ++element) {
    EXPECT_EQ(classify(mesh, element), Shape::affine) << element;
  }
}

TEST(Load, TheExamplePipeHasItsLabelsAndVolume) {
  const Mesh mesh = load_mesh(LOCKSTEP_EXAMPLES "/meshes/bent_pipe.re2");
  EXPECT_EQ(label_counts(mesh), (LabelCounts{{"O", 20}, {"W", 96}, {"v", 20}}));
  const double exact = std::numbers::pi / 4 * (2 + 1.5 * std::numbers::pi / 2);
  EXPECT_NEAR(volume(mesh), exact, 1e-3 * exact);
}

TEST(Load, BadBuiltInMeshesAreRefused) {
  for (const char* name :
       {"box:", "box:2x2", "box:2x2x2x2", "box:2x2x2.5", "box:99999999999x1x1"}) {
    EXPECT_THAT(message(name), HasSubstr("box:NXxNYxNZ"));
  }
  EXPECT_THAT(message("box:2x0x2"), HasSubstr("at least one element"));
  EXPECT_THAT(message("box:100000x100000x100000"), HasSubstr("too many"));
  EXPECT_THAT(message("kershaw:2000000000:1"), HasSubstr("too many"));
  EXPECT_THAT(message("kershaw:6"), HasSubstr("kershaw:N:EPS"));
  for (const char* name : {"kershaw:6:0", "kershaw:6:1.5", "kershaw:6:nan"}) {
    EXPECT_THAT(message(name), HasSubstr("EPS must be"));
  }
}

TEST(Load, FilesThatAreNoMeshesAreRefusedByName) {
  const ScratchFolder folder;
  const std::string missing = folder.path() / "missing.re2";
  EXPECT_THAT(message(missing), StartsWith(missing + ": cannot read the file: No such file"));
  EXPECT_THAT(message(folder.path()), HasSubstr("Is a directory"));
  EXPECT_THAT(message(folder.write("notes.txt", "hello")), HasSubstr("unknown kind of mesh"));
  EXPECT_THAT(message(folder.write("a.msh", "(0 Fluent)")), HasSubstr("not from Gmsh"));
  EXPECT_THAT(message(folder.write("a.re2", "\x1f\x8b\x08")), HasSubstr("gunzip"));
  EXPECT_THAT(message(folder.write("a0.f00001", "#std 4 8 8 8")), HasSubstr("a field file"));
}

TEST(Load, TheContentTellsTheKindWhateverTheName) {
  const ScratchFolder folder;
  const Mesh mesh = box_mesh(2, 1, 1);
  for (const char* format : {"re2", "nmsh", "msh"}) {
    for (const char* name : {"no extension", "a b.RE2", "é.Nmsh", "a.MSH", "a.dat"}) {
      EXPECT_EQ(load_mesh(folder.write(name, file_bytes(mesh, format))).corners, mesh.corners);
    }
  }
}

/// While it lives, the process can map only one more gigabyte.
class MemoryCap {
 public:
  MemoryCap() {
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    getrlimit(RLIMIT_AS, &before_);
    const rlimit cap{pages * getpagesize() + (1 << 30), before_.rlim_max};
    setrlimit(RLIMIT_AS, &cap);
  }
  ~MemoryCap() { setrlimit(RLIMIT_AS, &before_); }

 private:
  rlimit before_{};
};

TEST(Load, WhatIsTooLargeIsRefusedWithinAGigabyte) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer ends a process that runs out of memory";
#endif
  const ScratchFolder folder;
  Re2File re2(box_mesh(1, 1, 1));
  NmshFile nmsh(box_mesh(1, 1, 1));
  re2.stated_elements = nmsh.stated_elements = 60'000'000;
  const MemoryCap cap;
  EXPECT_THAT(message("box:100000x100000x100000"), HasSubstr("too many"));
  EXPECT_THAT(message("box:400x400x400"), HasSubstr("not enough memory"));
  EXPECT_THAT(message("kershaw:400:1"), HasSubstr("not enough memory"));
  EXPECT_THAT(message(folder.write("a.re2", re2.bytes())), HasSubstr("60000000 records"));
  EXPECT_THAT(message(folder.write("a.nmsh", nmsh.bytes())), HasSubstr("60000000 records"));
  for (const std::string body :
       {"2.2 0 8 $EndMeshFormat $Nodes N", "2.2 0 8 $EndMeshFormat $Elements N",
        "2.2 0 8 $EndMeshFormat $PhysicalNames N", "2.2 0 8 $EndMeshFormat $Periodic 1 2 1 2 N",
        "4.1 0 8 $EndMeshFormat $Nodes 1 N", "4.1 0 8 $EndMeshFormat $Nodes 1 1 1 1 3 1 0 N",
        "4.1 0 8 $EndMeshFormat $Elements 1 1 1 1 3 1 5 N",
        "4.1 0 8 $EndMeshFormat $Entities 1 0 0 0 1 0 0 0 N"}) {
    const std::string text = "$MeshFormat " + body.substr(0, body.size() - 1) + "2000000000";
    EXPECT_THAT(message(folder.write("a.msh", text + std::string(99, '\n'))),
                HasSubstr("which claims 2000000000"));
  }
}

}  // namespace
}  // namespace lockstep::test
