// The GPU's own kernels, on the host executor.
#include "array/axes/gpu/kernel_engine.hpp"
#include "array/executor_gpu.hpp"
#include "array/expected.hpp"
#include "array/reduce_kernels.hpp"
#include "runtime/tensor_core_check.hpp"

namespace lockstep::test {

std::unique_ptr<array::backend::Engine> make_executor_engine(ExecutorGpu gpu) {
  return std::make_unique<array::backend::KernelEngine<ExecutorGpu>>(std::move(gpu));
}

namespace {

using namespace array::backend;

constexpr OnHost shuffled{.cpu_threads = 4, .seed = 9};

template <class T>
Reductions<T> run_reductions(const std::vector<T>& a, const std::vector<T>& b, int blocks) {
  const auto total = [&](const Operands<T>& operands) {
    ExactSum sum{};
    launch_accumulate(shuffled, operands, blocks, &sum, nullptr);
    return sum.round<T>();
  };
  const auto extreme = [&](Reduction reduction) {
    std::vector<T> partials(blocks);
    T result = 0;
    launch_extreme(shuffled, Operands<T>{reduction, a}, blocks, partials.data(), &result, nullptr);
    return result;
  };
  return {total({Reduction::sum, a}), total({Reduction::dot, a, b}), extreme(Reduction::min),
          extreme(Reduction::max)};
}

template <class T>
void check_reductions() {
  for (const std::size_t length : {0, 1, 2049, 20001}) {
    for (const Mix mix : mixes) {
      const std::vector<T> a = random_values<T>(length, mix, 1);
      const std::vector<T> b = random_values<T>(length, Mix::ordinary, 2);
      for (const int blocks : {1, 5}) {
        ASSERT_TRUE(same_bits(run_reductions(a, b, blocks), expected_reductions(a, b)))
            << length << " values, mix " << static_cast<int>(mix) << ", " << blocks << " blocks";
      }
    }
  }
}

TEST(EmulatedArrays, ReductionsAreExactOnAnyGrid) {
  check_reductions<float>();
  check_reductions<double>();
}

TEST(EmulatedArrays, SumsSurviveCancellationAndKeepANegativeZero) {
  for (const int spread : {0, 60, 100, 150, 2000}) {
    const std::vector<double> values = cancelling_values(9001, spread);
    EXPECT_TRUE(same_bits(run_reductions(values, values, 2).sum, mpfr_sum<double>(values)));
  }
  const std::vector zeros(3000, -0.0);
  EXPECT_TRUE(same_bits(run_reductions(zeros, zeros, 3).sum, -0.0));
}

TEST(EmulatedArrays, NoBlockGetsMoreTermsThanItsAccumulatorHolds) {
  constexpr std::size_t size = std::size_t{1} << 40;
  EXPECT_LE(size / reduce_blocks(size, 100), std::size_t{1} << 28);
}

template <class T>
void check_scans(std::size_t length, Mix mix) {
  std::vector<T> in = random_values<T>(length, mix);
  std::vector<T> out(length);
  const std::vector<T> expected = expected_scan(in);
  const auto scan = [&](Scan kind, std::vector<T>& to) {
    make_executor_engine({shuffled})->scan({in, to, std::ssize(in), kind});
  };
  scan(Scan::inclusive, out);
  EXPECT_TRUE(same_bits(out, expected));
  scan(Scan::exclusive, in);
  EXPECT_TRUE(same_bits(in, shifted(expected)));
}

TEST(EmulatedArrays, ScansFollowTheDocumentedTree) {
  for (const Mix mix : mixes) {
    for (const std::size_t length : {1, 513, 8192, 17000}) {
      check_scans<float>(length, mix);
      check_scans<double>(length, mix);
    }
  }
  check_scans<double>(3 * ScanTree<double>::group + 5, Mix::ordinary);
}

TEST(EmulatedArrays, AScanTileGetsTheSameBitsWhicheverFinishedGroupItFinds) {
  using Tree = ScanTree<double>;
  constexpr int groups = 6;
  const std::vector<double> in = random_values<double>(groups * Tree::group + 100);
  std::vector<double> first(in.size());
  ExecutorGpu gpu{on_host};
  launch_scan<double>(gpu, {in, first, std::ssize(in)});

  // Run the last tile again as if ever more groups were still under way.
  ScanBoard<double> board(std::ssize(in));
  board.last_ticket = reinterpret_cast<std::uint64_t*>(gpu.memory.back().data());
  for (int group = groups - 1; group >= 0; --group) {
    board.group_ends(0)[group].words[0] = Posted<double>::pending;
    *board.last_ticket = groups * Tree::tiles_per_group - 1;
    std::vector<double> again = first;
    again.back() = 0;
    using Kernel = ScanKernel<double>;
    launch(on_host, {.threads = Kernel::max_threads, .shared_bytes = sizeof(Kernel::Shared)},
           Kernel{{in, again, std::ssize(in)}, board});
    ASSERT_TRUE(same_bits(again, first)) << group;
  }
}

TEST(TensorCores, TheCheckAcceptsAChainOfMultiplyAdds) {
  EXPECT_TRUE(internal::tensor_cores_chain_exactly(shuffled));
}

}  // namespace
}  // namespace lockstep::test
