// The grids that tests run on, and how they catch a refusal.
#pragma once

#include <gmock/gmock.h>

#include <optional>
#include <ostream>
#include <vector>

#include <lockstep/group.hpp>

namespace lockstep::group {
inline void PrintTo(Coordinate core, std::ostream* stream) { *stream << to_string(core); }
}  // namespace lockstep::group

namespace lockstep::test {

inline constexpr std::uint32_t small_memory = 4096;

inline std::vector<group::Hardware> test_hardware() {
  return {{14, 10, {}, {}, small_memory},
          {14, 10, {3, 13}, {}, small_memory},
          {12, 10, {0, 5, 6}, {4}, small_memory, 12},
          {1, 5, {}, {0}, small_memory, 1}};
}

/// What `action` was refused for, if that is a `Reason`. Other exceptions pass.
template <class Reason, class Action>
std::optional<Reason> refusal(const Action& action) {
  try {
    action();
  } catch (const group::Refused<Reason>& refused) {
    EXPECT_EQ(refused.what(), refused.message());
    return refused;
  }
  return std::nullopt;
}

template <class Action>
void expect_input_error(const char* words, Action action) {
  EXPECT_THAT(action, testing::ThrowsMessage<InputError>(testing::HasSubstr(words)));
}

}  // namespace lockstep::test
