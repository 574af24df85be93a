#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "mesh/file_bytes.hpp"
#include "mesh/measures.hpp"
#include "support/scratch.hpp"

namespace lockstep::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

struct Record {
  int element;
  int index;
  std::array<double, 5> values;
  std::string code;
};

/// Two elements side by side along x.
struct Re2File {
  int version = 2;
  bool swapped = false;
  std::vector<std::array<Point, 8>> corners = box_mesh(2, 1, 1).corners;
  std::int64_t stated_elements = 2;
  std::int64_t fluid_elements = 2;
  int dimension = 3;
  std::vector<Record> curves;
  std::vector<std::vector<Record>> blocks{1};

  std::string real(double value) const {
    return version == 1 ? bytes_of(static_cast<float>(value), swapped) : bytes_of(value, swapped);
  }

  std::string integer(int value) const {
    return version == 1 ? bytes_of(value, swapped) : real(value);
  }

  std::string block(const std::vector<Record>& records) const {
    std::string bytes = integer(static_cast<int>(records.size()));
    for (const Record& record : records) {
      bytes += integer(record.element) + integer(record.index);
      for (const double value : record.values) bytes += real(value);
      bytes += fmt::format("{:3}{}", record.code, version == 1 ? "#" : "#junk");
    }
    return bytes;
  }

  std::string bytes() const {
    const std::string header = version == 4
                                   ? fmt::format("#v004{:16}{:3}{:16}{:4} hdr", stated_elements,
                                                 dimension, fluid_elements, blocks.size())
                                   : fmt::format("#v00{}{:9}{:3}{:9} hdr", version, stated_elements,
                                                 dimension, fluid_elements);
    std::string bytes = fmt::format("{:80}", header) + bytes_of(6.54321F, swapped);
    for (const auto& element : corners) {
      bytes += integer(0);
      for (int axis = 0; axis < 3; ++axis) {
        for (const int corner : corners_in_file_order) bytes += real(element[corner][axis]);
      }
    }
    bytes += block(curves);
    for (const auto& records : blocks) bytes += block(records);
    return bytes;
  }
};

class Re2 : public testing::Test {
 protected:
  Mesh load(const std::string& bytes) const { return load_mesh(folder.write("two.re2", bytes)); }
  Mesh load() const { return load(file.bytes()); }
  std::string message() const {
    return refusal([&] { Topology{load()}; });
  }

  ScratchFolder folder;
  Re2File file;
};

TEST_F(Re2, EveryVersionAndByteOrderGivesTheSameMesh) {
  file.curves = {{2, 2, {1.125, 0.5, 0}, "m"}};
  file.blocks = {{{1, 4, {}, "v"}, {2, 2, {0, 0, 0, 0, 7}, "MSH"}}};
  for (file.version = 1; file.version <= 4; ++file.version) {
    for (const bool swapped : {false, true}) {
      file.swapped = swapped;
      const Mesh mesh = load();
      EXPECT_EQ(mesh.corners, file.corners);
      EXPECT_EQ(count_nodes(mesh, 1), 12);
      EXPECT_EQ(points_at(mesh, 1, {-1, 0, 1})[5], (Point{1.125, 0.5, 0}));
      EXPECT_EQ(label_counts(mesh), (LabelCounts{{"7", 1}, {"v", 1}, {"none", 8}}));
    }
  }
}

TEST_F(Re2, FacesGoRoundTheElementFromTheLowSSide) {
  file.blocks = {{{1, 1, {}, "a"},
                  {2, 2, {}, "b"},
                  {1, 3, {}, "c"},
                  {1, 4, {}, "d"},
                  {1, 5, {}, "e"},
                  {1, 6, {}, "f"}}};
  std::vector<int> faces;
  for (const Label& label : load().labels) faces.push_back(label.faces.at(0).face);
  EXPECT_EQ(faces, (std::vector{2, 1, 3, 0, 4, 5}));
}

TEST_F(Re2, OnlyConverterCodesCarryAnIdAndInnerFacesHaveNoLabel) {
  file.blocks = {{{1, 1, {0, 0, 0, 0, 10}, "EXO"},
                  {2, 1, {0, 0, 0, 0, 9}, "MSH"},
                  {1, 3, {0, 0, 0, 0, 4}, "W"},
                  {1, 2, {}, "int"},
                  {2, 3, {}, "E"}}};
  EXPECT_EQ(label_counts(load()), (LabelCounts{{"9", 1}, {"10", 1}, {"W", 1}, {"none", 7}}));
}

TEST_F(Re2, WithSolidsTheSecondBlockGivesTheLabels) {
  file.blocks = {{{1, 4, {}, "W"}}, {{1, 4, {}, "t"}, {2, 2, {}, "t"}}, {{1, 4, {}, "I"}}};
  for (const int version : {2, 4}) {
    file.version = version;
    file.fluid_elements = 2;
    EXPECT_EQ(label_counts(load()), (LabelCounts{{"W", 1}, {"none", 9}}));
    file.fluid_elements = 1;
    EXPECT_EQ(label_counts(load()), (LabelCounts{{"t", 2}, {"none", 8}}));
  }
}

TEST_F(Re2, EachEdgeNumberBendsItsOwnEdge) {
  for (int edge = 1; edge <= 12; ++edge) {
    file.curves = {{1, edge, {7, 8, 9}, "m"}};
    const auto part_of = [](int corner) {
      return (corner & 1) + 3 * (corner >> 1 & 1) + 9 * (corner >> 2);
    };
    const auto ends = edges_in_file_order[edge - 1];
    const int middle = part_of(ends[0]) + part_of(ends[1]);
    EXPECT_EQ(points_at(load(), 0, {-1, 0, 1})[middle], (Point{7, 8, 9})) << edge;
  }
}

