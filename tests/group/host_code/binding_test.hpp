// Binding cores and a layout into a group, and resetting it.
#pragma once

#include <algorithm>
#include <map>
#include <random>
#include <string>

#include "group/grids.hpp"

namespace lockstep::test {
namespace {

using namespace group;
using testing::FieldsAre;
using testing::Optional;

constexpr Layout good_layout{64, 256, 0, 4, 8};

/// Checks `bind` against counting, and names the outcome.
std::string check_cores(const Grid& grid, const std::vector<Coordinate>& receivers,
                        Coordinate leader) {
  const auto tie = [&] { return group::bind(grid, receivers, leader, good_layout); };
  const auto times = [&](Coordinate core) { return std::ranges::count(receivers, core); };
  if (receivers.empty()) return refusal<NoReceivers>(tie) ? "none" : "wrong";
  if (!grid.contains(leader) ||
      !std::ranges::all_of(receivers, [&](Coordinate core) { return grid.contains(core); })) {
    const auto off = refusal<OffGrid>(tie);
    return off && !grid.contains(off->core) && off->grid_width == grid.width() ? "off" : "wrong";
  }
  if (std::ranges::any_of(receivers, [&](Coordinate core) { return times(core) > 1; })) {
    const auto repeated = refusal<RepeatedCore>(tie);
    return repeated && times(repeated->core) > 1 ? "repeated" : "wrong";
  }

  Box box{receivers[0], receivers[0]};
  for (const Coordinate core : receivers) {
    box = {{std::min(box.first.x, core.x), std::min(box.first.y, core.y)},
           {std::max(box.last.x, core.x), std::max(box.last.y, core.y)}};
  }
  std::vector<Coordinate> members;
  for (int index = 0; index < grid.cores(); ++index) {
    const Coordinate core = grid.at(index);
    if (!box.contains(core)) continue;
    if (times(core) == 0) {
      const auto hole = refusal<BoxNotFilled>(tie);
      return hole && hole->box == box && hole->missing == core ? "hole" : "wrong";
    }
    members.push_back(core);
  }
  const bool inside = times(leader) == 1;
  if (inside && members.size() == 1) {
    const auto alone = refusal<NoDestinations>(tie);
    return alone && alone->leader == leader ? "alone" : "wrong";
  }
  if (!inside) members.push_back(leader);

  const Binding binding = tie();
  EXPECT_EQ(binding.box, box);
  EXPECT_EQ(binding.leader, leader);
  EXPECT_EQ(binding.members, members);
  EXPECT_EQ(binding.destinations, receivers.size() - (inside ? 1 : 0));
  return inside ? "inside" : "fed";
}

TEST(Bind, AgreesWithCountingOnRectanglesAndSpoiledOnes) {
  std::mt19937 random(6);
  const auto below = [&](std::size_t count) { return static_cast<int>(random() % count); };
  std::map<std::string, int> outcomes;
  for (const Hardware& hardware : test_hardware()) {
    const Grid grid(hardware);
    const auto anywhere = [&] {
      return Coordinate{below(grid.width() + 1), below(grid.height() + 1) - 1};
    };
    for (int trial = 0; trial < 1000; ++trial) {
      const int first = below(grid.cores());
      const Coordinate corner = grid.at(first);
      auto receivers = rectangle(grid, first, 1 + below(grid.height() - corner.y),
                                 1 + below(grid.width() - corner.x));
      std::ranges::shuffle(receivers, random);
      const Coordinate leader = below(2) == 0 ? receivers[0] : anywhere();
      if (below(4) == 0) receivers.pop_back();
      if (below(4) == 0) receivers.push_back(anywhere());
      ++outcomes[check_cores(grid, receivers, leader)];
    }
  }
  using testing::Key;
  EXPECT_THAT(outcomes, testing::ElementsAre(Key("alone"), Key("fed"), Key("hole"), Key("inside"),
                                             Key("none"), Key("off"), Key("repeated")));
}

auto bind_pair(const Layout& layout, std::uint32_t local_bytes = small_memory) {
  return [=] {
    const Grid grid({.columns = 2, .rows = 1, .local_bytes = local_bytes});
    return group::bind(grid, rectangle(grid, 0, 1, 2), {0, 0}, layout);
  };
}

/// Paints each part's bytes.
bool is_sound(const Layout& layout, std::uint32_t local_bytes) {
  if (layout.operand_bytes == 0 || layout.operand % 16 != 0 || layout.operand_bytes % 16 != 0) {
    return false;
  }
  std::vector<int> owners(2 * local_bytes + 64);
  for (std::uint32_t at = 0; at < layout.operand_bytes; ++at) ++owners[layout.operand + at];
  for (const std::uint32_t word : {layout.ready, layout.arrival, layout.valid}) {
    if (word % 4 != 0) return false;
    for (int at = 0; at < 4; ++at) ++owners[word + at];
  }
  return std::ranges::max(owners) == 1 &&
         std::ranges::max(std::span(owners).subspan(local_bytes)) == 0;
}

TEST(Bind, AcceptsExactlyTheLayoutsWhosePartsHaveBytesOfTheirOwn) {
  constexpr std::uint32_t local_bytes = 96;
  std::mt19937 random(7);
  const auto mostly_aligned = [&](std::uint32_t step) -> std::uint32_t {
    return random() % (local_bytes / step + 1) * step + (random() % 16 == 0 ? step / 2 : 0);
  };
  int accepted = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const Layout layout{mostly_aligned(16), mostly_aligned(16), mostly_aligned(4),
                        mostly_aligned(4), mostly_aligned(4)};
    if (is_sound(layout, local_bytes)) {
      ASSERT_EQ(bind_pair(layout, local_bytes)().layout.arrival, layout.arrival);
      ++accepted;
    } else {
      ASSERT_THROW(bind_pair(layout, local_bytes)(), InputError);
    }
  }
  EXPECT_GT(accepted, 100);
}

TEST(Bind, RefusesEachFaultOfALayoutWithItsValues) {
  EXPECT_THAT(refusal<EmptyOperand>(bind_pair({64, 0, 0, 4, 8})), Optional(FieldsAre(64)));
  EXPECT_THAT(refusal<MisalignedOperand>(bind_pair({72, 32, 0, 4, 8})),
              Optional(FieldsAre(72, 32, 16)));
  EXPECT_THAT(refusal<MisalignedOperand>(bind_pair({64, 24, 0, 4, 8})),
              Optional(FieldsAre(64, 24, 16)));
  EXPECT_THAT(refusal<OperandOutsideMemory>(bind_pair({4080, 32, 0, 4, 8})),
              Optional(FieldsAre(4080, 32, small_memory)));
  EXPECT_THAT(refusal<MisalignedWord>(bind_pair({64, 32, 0, 6, 12})),
              Optional(FieldsAre(Part::arrival, 6, 4)));
  EXPECT_THAT(refusal<WordOutsideMemory>(bind_pair({64, 32, 0, 4, 4096})),
              Optional(FieldsAre(Part::valid, 4096, small_memory)));
  EXPECT_THAT(refusal<Overlap>(bind_pair({64, 32, 92, 4, 8})),
              Optional(FieldsAre(FieldsAre(Part::operand, 64, 32), FieldsAre(Part::ready, 92, 4))));
  expect_input_error("the arrival word (4 bytes at 4) overlaps the valid word (4 bytes at 4)",
                     bind_pair({64, 32, 0, 4, 4}));

  // In 32 bits these sums would come out small.
  EXPECT_TRUE(refusal<OperandOutsideMemory>(bind_pair({0xfffffff0, 32, 32, 36, 40})));
  EXPECT_TRUE(refusal<OperandOutsideMemory>(bind_pair({64, 0xffffffe0, 32, 36, 40})));
  EXPECT_TRUE(refusal<WordOutsideMemory>(bind_pair({64, 32, 0xfffffffc, 4, 8})));
}

/// A driver whose writes fail after a while.
struct FailingDevice : Device {
  CoreGrid cores{test_hardware()[1]};
  int writes_left = 0;

