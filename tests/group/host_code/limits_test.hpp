// A device's limits on alignment and length, on a core grid that has Blackhole's.
#pragma once

#include "group/grids.hpp"

namespace lockstep::test {
namespace {

using testing::FieldsAre;
using testing::Optional;

group::Hardware pair_with(const group::Limits& limits) {
  return {.columns = 2, .rows = 1, .local_bytes = 64 << 10, .limits = limits};
}

void bind_pair(const group::Limits& limits, const group::Layout& layout) {
  const group::Coordinate receivers[] = {{0, 0}, {1, 0}};
  group::bind(group::Grid(pair_with(limits)), receivers, {0, 0}, layout);
}

TEST(Limits, BindRefusesWhatOnlyTheDeviceCannotTake) {
  const auto bind_under = [](const group::Limits& limits, const group::Layout& layout) {
    bind_pair({}, layout);
    return [=] { bind_pair(limits, layout); };
  };
  const group::Limits limits = group::blackhole_limits;
  EXPECT_NO_THROW(bind_under(limits, {64, 32 << 10, 0, 16, 32})());
  EXPECT_THAT(refusal<group::UnreadableOperand>(bind_under(limits, {80, 64, 0, 16, 32})),
              Optional(FieldsAre(80, 64)));
  EXPECT_THAT(refusal<group::MisalignedWord>(bind_under(limits, {64, 64, 0, 16, 40})),
              Optional(FieldsAre(group::Part::valid, 40, 16)));
  EXPECT_THAT(
      refusal<group::IncongruentTransfer>(bind_under({.write_alignment = 16}, {64, 64, 0, 4, 8})),
      Optional(FieldsAre(8, 4, 16)));
}

TEST(Limits, LayOutObeysThem) {
  for (const group::Limits& limits :
       {group::blackhole_limits, group::Limits{.read_alignment = 128, .write_alignment = 64}}) {
    group::Config config{.stages = 3, .shared_bytes = 20};
    config.lay_out({{48}, {16}, {400}});
    EXPECT_THROW(bind_pair(limits, config.operands[0].layout), InputError);
    config.lay_out({{48}, {16}, {400}}, limits);
    for (const group::Operand& operand : config.operands) {
      EXPECT_NO_THROW(bind_pair(limits, operand.layout.moved(2 * config.stage_bytes)));
    }
  }
}

TEST(Limits, MustBePowersOfTwoWithinTheirRanges) {
  const auto refuses = [](const char* words, const group::Limits& limits) {
    expect_input_error(words, [&] { group::Grid{pair_with(limits)}; });
    expect_input_error(words, [&] { group::Config{}.lay_out({{16}}, limits); });
  };
  refuses("word_bytes must be a power of two from 4 to 128, not 12", {.word_bytes = 12});
  refuses("read_alignment", {.read_alignment = 256});
  refuses("write_alignment", {.write_alignment = 0});
  refuses("longest_transfer", {.longest_transfer = 64});
}

TEST(Limits, TheDefaultsLetACoreFetchToAnyAddress) {
  group::CoreGrid cores(pair_with({}));
  alignas(16) static const char tile[16] = "fifteen letters";
  const group::Coordinate first{0, 0};
  group::run_on_cores({cores}, {&first, 1}, 1, [] { group::core::fetch(12, tile, sizeof tile); });
  EXPECT_STREQ(reinterpret_cast<const char*>(cores.memory(first).data()) + 12, tile);
}

TEST(Limits, ACoreGridRefusesTransfersThatBreakThem) {
  namespace core = group::core;
  group::CoreGrid cores(pair_with(group::blackhole_limits));
  const auto running = [&](const std::function<void()>& kernel) {
    const group::Coordinate first{0, 0};
    return [=, &cores] { group::run_on_cores({cores}, {&first, 1}, 1, kernel); };
  };
  constexpr group::Box box{{0, 0}, {1, 0}};
  constexpr std::uint32_t longest = 16 << 10;
  alignas(64) static const char memory[2 * longest] = {};
  EXPECT_NO_THROW(running([&] {
    core::fetch(80, memory + 16, longest);
    core::multicast(box, 4, 20, longest);
    core::increment({1, 0}, 32 << 10);
  })());
  EXPECT_THAT(
      refusal<group::TransferTooLong>(running([] { core::fetch(0, memory, longest + 16); })),
      Optional(FieldsAre(longest + 16, longest)));
  EXPECT_TRUE(
      refusal<group::TransferTooLong>(running([&] { core::multicast(box, 0, 0, longest + 1); })));
  EXPECT_THAT(refusal<group::IncongruentTransfer>(running([] { core::fetch(0, memory + 16, 64); })),
              Optional(FieldsAre(testing::_, 0, 64)));
  EXPECT_THAT(refusal<group::IncongruentTransfer>(running([&] { core::multicast(box, 8, 16, 4); })),
              Optional(FieldsAre(8, 16, 16)));
  EXPECT_TRUE(refusal<group::MisalignedWord>(running([] { core::increment({1, 0}, 8); })));
}

}  // namespace
}  // namespace lockstep::test
