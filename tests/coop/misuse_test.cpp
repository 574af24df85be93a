// The mistakes on which a GPU would hang or return garbage, and the executor's reports of them.
#include "coop/misuse_report.hpp"

namespace lockstep::test {
namespace {

using testing::HasSubstr;

TEST(Misuse, ThreadsInDifferentCollectivesAreNamedWithBlockAndLines) {
  const int line = __LINE__;
  const auto kernel = [] {
    if (block::id() == 2 && block::thread_id() >= 40) block::reduce(1, Sum{});
    if (block::id() != 2 || block::thread_id() < 40) block::barrier();
  };
  EXPECT_EQ(misuse_report(Misuse::different_collectives, kernel, {.blocks = 4, .threads = 64}),
            "block 2: threads are in different collectives\n  threads 0-39: block::barrier at " +
                at_line(line + 3) + "\n  threads 40-63: block::reduce at " + at_line(line + 2));
}

TEST(Misuse, OneCollectiveOnTwoLinesIsTwoCollectives) {
  misuse_report(Misuse::different_collectives, [] {
    if (lane::subgroup_id() == 0) block::barrier();
    if (lane::subgroup_id() == 1) block::barrier();
  });
}

TEST(Misuse, LanesInDifferentShuffles) {
  const auto kernel = [] { lane::id() < 3 ? lane::shuffle_up(1, 1) : lane::shuffle_down(1, 1); };
  EXPECT_THAT(misuse_report(Misuse::different_collectives, kernel),
              HasSubstr("threads 0-2, 32-34: lane::shuffle_up"));
}

TEST(Misuse, OperationsOrArgumentsThatDifferOnOneLine) {
  const auto operations = [] {
    lane::id() < 9 ? block::reduce(1, Min{}) : block::reduce(1, Max{});
  };
  EXPECT_THAT(misuse_report(Misuse::different_collectives, operations), HasSubstr("Max"));
  const auto sources = [] { block::broadcast(1.0, lane::subgroup_id()); };
  EXPECT_THAT(misuse_report(Misuse::different_collectives, sources),
              HasSubstr("threads 32-63: block::broadcast with argument 1"));
}

TEST(Misuse, ShufflesOfDifferentTypesInOneHelper) {
  const auto swap = [](auto value) { lane::shuffle_xor(value, 1); };
  const auto kernel = [&] { lane::id() < 9 ? swap('a') : swap(1.0); };
  EXPECT_THAT(misuse_report(Misuse::different_collectives, kernel), HasSubstr("double"));
}

TEST(Misuse, AThreadThatReturnsWhileItsBlockWaits) {
  const int line = __LINE__;
  const auto kernel = [] {
    if (block::thread_id() != 37) block::inclusive_scan(1.0F, Sum{});
  };
  const std::string report = misuse_report(Misuse::early_return, kernel);
  EXPECT_THAT(report, HasSubstr("thread 37: returned"));
  EXPECT_THAT(report,
              HasSubstr("threads 0-36, 38-63: block::inclusive_scan at " + at_line(line + 2)));
}

TEST(Misuse, ALaneThatReturnsWhileItsSubgroupWaits) {
  const auto kernel = [] {
    if (block::id() < 5 || lane::id() > 0) lane::any(true);
  };
  EXPECT_THAT(misuse_report(Misuse::early_return, kernel, {.blocks = {3, 2}, .threads = 32}),
              HasSubstr("block 5 (2, 1, 0)"));
}

TEST(Misuse, LanesAndTheirBlockWaitingForEachOtherIsADeadlock) {
  const int line = __LINE__;
  const auto kernel = [] {
    if (block::thread_id() < 16) lane::barrier();
    block::barrier();
  };
  EXPECT_THAT(misuse_report(Misuse::deadlock, kernel),
              HasSubstr("threads 0-15: lane::barrier at " + at_line(line + 2)));
}

TEST(Misuse, WaitingForWhatNeverHappensIsADeadlock) {
  int flag = 0;
  const auto kernel = [&] {
    if (block::thread_id() == 5) wait_until([&] { return atomic_load(&flag) == 1; });
    block::barrier();
    atomic_store(&flag, 1);
  };
  EXPECT_THAT(misuse_report(Misuse::deadlock, kernel), HasSubstr("thread 5: wait_until"));
}

TEST(Misuse, ArgumentsThatMakeNoSenseAreNamed) {
  const auto report = [](const Kernel& kernel) {
    return misuse_report(Misuse::bad_argument, kernel, {.threads = 40, .shared_bytes = 64});
  };
  EXPECT_THAT(report([] { lane::shuffle(1, 0, 12); }), HasSubstr("16 or 32, not 12"));
  EXPECT_THAT(report([] { lane::reduce(1, Sum{}, 64); }), HasSubstr("16 or 32, not 64"));
  EXPECT_THAT(report([] { lane::shuffle<lane::full>(1, 0); }), HasSubstr("all 32 lanes, not 8"));
  EXPECT_THAT(report([] { block::broadcast(1, 40); }), HasSubstr("block's, not 40"));
  EXPECT_THAT(report([] { block::window<double>(9); }), HasSubstr("shared_bytes, not 72"));
  EXPECT_THAT(report([] { block::window<double>(1, 4); }), HasSubstr("alignment, not 4"));
}

TEST(Misuse, AKernelCannotSwallowItsReport) {
  misuse_report(Misuse::early_return, [] {
    try {
      if (block::thread_id() > 0) block::barrier();
    } catch (...) {
      SUCCEED();
    }
  });
}

}  // namespace
}  // namespace lockstep::test
