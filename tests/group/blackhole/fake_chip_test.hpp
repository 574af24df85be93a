// What a Blackhole does before any core runs, on a link that is only memory.
#pragma once

#include <map>
#include <tuple>

#include "group/blackhole/product_run.hpp"

namespace lockstep::test {
namespace {

class MemoryLink final : public group::Link {
 public:
  static constexpr group::Coordinate management{8, 0};
  static constexpr std::uint32_t table = 0x10000100;
  static constexpr std::uint32_t values = 0x10000200;

  MemoryLink(std::uint32_t columns, std::uint32_t banks) : Link(1e6) {
    store(management, 0x80030430, std::array{values, table});
    store(management, table,
          std::array<std::uint32_t, 5>{0x100, 3, 36 | 2 << 16, 14, 34 | 1 << 16});
    store(management, values, std::array{1000U, columns, banks});
  }

  void aim(group::Coordinate node, std::uint64_t address) override {
    ASSERT_EQ(address % window_bytes, 0);
    window_ = &windows_[{node.x, node.y, address}];
    window_->resize(window_bytes);
  }
  void read(std::uint32_t offset, std::span<std::byte> bytes) override {
    ASSERT_LE(offset + bytes.size(), window_bytes);
    std::memcpy(bytes.data(), window_->data() + offset, bytes.size());
  }
  void write(std::uint32_t offset, std::span<const std::byte> bytes) override {
    ASSERT_LE(offset + bytes.size(), window_bytes);
    std::memcpy(window_->data() + offset, bytes.data(), bytes.size());
  }
  void pass_time(group::Seconds /*time*/) override {}

 private:
  std::map<std::tuple<int, int, std::uint64_t>, std::string> windows_;
  std::string* window_ = nullptr;
};

group::Blackhole fake_chip(std::uint32_t columns = 0x3fff, std::uint32_t banks = 0xff) {
  return group::Blackhole(std::make_unique<MemoryLink>(columns, banks));
}

template <class Action>
void expect_device_error(const std::string& words, Action action) {
  EXPECT_THAT(action, testing::ThrowsMessage<DeviceError>(testing::HasSubstr(words)));
}

TEST(FakeChip, HasTheColumnsAndBanksThatItsTelemetryShows) {
  group::Blackhole chip = fake_chip(0b10'1111'1111'1110, 0b1101'1111);
  EXPECT_THAT(chip.grid().hardware().disabled_columns, testing::ElementsAre(12, 13));
  EXPECT_EQ(chip.grid().hardware().banks, 7);
  EXPECT_EQ(chip.node_of({6, 0}), (group::Coordinate{7, 2}));
  EXPECT_EQ(chip.node_of({11, 9}), (group::Coordinate{14, 11}));
  std::byte bytes[2] = {};
  EXPECT_EQ(chip.read({12, 0}, 0, bytes), std::errc::no_such_device);
  EXPECT_EQ(chip.write({0, 0}, chip.grid().hardware().local_bytes - 1, bytes),
            std::errc::bad_address);
}

TEST(FakeChip, IsRefusedForTelemetryThatMakesNoSense) {
  expect_device_error("no live column", [] { fake_chip(0); });
  const auto with_word = [](std::uint32_t address, std::uint32_t value) {
    return [=] {
      auto link = std::make_unique<MemoryLink>(1, 1);
      link->store(MemoryLink::management, address, value);
      const group::Blackhole chip(std::move(link));
    };
  };
  expect_device_error("no telemetry: its table is at 0xffffffff", with_word(0x80030434, ~0U));
  expect_device_error("version 2", with_word(MemoryLink::table, 2 << 16));
}

TEST(FakeChip, ALinkCutsAccessesAtTheEndsOfWindows) {
  MemoryLink link(1, 1);
  link.store({17, 12}, group::Link::window_bytes - 4, std::uint64_t{0x1234'0000'5678});
  EXPECT_EQ(link.load({17, 12}, group::Link::window_bytes), 0x1234);
  EXPECT_EQ(link.load<std::uint64_t>({17, 12}, group::Link::window_bytes - 4), 0x1234'0000'5678);
}

TEST(FakeChip, KeepsArraysApartAndUsesFreedRoomAgain) {
  group::Blackhole chip = fake_chip(1, 0b111);
  const std::vector<double> values = random_values(9001);
  auto first = std::make_unique<group::DramArray<char>>(chip, 1000);
  const char* const freed = first->data();
  group::DramArray<double> second(chip, values);
  first.reset();
  expect_input_error("must lead into a DramArray", [&] { chip.dram_address(freed); });
  const group::DramArray<double> too_large(chip, random_values(2048));
  const group::DramArray<char> fits(chip, std::vector<char>(900, 1));
  EXPECT_EQ(fits.data(), freed);
  EXPECT_EQ(chip.dram_address(too_large.data()) % (16 << 10), 0);
  EXPECT_EQ(second.read(), values);
  expect_input_error("do not fit the 72008", [&] { second.write(random_values(9002)); });
  expect_device_error("no room", [&] { group::DramArray<double>(chip, SIZE_MAX / 4); });
  expect_device_error("no room", [&] { group::DramArray<char>(chip, 0xe0000000 - 64); });
}

TEST(FakeChip, RefusesAMapOfAMatrixThatIsNotInItsDram) {
  constexpr group::TileMap::Sizes sizes{3, 8, 8, StoreWindows::rows, StoreWindows::columns};
  group::Blackhole chip = fake_chip();
  const group::OnBlackhole on{chip};
  const auto refuses = [&](const char* words, const group::TileMap& map) {
    expect_input_error(
        words, [&] { group::launch(on, ProductRun({1, 2}).config, StoreWindows{}, map, nullptr); });
  };
  const float on_the_host[24] = {};
  refuses("must lead into a DramArray", group::map_tiles(on_host, on_the_host, sizes));
  const group::TileMap of_freed =
      group::map_tiles(on, group::DramArray<float>(chip, 24).data(), sizes);
  refuses("must lead into a DramArray", of_freed);
  const group::DramArray<float> too_short(chip, 23);
  refuses("96 bytes do not fit the 92", {too_short.data(), sizes});
}

TEST(FakeChip, RefusesALaunchThatItCannotRunAndExpiresWhenNoCoreStarts) {
  if (group::detail::blackhole_image<SharedProduct>().empty()) GTEST_SKIP() << "no Clang with lld";
  group::Blackhole chip = fake_chip();
  const auto refuses = [&](const char* words, const std::function<void(group::Config&)>& spoil) {
    ProductRun run({1, 2});
    spoil(run.config);
    expect_input_error(words, [&] { run.is_right_on({chip}); });
  };
  refuses("1 thread, not 32", [](group::Config& config) { config.threads = 32; });
  refuses("not a multiple of 16", [](group::Config& config) { config.lay_out({{256}, {64}}); });
  refuses("a core has 1310720", [](group::Config& config) { config.shared_bytes = 2 << 20; });

  ProductRun run({1, 2});
  group::Blackhole other = fake_chip();
  const group::DramArray<double> own(chip, 8);
  const group::DramArray<double> foreign(other, 8);
  double on_the_host = 0;
  for (double* const pointer : {&on_the_host, foreign.data()}) {
    expect_input_error("must lead into a DramArray", [&] {
      group::launch(group::OnBlackhole{chip}, run.config, Faulty{}, pointer, Fault::none);
    });
  }
  EXPECT_THAT([&] { run.is_right_on({chip}); },
              testing::ThrowsMessage<group::TimedOut>(
                  testing::HasSubstr("the lowest sequence is 0, on members 0 1")));
}

}  // namespace
}  // namespace lockstep::test
