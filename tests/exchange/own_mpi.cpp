// A program that starts MPI itself, and gives Lockstep the even and the odd ranks apart.
#include <cstdio>
#include <vector>

#include <lockstep/dot_products.hpp>
#include <lockstep/gather_scatter.hpp>
#include <lockstep/mpi.hpp>
#include <lockstep/solver.hpp>

namespace {

bool sums_are_right(const lockstep::Communicator& ranks) {
  const lockstep::Execution on_cpu{lockstep::Backend::cpu};
  const std::vector<std::int64_t> ids{0, 1 + ranks.rank()};
  const std::vector<std::int64_t> keys{ranks.rank(), 0};
  lockstep::GatherScatter exchange(ranks, ids, keys, on_cpu);
  std::vector<double> u{1, 1};
  exchange.apply(lockstep::Combine::sum, u);

  const double size = ranks.size();
  const std::vector<double> weights{1 / size, 1};
  const std::vector<double> dots = lockstep::dot_products(ranks, {{u, u, weights}}, on_cpu);
  return u == std::vector<double>{size, 1} && dots[0] == size * size + size;
}

template <class Call>
bool refuses(const Call& call) {
  try {
    call();
  } catch (const lockstep::InputError&) {
    return true;
  }
  return false;
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): that fails the test.
  bool passed = refuses([] { lockstep::Communicator::from_fortran(0); });
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
  const lockstep::Communicator ranks = lockstep::from_mpi(half);
  MPI_Comm_free(&half);

  passed &= ranks.rank() == ranks.size() - 1 - rank / 2;
  passed &= sums_are_right(ranks);
  passed &= refuses([] { lockstep::from_mpi(MPI_COMM_NULL); });

  const std::vector<std::int64_t> ids{0};
  const std::vector<std::int64_t> keys{ranks.rank()};
  lockstep::GatherScatter exchange(ranks, ids, keys, {lockstep::Backend::cpu});
  std::vector<double> u{1};
  exchange.apply(lockstep::Combine::sum, u);

  const lockstep::Space space(lockstep::box_mesh(2, 1, 1), 2, ranks);
  lockstep::Solver solver(space, {.reaction = 1.0}, {.execution = {lockstep::Backend::cpu}});
  std::vector<double> field(space.points_per_element());
  MPI_Finalize();  // These objects outlive MPI.
  passed &= refuses([&] { solver.precondition(field, field); });
  passed &= refuses([&] { exchange.apply(lockstep::Combine::sum, u); });
  passed &= refuses([&] { sums_are_right(ranks); });
  passed &= refuses([] { lockstep::from_mpi(MPI_COMM_WORLD); });
  ranks.abandon("nobody listens any more");
  if (!passed) std::fprintf(stderr, "rank %d failed\n", rank);
  return passed ? 0 : 1;
}
