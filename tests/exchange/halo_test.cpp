#include "exchange/halo.hpp"

#include "comm/streams.hpp"
#include "exchange/ranks.hpp"
#include "runtime/buffer.hpp"
#include "runtime/replay.hpp"

namespace lockstep::test {
namespace {

using namespace internal;

class HaloTest : public OnBackend {};
LOCKSTEP_TEST_ON_BACKENDS(HaloTest);

/// Each rank sends two values to the next, and nothing comes back along the ring.
std::vector<HaloPeer> ring(const Communicator& ranks) {
  const int next = (ranks.rank() + 1) % ranks.size();
  const int previous = (ranks.rank() + ranks.size() - 1) % ranks.size();
  if (ranks.size() == 1) return {};
  if (next == previous) return {{next, {0, ~1}, {~0, 1}}};
  return {{next, {0, ~1}, {}}, {previous, {}, {~0, 1}}};
}

TEST_P(HaloTest, MovesValuesBetweenBothArrays) {
  on_ranks({1, 2, 5}, [&](const Communicator& ranks) {
    const Execution on = execution();
    const Halo halo(ranks, on, ring(ranks));
    const double previous = (ranks.rank() + ranks.size() - 1) % ranks.size();
    for (int round = 1; round <= 20; ++round) {
      const double own = 100 * round + ranks.rank();
      std::vector<double> values{own, 0, 0, -own};
      const auto both = Buffer<double>::copy_of(on, values);
      halo.begin<double>(on, {both.data(), both.data() + 2});
      halo.end<double>(on, {both.data(), both.data() + 2});
      both.download(values);
      finish_stream(ranks, on);
      const double theirs = ranks.size() == 1 ? 0 : 100 * round + previous;
      EXPECT_EQ(values, (std::vector{own, -theirs, theirs, -own}));
    }
  });
}

TEST_P(HaloTest, IsReplayedWhereItIsStreamOrdered) {
  on_ranks({3}, [&](const Communicator& ranks) {
    const Execution on = execution();
    const Halo halo(ranks, on, ring(ranks));
    const Transport transport = ranks.options().transport;
    if (transport == Transport::nvshmem && on.backend == Backend::cuda) {
      EXPECT_TRUE(halo.is_stream_ordered());
    }
    Buffer<double> both(on, 4);
    const auto round = [&](Stream stream) {
      Execution in = on;
      in.stream = stream;
      halo.begin<double>(in, {both.data(), both.data() + 2});
      halo.end<double>(in, {both.data(), both.data() + 2});
    };
    const auto replay = halo.is_stream_ordered() ? record(on, round) : [&] { round(on.stream); };
    for (int turn = 1; turn <= 5; ++turn) {
      std::vector<double> values{1.0 * turn, 0, 0, 0};
      both.upload(values);
      replay();
      finish_stream(ranks, on);
      both.download(values);
      EXPECT_EQ(values[2], ranks.size() == 1 ? 0 : turn);
    }
  });
}

TEST(Halo, RefusesPeersThatDisagree) {
  run_ranks(3, [](const Communicator& ranks) {
    const auto refusal = [&](const std::vector<HaloPeer>& on_rank_1) {
      const auto peers = ranks.rank() == 1 ? on_rank_1 : std::vector<HaloPeer>{};
      return message_of<InputError>([&] { Halo(ranks, {Backend::cpu, 1}, peers); });
    };
    EXPECT_THAT(refusal({{2, {0}, {}}}),
                testing::StartsWith("rank 2 is sent 1 values, but expects 0 (rank 1, round"));
    EXPECT_THAT(refusal({{3, {}, {}}}), testing::HasSubstr("other ranks, each once; 3 is not"));
  });
}

}  // namespace
}  // namespace lockstep::test