TEST_F(Re2, APositiveRadiusBulgesOutwardsOnEveryEdge) {
  for (int edge = 1; edge <= 8; ++edge) {
    file.curves = {{1, edge, {2}, "C"}};
    EXPECT_GT(volume(load()), 1.001) << edge;
    file.curves = {{1, edge, {-2}, "C"}};
    EXPECT_LT(volume(load()), 0.999) << edge;
  }
}

TEST_F(Re2, PeriodicFacesJoinMeshesOneAndTwoElementsThick) {
  file.blocks = {{{1, 4, {2, 2}, "P"},
                  {2, 2, {1, 4}, "P"},
                  {1, 5, {1, 6}, "P"},
                  {1, 6, {1, 5}, "P"},
                  {2, 5, {2, 6}, "P"},
                  {2, 6, {2, 5}, "P"}}};
  for (const int version : {1, 2}) {
    file.version = version;
    EXPECT_EQ(count_nodes(load(), 3), 6 * 4 * 3);
    EXPECT_EQ(label_counts(load()), (LabelCounts{{"none", 4}}));
  }
}

TEST_F(Re2, StaleBytesAtTheEndAreIgnored) {
  for (const std::string& tail : {std::string("x"), std::string(99, '\0'), std::string(99, 'x')}) {
    EXPECT_EQ(load(file.bytes() + tail).corners, file.corners);
  }
}

TEST_F(Re2, AFileCutShortAnywhereIsRefusedWithItsNameAndThePlace) {
  file.curves = {{1, 1, {2}, "C"}};
  file.blocks = {{{1, 4, {}, "W"}, {2, 2, {}, "O"}}};
  for (const int version : {1, 2, 4}) {
    file.version = version;
    if (version == 4) file.blocks.push_back({{1, 4, {}, "t"}});
    const std::string whole = file.bytes();
    for (std::size_t length = 0; length < whole.size(); ++length) {
      ASSERT_THAT(refusal([&] { load(whole.substr(0, length)); }),
                  AllOf(HasSubstr("two.re2: the file is cut short"),
                        HasSubstr(fmt::format("ends at byte {}, in the ", length))));
    }
  }
}

TEST_F(Re2, AnUnusedBlockThatBreaksOffIsRefused) {
  file.blocks = {{}, {{1, 4, {}, "t"}}};
  const std::string whole = file.bytes();
  EXPECT_THAT(refusal([&] { load(whole.substr(0, whole.size() - 1)); }), HasSubstr("cut short"));
}

TEST_F(Re2, AHeaderThatClaimsTooMuchIsRefused) {
  file.stated_elements = 60'000'000;
  EXPECT_THAT(message(), HasSubstr("in the elements (60000000 records"));
  file.version = 4;
  file.stated_elements = 999'999'999'999'999;
  EXPECT_THAT(message(), HasSubstr("claims 999999999999999 elements"));
  file.stated_elements = 0;
  EXPECT_THAT(message(), HasSubstr("claims 0 elements"));
}

TEST_F(Re2, ADamagedHeaderIsRefused) {
  const auto with_byte = [&](int place, char value) {
    std::string bytes = file.bytes();
    bytes[place] = value;
    return refusal([&] { load(bytes); });
  };
  EXPECT_THAT(with_byte(4, '5'), HasSubstr("version 1 to 4"));
  EXPECT_THAT(with_byte(13, 'x'), HasSubstr("not numbers"));
  EXPECT_THAT(with_byte(16, '2'), HasSubstr("2-D mesh"));
  EXPECT_THAT(with_byte(81, 'x'), HasSubstr("byte-order mark"));
}

TEST_F(Re2, BadCurvesAreRefused) {
  const auto with_curve = [&](const Record& curve) {
    file.curves = {curve};
    return message();
  };
  EXPECT_THAT(with_curve({2, 5, {0, 0, 0, 1}, "s"}), HasSubstr("element 2 has a sphere face"));
  EXPECT_THAT(with_curve({2, 5, {}, "q"}), HasSubstr("a curve of type 'q'"));
  EXPECT_THAT(with_curve({2, 2, {0.4}, "C"}), HasSubstr("no arc of radius 0.4 fits edge 2"));
  EXPECT_THAT(with_curve({2, 9, {4}, "C"}), HasSubstr("arc on edge 9"));
  EXPECT_THAT(with_curve({2, 13, {}, "m"}), HasSubstr("the edge is 13"));
  EXPECT_THAT(with_curve({3, 1, {}, "m"}), HasSubstr("the element number is 3"));
  EXPECT_THAT(with_curve({1, 1, {NAN}, "m"}), HasSubstr("not finite"));
}

TEST_F(Re2, BadBoundaryRecordsAreRefused) {
  const auto with_record = [&](const Record& record) {
    file.blocks = {{record}};
    return message();
  };
  EXPECT_THAT(with_record({1, 7, {}, "W"}), HasSubstr("the face is 7"));
  EXPECT_THAT(with_record({1, 4, {0, 2}, "P"}), HasSubstr("the element number is 0"));
  EXPECT_THAT(with_record({1, 4, {1, 4}, "P"}), HasSubstr("its own periodic partner"));
  EXPECT_THAT(with_record({1, 4, {2, 5}, "P"}), HasSubstr("periodic faces do not match"));
}

TEST_F(Re2, BadCornersAreRefusedWithTheElementsNumber) {
  file.corners[1][3] = file.corners[1][2];
  EXPECT_THAT(message(), HasSubstr("element 2 has an edge of length 0"));
  file.corners[1][3][2] = NAN;
  EXPECT_THAT(message(), HasSubstr("element 2 has a coordinate that is not finite"));
}

}  // namespace
}  // namespace lockstep::test
