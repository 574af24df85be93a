// What the simulator shows of members and kernels that fail.
#pragma once

#include <optional>

#include "group/blackhole/product_run.hpp"
#include "group/blackhole/simulator.hpp"

namespace lockstep::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Loses the write that would start one core.
class LosesABoot final : public group::Link {
 public:
  std::optional<group::Coordinate> dead_node;

  LosesABoot() : Link(1e6) {}

  void aim(group::Coordinate node, std::uint64_t address) override {
    node_ = node;
    start_ = address;
    inner_->aim(node, address);
  }
  void read(std::uint32_t offset, std::span<std::byte> bytes) override {
    inner_->read(offset, bytes);
  }
  void write(std::uint32_t offset, std::span<const std::byte> bytes) override {
    constexpr std::uint64_t soft_reset = 0xffb121b0;
    if (node_ != dead_node || start_ + offset != soft_reset) inner_->write(offset, bytes);
  }
  void pass_time(group::Seconds time) override { inner_->pass_time(time); }

 private:
  std::unique_ptr<Link> inner_ = group::open_simulator();
  group::Coordinate node_;
  std::uint64_t start_ = 0;
};

template <class Action>
group::Progress progress_at_expiry(Action action) {
  try {
    action();
    ADD_FAILURE() << "the wait did not expire";
  } catch (const group::TimedOut& timed_out) {
    return timed_out.progress();
  }
  return {};
}

class BlackholeFaults : public NeedsSimulator {
 protected:
  BlackholeFaults() { config_.lay_out({{64}}, group::blackhole_limits); }

  group::Blackhole& chip() {
    if (!chip_) chip_ = std::make_unique<group::Blackhole>(group::open_simulator());
    return *chip_;
  }
  group::Config& config() { return config_; }

  auto committing(Fault fault) {
    return [this, fault] {
      const group::DramArray<double> tile(chip(), 16);
      group::launch(group::OnBlackhole{.chip = chip(), .group_limit_seconds = 0.1}, config_,
                    Faulty{}, tile.data(), fault);
    };
  }

 private:
  std::unique_ptr<group::Blackhole> chip_;
  group::Config config_{.groups = 3, .shape = {10, 7, 1}, .wait_limit_seconds = 0.03};
};

TEST_F(BlackholeFaults, AMemberThatNeverBootsIsNamedAndOnlyAResetMendsWhatItLeft) {
  auto owned = std::make_unique<LosesABoot>();
  LosesABoot& link = *owned;
  group::Blackhole chip(std::move(owned));
  ProductRun run({2, 2});
  run.config.wait_limit_seconds = 0.1;
  std::vector<group::Slot> slots(4);
  run.config.slots = slots;
  const auto is_right = [&](bool reset) {
    run.config.token = group::new_token();
    return run.is_right_on({.chip = chip, .reset = reset});
  };
  const auto abandon = [&] {
    link.dead_node = chip.node_of({0, 1});
    EXPECT_THAT(progress_at_expiry([&] { is_right(true); }), testing::FieldsAre(0, ElementsAre(2)));
    EXPECT_THAT(group::progress(slots, run.config.token), testing::FieldsAre(0, ElementsAre(2)));
    link.dead_node.reset();
  };

  abandon();
  EXPECT_TRUE(is_right(true));
  EXPECT_TRUE(is_right(false));  // A finished run leaves nothing behind.
  abandon();
  EXPECT_FALSE(is_right(false));
  EXPECT_TRUE(is_right(true));
}

TEST_F(BlackholeFaults, AMemberThatGivesUpHoldsUpItsOwnGroupOnly) {
  EXPECT_THROW(committing(Fault::gives_up)(), group::Abandoned);

  std::vector<group::Slot> slots(3 * 70);
  config().slots = slots;
  config().token = group::new_token();
  committing(Fault::gives_up)();
  const group::Progress progress = group::progress(slots, config().token);
  EXPECT_EQ(progress.members.size(), 70);
  EXPECT_EQ(progress.members.back(), 69);
}

TEST_F(BlackholeFaults, TheHostsWaitForAnEndlessKernelExpires) {
  config().shape.leader = 0;
  config().operands[0].sharing = group::Sharing::none;
  EXPECT_THAT(progress_at_expiry(committing(Fault::spins)), testing::FieldsAre(0, ElementsAre(1)));
  EXPECT_NO_THROW(committing(Fault::none)());
}

TEST_F(BlackholeFaults, MisuseIsReportedWithItsCoreAndLine) {
  EXPECT_THAT(committing(Fault::waits_unasked),
              ThrowsMessage<MisuseError>(
                  AllOf(HasSubstr("core (1, 0) at "), HasSubstr("kernels.hpp:"),
                        HasSubstr("in Member::wait, open requests must be at least 1, not 0"))));
  EXPECT_THAT(committing(Fault::stores_astray),
              ThrowsMessage<MisuseError>(HasSubstr("Member::store, the address must be in DRAM")));
  EXPECT_THAT(refusal<group::IncongruentTransfer>(committing(Fault::reads_askew)),
              testing::Optional(testing::FieldsAre(testing::_, 0, 64)));
  EXPECT_THAT([&] { group::launch(group::OnBlackhole{chip()}, config(), TakesASize{}, 1); },
              ThrowsMessage<InputError>(HasSubstr("argument 1 has 8 bytes on the host but 4")));
  EXPECT_NO_THROW(committing(Fault::none)());
}

TEST_F(BlackholeFaults, AViolationIsAnExceptionWithTheSimulatorsWords) {
  const auto names_the_cause =
      ThrowsMessage<DeviceError>(AllOf(HasSubstr("ERROR"), HasSubstr("addr=0x1000000")));
  group::Blackhole bystander(group::open_simulator());
  EXPECT_THAT(committing(Fault::follows_pointer), names_the_cause);
  EXPECT_THAT(committing(Fault::none), names_the_cause);
  EXPECT_TRUE(ProductRun({1, 2}).is_right_on({bystander}));
}

}  // namespace
}  // namespace lockstep::test
