#include "comm/collectives.hpp"

#include <numeric>

#include "exchange/ranks.hpp"

namespace lockstep::test {
namespace {

using namespace internal;

/// Rank r has r % 3 values, so some have none.
std::vector<int> values_of(int rank) { return std::vector<int>(rank % 3, 100 + rank); }

TEST(Collectives, ReduceIntegers) {
  on_ranks({1, 2, 3, 7}, [](const Communicator& ranks) {
    const std::int64_t size = ranks.size();
    const auto reduced = [&](Reduction reduction) {
      std::vector<std::int64_t> values(5000);
      std::iota(values.begin(), values.end(), ranks.rank());
      all_reduce(ranks, values, reduction);
      return std::pair(values.front(), values.back());
    };
    const std::int64_t triangle = size * (size - 1) / 2;
    EXPECT_EQ(reduced(Reduction::sum), std::pair(triangle, triangle + 4999 * size));
    EXPECT_EQ(reduced(Reduction::min), std::pair(0L, 4999L));
    EXPECT_EQ(reduced(Reduction::max), std::pair(size - 1, size + 4998));
  });
}

TEST(Collectives, AddUpWhatComesBeforeEachKey) {
  const std::vector<std::int64_t> keys{INT64_MIN, -7, 0, 1, 2, 1LL << 40, INT64_MAX};
  on_ranks({1, 2, 3, 9}, [&](const Communicator& ranks) {
    std::vector<std::int64_t> own;
    std::vector<std::int64_t> values;
    std::vector<std::int64_t> wanted;
    for (int place = 6 - ranks.rank(); place >= 0; place -= ranks.size()) {
      own.push_back(keys[place]);
      values.push_back(1 << place);
      wanted.push_back((1 << place) - 1);
    }
    EXPECT_EQ(sums_before(ranks, own, values), wanted);
  });
}

TEST(Collectives, MergeSumsExactly) {
  on_ranks({1, 2, 5}, [](const Communicator& ranks) {
    ExactSum sums[2]{};
    sums[0].add(0x1p-1000);
    if (ranks.rank() == 0) sums[0].add(1e300);
    if (ranks.rank() == ranks.size() - 1) sums[0].add(-1e300);
    sums[1].add(-1);
    all_reduce(ranks, sums);
    EXPECT_EQ(sums[0].round(), ranks.size() * 0x1p-1000);
    EXPECT_EQ(sums[1].round(), -ranks.size());
  });
}

TEST(Collectives, GatherInRankOrder) {
  on_ranks({1, 2, 3, 6, 7}, [](const Communicator& ranks) {
    std::vector<int> all;
    for (int rank = 0; rank < ranks.size(); ++rank) {
      for (const int value : values_of(rank)) all.push_back(value);
    }
    EXPECT_EQ(all_gather(ranks, values_of(ranks.rank())), all);
    EXPECT_EQ(gather(ranks, values_of(ranks.rank())), ranks.rank() == 0 ? all : std::vector<int>{});
  });
}

TEST(Collectives, BroadcastMoreThanOnePiece) {
  on_ranks({1, 2, 5}, [](const Communicator& ranks) {
    std::vector<int> wanted(600'001);
    std::iota(wanted.begin(), wanted.end(), 7);
    std::vector<int> values = ranks.rank() == 0 ? wanted : std::vector{1};
    broadcast(ranks, values);
    EXPECT_TRUE(values == wanted);
  });
}

TEST(Collectives, AllToAllTransposes) {
  const auto parcel = [](int from, int to) {
    return std::vector<int>(from == 1 && to == 0 ? 300'000 : (from + to) % 3, 10 * from + to);
  };
  on_ranks({1, 2, 5}, [&](const Communicator& ranks) {
    std::vector<std::vector<int>> out;
    std::vector<std::vector<int>> wanted;
    for (int rank = 0; rank < ranks.size(); ++rank) {
      out.push_back(parcel(ranks.rank(), rank));
      wanted.push_back(parcel(rank, ranks.rank()));
    }
    EXPECT_TRUE(all_to_all(ranks, out) == wanted);
  });
}

}  // namespace
}  // namespace lockstep::test
