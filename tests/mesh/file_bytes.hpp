// Pieces of the binary mesh files that the tests write for themselves.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string>

namespace lockstep::test {

/// The corner, counted with r fastest, at each place in a file's element record.
inline constexpr std::array corners_in_file_order{0, 1, 3, 2, 4, 5, 7, 6};

/// The corners that the files' edges 1 to 12 run from and to, counted with r fastest.
inline constexpr std::array<std::array<int, 2>, 12> edges_in_file_order{{{0, 1},
                                                                         {1, 3},
                                                                         {3, 2},
                                                                         {2, 0},
                                                                         {4, 5},
                                                                         {5, 7},
                                                                         {7, 6},
                                                                         {6, 4},
                                                                         {0, 4},
                                                                         {1, 5},
                                                                         {3, 7},
                                                                         {2, 6}}};

template <class Number>
std::string bytes_of(Number number, bool swapped) {
  auto bytes = std::bit_cast<std::array<char, sizeof(Number)>>(number);
  if (swapped) std::reverse(bytes.begin(), bytes.end());
  return {bytes.begin(), bytes.end()};
}

}  // namespace lockstep::test