  const Grid& grid() const override { return cores.grid(); }
  std::error_code read(Coordinate core, std::uint32_t at, std::span<std::byte> bytes) override {
    return cores.read(core, at, bytes);
  }
  std::error_code write(Coordinate core, std::uint32_t at,
                        std::span<const std::byte> bytes) override {
    return writes_left-- > 0 ? cores.write(core, at, bytes) : make_error_code(std::errc::io_error);
  }
};

TEST(Reset, SetsTheThreeWordsOfEveryMemberAndNothingElse) {
  CoreGrid cores(test_hardware()[2]);
  const Grid& grid = cores.grid();
  const Binding binding = group::bind(grid, rectangle(grid, 11, 2, 3), {7, 7}, good_layout);
  ASSERT_FALSE(reset(cores, binding));
  for (int index = 0; index < grid.cores(); ++index) {
    std::vector<std::uint32_t> wanted(small_memory / 4, 0xffffffff);
    if (std::ranges::count(binding.members, grid.at(index)) == 1) {
      std::ranges::copy(std::vector{0, 0, 1}, wanted.begin());
    }
    std::vector<std::uint32_t> words(wanted.size());
    ASSERT_FALSE(cores.read(grid.at(index), 0, std::as_writable_bytes(std::span(words))));
    ASSERT_EQ(words, wanted);
  }
}

TEST(Reset, StopsAtTheFirstFailureAndReturnsIt) {
  FailingDevice device;
  device.writes_left = 4;
  const Binding binding =
      group::bind(device.grid(), rectangle(device.grid(), 0, 2, 2), {0, 0}, good_layout);
  EXPECT_THAT(reset(device, binding), Optional(FieldsAre(Coordinate{1, 0}, good_layout.arrival,
                                                         make_error_code(std::errc::io_error))));
  EXPECT_EQ(device.writes_left, -1);
}

}  // namespace
}  // namespace lockstep::test
