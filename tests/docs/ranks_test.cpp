// The C++ of docs/exchange.md and ranks.md, for any number of ranks.
#include <gtest/gtest.h>

#include <vector>

#include <lockstep/dot_products.hpp>
#include <lockstep/gather_scatter.hpp>
#include <lockstep/mpi.hpp>
#include <lockstep/solve.hpp>

namespace {

using Array = std::vector<double>;

TEST(ExchangePage, CopiesOfAPointAreSummedAndCountedOnce) {
  const lockstep::Communicator ranks = lockstep::from_mpi(MPI_COMM_WORLD, {.timeout_seconds = 60});
  const lockstep::Execution execution{.backend = lockstep::Backend::cpu};

  // Entry 0 is on every rank, and entry 1 on this one alone.
  const double size = ranks.size();
  const std::vector<std::int64_t> ids{0, 1 + ranks.rank()};
  const std::vector<std::int64_t> keys{ranks.rank(), 0};
  const Array weights{1 / size, 1};
  Array p{1, 1};
  Array u{1, 0};
  Array v{2, 0};
  Array w{3, 0};
  const auto compute_interior_elements = [&] { u[1] = v[1] = w[1] = 1; };

  lockstep::GatherScatter exchange(ranks, ids, keys, execution);
  exchange.apply(lockstep::Combine::sum, p);

  exchange.begin(lockstep::Combine::sum, {u, v, w});
  compute_interior_elements();
  exchange.end();

  const auto dots = lockstep::dot_products(ranks, {{u, u, weights}, {u, v, weights}}, execution);

  EXPECT_EQ(p, (Array{size, 1}));
  EXPECT_EQ(w, (Array{3 * size, 1}));
  EXPECT_DOUBLE_EQ(dots[0], size * size + size);
  EXPECT_DOUBLE_EQ(dots[1], 2 * size * size + size);
}

TEST(RanksPage, RanksGiveTheDigestOfOneProcess) {
  const lockstep::Problem problem;

  const lockstep::Communicator ranks = lockstep::from_mpi(MPI_COMM_WORLD);
  ranks.choose_gpu();
  const lockstep::Space space = lockstep::load_space("box:4x4x4", 5, ranks);
  const lockstep::Solution solution = lockstep::solve(space, problem);

  const lockstep::Space whole(lockstep::load_mesh("box:4x4x4"), 5);
  EXPECT_EQ(solution.digest, lockstep::solve(whole, problem).digest);
}

TEST(RanksPage, OwnElementsJoinWhereTheirIdsAreEqual) {
  const lockstep::Communicator ranks = lockstep::from_mpi(MPI_COMM_WORLD);
  // Each rank has one unit cube of a row along x.
  const int order = 2;
  const std::vector<std::int64_t> element_numbers{ranks.rank()};
  std::vector<std::int64_t> ids;
  Array x, y, z;
  for (int point = 0; point < 27; ++point) {
    const int i = 2 * ranks.rank() + point % 3;
    const int j = point / 3 % 3;
    const int k = point / 9;
    ids.push_back(9 * i + 3 * j + k);
    x.push_back(0.5 * i);
    y.push_back(0.5 * j);
    z.push_back(0.5 * k);
  }

  const lockstep::OwnElements elements{
      .order = order, .numbers = element_numbers, .point_ids = ids, .x = x, .y = y, .z = z};
  const lockstep::Space space(elements, ranks);

  EXPECT_EQ(space.total_node_count(), 9 * (2 * ranks.size() + 1));
  EXPECT_NEAR(space.volume(), ranks.size(), 1e-12);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return status;
}
