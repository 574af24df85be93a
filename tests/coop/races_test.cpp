// The usual races: each is reported, and its correct form is not.
#include <cmath>
#include <vector>

#include "coop/misuse_report.hpp"

namespace lockstep::test {
namespace {

using testing::HasSubstr;

constexpr LaunchConfig six_blocks{.blocks = 6, .threads = 40, .shared_bytes = 64};

void expect_no_report(
    const Kernel& kernel, const LaunchConfig& config,
    const std::function<void()>& prepare = [] {}) {
  for (const std::uint64_t seed : {3, 2, 1, 0}) {
    prepare();
    EXPECT_NO_THROW(launch(OnHost{.cpu_threads = 2, .seed = seed}, config, kernel)) << seed;
  }
}

block::Window<int> zeroed_total() {
  const auto total = block::window<int>(1);
  if (block::thread_id() == 0) total.write(0, 0);
  block::barrier();
  return total;
}

TEST(Races, AReadThatRacesWithAWrite) {
  const int line = __LINE__;
  const auto kernel = [] {
    const auto window = block::window<float>(64);
    window.write(block::thread_id(), 1);
    block::barrier();
    if (block::thread_id() == 3) window.write(2, 5);
    if (block::thread_id() == 40) window.read(2);
  };
  EXPECT_EQ(misuse_report(Misuse::race, kernel),
            "block 0, thread 40 at " + at_line(line + 6) +
                " reads shared memory at byte 8, which races with thread 3's write at " +
                at_line(line + 5) + ": no barrier lies between them");
}

TEST(Races, WritesThatRaceThroughWindowsOfDifferentTypes) {
  misuse_report(Misuse::race, [] {
    if (block::thread_id() == 0) block::window<double>(4).write(1, 1.0);
    if (block::thread_id() == 1) block::window<char>(32).write(15, 'x');
  });
}

TEST(Races, AWriteThatRacesWithOneOfManyReads) {
  for (const int writer : {0, 31, 63}) {
    misuse_report(Misuse::race, [writer] {
      const auto window = block::window<int>(1);
      if (block::thread_id() == 0) window.write(0, 1);
      block::barrier();
      window.read(0);
      lane::barrier();  // Orders only this sub-group's reads.
      if (block::thread_id() == writer) window.write(0, 2);
    });
  }
}

TEST(Races, ALaneBarrierOrdersMemoryButAShuffleDoesNot) {
  const auto exchange = [](const Kernel& between) {
    return [between] {
      const auto window = block::window<int>(64);
      window.write(block::thread_id(), 1);
      between();
      window.read(block::thread_id() ^ 1);
    };
  };
  EXPECT_NO_THROW(launch(on_host, two_subgroups, exchange([] { lane::barrier(); })));
  EXPECT_NO_THROW(launch(on_host, two_subgroups, exchange([] { block::reduce(0, Sum{}); })));
  misuse_report(Misuse::race, exchange([] { lane::shuffle_xor(0, 1); }));
}

TEST(Races, AReadOfMemoryThatOnlyAnEarlierBlockWrote) {
  const int line = __LINE__;
  const auto kernel = [] {
    const auto window = block::window<double>(8);
    if (block::id() == 0) window.write(5, 1.0);
    window.read(5);
  };
  EXPECT_EQ(misuse_report(Misuse::unwritten_read, kernel, {.blocks = 2, .shared_bytes = 64}),
            "block 1, thread 0 at " + at_line(line + 4) +
                " reads shared memory at byte 40, which was never written");
}

TEST(Races, UncheckedWritesCountAsWritesAndTheRestIsNan) {
  launch(on_host, {.shared_bytes = 272}, [] {
    const auto bytes = block::window<unsigned char>(256);
    for (int i = 0; i < 256; ++i) bytes[i] = i;
    for (int i = 0; i < 256; ++i) EXPECT_EQ(bytes.read(i), i);
    EXPECT_TRUE(std::isnan(block::shared_memory<double>()[32]));
    EXPECT_TRUE(std::isnan(block::shared_memory<float>()[67]));
  });
}

TEST(Races, EveryThreadAddsToASharedTotal) {
  const int line = __LINE__;
  const auto indexed = [] { zeroed_total()[0] += 1; };
  EXPECT_THAT(misuse_report(Misuse::race, indexed),
              HasSubstr("thread 1 at " + at_line(line + 1) + " writes shared memory at byte 0"));
  expect_no_report(
      [] {
        const auto total = zeroed_total();
        atomic_add(&total[0], 1);
        block::barrier();
        EXPECT_EQ(total.read(0), 64);
      },
      two_subgroups);
}

TEST(Races, EveryBlockAddsToAGlobalTotal) {
  int memory = 0;
  const auto total = grid::window(&memory, 1);
  const auto checked = [&] { total.write(0, total.read(0) + 1); };
  EXPECT_THAT(misuse_report(Misuse::race, checked, {.blocks = 3}),
              testing::ContainsRegex("block 1, thread 0 .* reads global memory at 0x.* races with "
                                     "block 0, thread 0's write .* no memory_fence"));
  misuse_report(Misuse::race, [&] { total[0] += 1; }, six_blocks);
  expect_no_report([&] { atomic_add(&total[0], 1); }, six_blocks, [&] { memory = 0; });
  EXPECT_EQ(memory, 240);
}

TEST(Races, ThreadsMayShareOutTheBytesOfAWordOrAnElement) {
  std::vector<char> bytes(240);
  expect_no_report([&] { grid::window(bytes.data(), 240).write(grid::thread_id(), 1); },
                   six_blocks);
  std::vector<Dim3> shared_out(64);
  expect_no_report(
      [&] {
        const auto all = grid::window(shared_out.data(), 64);
        for (int step = 0; step < 20000; ++step)
          (block::id() == 0 ? all[step % 64].x : all[step % 64].y) += 1;
      },
      {.blocks = 2});
  expect_no_report([] { block::window<Dim3>(1)[0].x = 1; }, two_subgroups);
  expect_no_report(
      [] {
        Dim3& shared = block::window<Dim3>(1)[0];
        (block::thread_id() == 0 ? shared.x : shared.y) = 1;
      },
      {.threads = 2, .shared_bytes = 16});
  expect_no_report(
      [] {
        int own[1];
        block::Window<int>(own, 1).write(0, block::id());
      },
      six_blocks);
}

TEST(Races, AnAtomicRacesWithACheckedAccess) {
  const auto count = [](bool barrier) {
    return [barrier] {
      const auto total = zeroed_total();
      atomic_add(total.data(), 1);
      if (barrier) block::barrier();
      if (block::thread_id() == 63) total.read(0);
    };
  };
  EXPECT_THAT(misuse_report(Misuse::race, count(false)), HasSubstr("'s atomic write at"));
  expect_no_report(count(true), two_subgroups);

  int memory = 0;
  const auto clear_and_count = [&] {
    if (grid::thread_id() == 0) grid::window(&memory, 1).write(0, 0);
    block::barrier();
    atomic_add(&memory, 1);
  };
  misuse_report(Misuse::race, clear_and_count, six_blocks);
  expect_no_report(clear_and_count, two_subgroups);
  misuse_report(Misuse::race, [&] {
    if (block::thread_id() == 63) grid::window(&memory, 1)[0] += 1;
    if (block::thread_id() < 63) atomic_add(&memory, 1);
  });
}

TEST(Races, BinsThatWereNeverZeroed) {
  const int line = __LINE__;
  const auto histogram = [](int zeroed) {
    return [zeroed] {
      int* const bins = block::shared_memory<int>();
      if (block::thread_id() < zeroed) bins[block::thread_id()] = 0;
      block::barrier();
      atomic_add(&bins[block::thread_id() % 8], 1);
    };
  };
  EXPECT_THAT(misuse_report(Misuse::unwritten_read, histogram(7)),
              HasSubstr(at_line(line + 6) +
                        " atomically writes shared memory at byte 28, which was never written"));
  expect_no_report(histogram(8), two_subgroups);
  misuse_report(Misuse::unwritten_read, [] { atomic_exchange(block::shared_memory<int>(), 1); });
  misuse_report(Misuse::unwritten_read,
                [] { block::shared_memory<Accumulator<float>>()->add_atomic(1); });
}

TEST(Races, TheLastBlockReadsWhatTheOthersWrote) {
  enum class Fence { none, too_early, before_the_count, by_the_writer };
  std::vector<int> partials(6);
  int done = 0;
  const auto last_block_done = [&](Fence fence) {
    return [&, fence] {
      const auto results = grid::window(partials.data(), 6);
      if (fence == Fence::too_early) memory_fence();
      if (block::thread_id() == 39) results.write(block::id(), 1);
      if (fence == Fence::by_the_writer && block::thread_id() == 39) memory_fence();
      block::barrier();
      int ticket = 0;
      if (block::thread_id() == 0) {
        if (fence == Fence::before_the_count) memory_fence();
        ticket = atomic_add(&done, 1);
      }
      if (block::broadcast(ticket, 0) != 5) return;
      if (block::thread_id() < 6) results.read(block::thread_id());
      if (block::thread_id() == 7) grid::window(&done, 1).write(0, 0);
    };
  };
  const auto prepare = [&] { done = 0; };
  for (const Fence wrong : {Fence::none, Fence::too_early}) {
    EXPECT_THAT(misuse_report(Misuse::race, last_block_done(wrong), six_blocks, prepare),
                HasSubstr("no memory_fence and atomic lead from one to the other"));
  }
  expect_no_report(last_block_done(Fence::before_the_count), six_blocks, prepare);
  expect_no_report(last_block_done(Fence::by_the_writer), six_blocks, prepare);
}

TEST(Races, AFenceAndWaitUntilJoinAProducerToItsConsumer) {
  const auto hand_over = [](bool fence) {
    return [fence] {
      int* const flag = zeroed_total().data();
      const auto message = block::window<int>(1, 4);
      if (block::thread_id() == 40) {
        message.write(0, 7);
        if (fence) memory_fence();
        atomic_store(flag, 1);
      } else {
        wait_until([&] { return atomic_load(flag) == 1; });
        EXPECT_EQ(message.read(0), 7);
      }
    };
  };
  misuse_report(Misuse::race, hand_over(false));
  expect_no_report(hand_over(true), two_subgroups);
}

TEST(Races, OrderPassesAlongAChainOfBlocks) {
  std::vector<int> flags(6);
  int message = 0;
  const auto relay = [&](int without_fence) {
    return [&, without_fence] {
      const int id = block::id();
      if (id == 0) grid::window(&message, 1).write(0, 7);
      if (id > 0) wait_until([&] { return atomic_load(&flags[id - 1]) == 1; });
      if (id == 5) grid::window(&message, 1).read(0);
      if (id != without_fence) memory_fence();
      atomic_store(&flags[id], 1);
    };
  };
  const auto prepare = [&] { flags.assign(6, 0); };
  expect_no_report(relay(-1), {.blocks = 6, .resident = true}, prepare);
  prepare();
  EXPECT_THROW(launch(on_host, {.blocks = 6, .resident = true}, relay(3)), MisuseError);
}

TEST(Races, ATransactionBarrierJoinsAProducerToItsConsumer) {
  const auto hand_over = [](bool in_time) {
    return [in_time] {
      auto& barrier = *block::shared_memory<TransactionBarrier>();
      const auto message = block::window<int>(32, 16);
      if (block::thread_id() == 0) barrier.init(32);
      if (lane::subgroup_id() == 0) message.write(lane::id(), 0);
      block::barrier();
      if (lane::subgroup_id() == 1) {
        if (!in_time) barrier.arrive();
        message.write(lane::id(), 7);
        if (in_time) barrier.arrive();
      } else {
        barrier.wait();
        message.read(31 - lane::id());
      }
    };
  };
  misuse_report(Misuse::race, hand_over(false));
  expect_no_report(hand_over(true), two_subgroups);
}

TEST(Races, BlocksThatWaitForEachOtherMustBeResident) {
  int arrived = 0;
  const auto meet = [&] {
    atomic_add(&arrived, 1);
    wait_until([&] { return atomic_load(&arrived) == grid::thread_count(); });
  };
  const auto prepare = [&] { arrived = 0; };
  EXPECT_THAT(misuse_report(Misuse::deadlock, meet, {.blocks = 100}, prepare),
              HasSubstr("99 of the 100 blocks never started"));
  expect_no_report(meet, {.blocks = 100, .resident = true}, prepare);

  grid::Barrier barrier{};
  EXPECT_THAT(misuse_report(
                  Misuse::bad_argument, [&] { grid::barrier(&barrier); }, six_blocks),
              HasSubstr("a block may never start"));
  const auto one_leaves = [&] {
    if (block::id() != 2) grid::barrier(&barrier);
  };
  EXPECT_THAT(misuse_report(Misuse::deadlock, one_leaves, {.blocks = 4, .resident = true},
                            [&] { barrier = {}; }),
              testing::Not(HasSubstr("never started")));
}

}  // namespace
}  // namespace lockstep::test
