// The C++ of docs/arrays.md that works along axes and on groups of rows.
#include <gtest/gtest.h>

#include <vector>

#include <lockstep/array.hpp>

namespace {

namespace array = lockstep::array;

constexpr auto where = lockstep::on_host;

TEST(ArraysPage, AnAxisPicksTheLines) {
  const std::vector<float> matrix = {1, 2, 3, 4, 5, 6};  // two rows of three
  std::vector<float> of_rows(2);
  std::vector<double> of_columns(3);
  array::sum(where, matrix, array::along({2, 3}, 1), of_rows);     // 6, 15
  array::sum(where, matrix, array::along({2, 3}, 0), of_columns);  // 5, 7, 9

  EXPECT_EQ(of_rows, (std::vector<float>{6, 15}));
  EXPECT_EQ(of_columns, (std::vector<double>{5, 7, 9}));
}

TEST(ArraysPage, IndicesAndOffsetsGroupTheTerms) {
  const std::vector<float> terms = {1e30F, 2, -1e30F, 5};
  std::vector<float> bins = {0, 10};
  array::scatter_add(where, bins, std::vector{0, 0, 0, 1}, terms);  // 2, 15

  EXPECT_EQ(bins, (std::vector<float>{2, 15}));

  std::vector<float> segments(3);
  array::segment_sum(where, terms, std::vector{0, 3, 3, 4}, segments);  // 2, 0, 5

  EXPECT_EQ(segments, (std::vector<float>{2, 0, 5}));
}

}  // namespace
