// Solves on several ranks give the bits, and the files, of one process.
#include <gmock/gmock.h>

#include <fstream>
#include <numeric>

#include <lockstep/error.hpp>
#include <lockstep/formula.hpp>
#include <lockstep/solve.hpp>
#include <lockstep/vtu.hpp>

#include "support/backends.hpp"
#include "support/ranks.hpp"
#include "support/scratch.hpp"

namespace lockstep::test {
namespace {

using enum BoundaryCondition::Kind;
using internal::run_ranks;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<Problem> problems_for(const Mesh& mesh) {
  const Formula source("sin(3*x) * exp(y - z)");
  std::vector<Problem> problems{{.source = source,
                                 .diffusivity = Formula("x < 0.6 ? 20 : 2 + x*y/4"),
                                 .boundary = {{dirichlet, "all", Formula("x*y")}}},
                                {.source = source, .boundary = {{neumann, "all", Formula("y")}}}};
  if (!mesh.labels.empty() && mesh.periodic_pairs.empty()) {
    problems.push_back({.source = source,
                        .flux = {Formula("y"), 0.0, Formula("x*z")},
                        .boundary = {{dirichlet, "xmin", Formula("1 + y/3")},
                                     {neumann, "zmax", 2.0},
                                     {dirichlet, "xmin,xmax", Formula("cos(z/7)")}}});
  }
  return problems;
}

std::vector<double> element_values(const Solution& solution, std::int64_t element) {
  std::vector<double> values(solution.space.points_per_element());
  solution.space.gather(solution.nodes(), element, values);
  return values;
}

void expect_same_results(const Solution& got, const Solution& wanted) {
  EXPECT_EQ(got.digest, wanted.digest);
  EXPECT_EQ(got.iterations, wanted.iterations);
  EXPECT_TRUE(got.converged);
  const auto figures = [](const Solution& solution) {
    return std::vector{
        solution.initial_residual, solution.residual, solution.integral, solution.min, solution.max,
        solution.space.volume()};
  };
  EXPECT_TRUE(same_bits(figures(got), figures(wanted)));
  EXPECT_EQ(got.space.total_node_count(), wanted.space.node_count());
  EXPECT_EQ(got.space.total_element_count(), wanted.space.element_count());
}

std::string bytes_of_vtu(const Solution& solution, const std::filesystem::path& path) {
  const OutputField field{"u", [&](std::int64_t element, std::span<double> values) {
                            solution.space.gather(solution.nodes(), element, values);
                          }};
  write_vtu(path, solution.space, {&field, 1});
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator(file), {}};
}

class Ranks : public testing::TestWithParam<Split> {
 protected:
  static void compare_with_one_process(const Problem& problem, Backend backend,
                                       SolveOptions options = {}) {
    const Split& split = GetParam();
    const ScratchFolder folder;
    options.execution = {Backend::cpu, 1};
    options.balance = true;
    const Solution wanted = solve(Space(split.mesh, split.order), problem, options);
    options.execution.backend = backend;
    const std::string file = bytes_of_vtu(wanted, folder.path() / "one.vtu");
    run_ranks(split.ranks, [&](const Communicator& ranks) {
      const Space space(split.mesh, split.order, ranks, split.partition, 1);
      const Solution got = solve(space, problem, options);
      expect_same_results(got, wanted);
      EXPECT_EQ(got.warnings, wanted.warnings);
      EXPECT_EQ(space.label_counts(), wanted.space.label_counts());
      EXPECT_EQ(max_error(got, Formula("x")), max_error(wanted, Formula("x"), 1));
      for (std::int64_t element = 0; element < space.element_count(); ++element) {
        EXPECT_TRUE(same_bits(element_values(got, element),
                              element_values(wanted, space.element_number(element))));
      }
      EXPECT_TRUE(bytes_of_vtu(got, folder.path() / "many.vtu") == file);
    });
  }
};
INSTANTIATE_TEST_SUITE_P(, Ranks, testing::ValuesIn(hard_splits()),
                         testing::PrintToStringParamName());

TEST_P(Ranks, GiveTheBitsOfOneProcess) {
  for (const Problem& problem : problems_for(GetParam().mesh)) {
    compare_with_one_process(problem, Backend::cpu);
    compare_with_one_process(problem, Backend::cpu, {.preconditioner = Preconditioner::jacobi});
  }
}

TEST_P(Ranks, GiveThemWithTheOtherKernelsToo) {
  for (const Backend backend : {Backend::reference, Backend::emulate}) {
    const Problem problem = problems_for(GetParam().mesh)[0];
    compare_with_one_process(problem, backend, {.tolerance = 1e-3});
    compare_with_one_process(problem, backend,
                             {.tolerance = 1e-3, .preconditioner = Preconditioner::jacobi});
  }
}

TEST_P(Ranks, GiveThemOnAGpu) {
  if (!device_available()) GTEST_SKIP() << "no GPU";
  for (const Problem& problem : problems_for(GetParam().mesh)) {
    compare_with_one_process(problem, Backend::cuda);
    compare_with_one_process(problem, Backend::cuda, {.preconditioner = Preconditioner::jacobi});
  }
}

TEST_P(Ranks, KeepTheCallersOwnElementsInTheirOrder) {
  const Split& split = GetParam();
  const Space whole(split.mesh, split.order);
  const std::vector<int> partition = partition_at_random(whole.element_count(), split.ranks, 3);
  const Problem problem{.diffusivity = 2.0, .reaction = 0.5};
  std::vector<int> all(whole.element_count());
  std::iota(all.begin(), all.end(), 0);
  const Space alone(FlowCodeArrays(whole, all).view());
  const Solution wanted = solve(alone, problem);
  // Multigrid takes curves at other points too, where the mesh's differ from the polynomials.
  const SolveOptions jacobi{.preconditioner = Preconditioner::jacobi};
  expect_same_results(solve(alone, problem, jacobi), solve(whole, problem, jacobi));
  run_ranks(split.ranks, [&](const Communicator& ranks) {
    std::vector<int> own;
    for (int element = std::ssize(partition) - 1; element >= 0; --element) {
      if (partition[element] == ranks.rank()) own.push_back(element);
    }
    const Space space(FlowCodeArrays(whole, own).view(), ranks, 1);
    const Solution got = solve(space, problem, {.execution = {Backend::cpu, 1}});
    expect_same_results(got, wanted);
    ASSERT_EQ(space.element_count(), std::ssize(own));
    for (std::int64_t element = 0; element < space.element_count(); ++element) {
      EXPECT_EQ(space.element_number(element), 1 + 3 * own[element]);
      EXPECT_TRUE(same_bits(element_values(got, element), element_values(wanted, own[element])));
    }
  });
}

void expect_refusal_on_both_ranks(const std::function<void(const Communicator&)>& work,
                                  const std::string& words) {
  run_ranks(2, [&](const Communicator& ranks) {
    EXPECT_THAT([&] { work(ranks); }, ThrowsMessage<InputError>(HasSubstr(words)));
  });
}

TEST(RankErrors, ReachEveryRankAndNameTheGlobalElement) {
  const auto solve_singular_source = [](const Communicator& ranks) {
    solve(Space(box_mesh(4, 1, 1), 2, ranks), {.source = Formula("1/(x - 1)")});
  };
  expect_refusal_on_both_ranks(solve_singular_source, "in element 4");
  expect_refusal_on_both_ranks(solve_singular_source, "rank 1");
}

TEST(RankErrors, ArgumentsThatDisagreeAreRefused) {
  expect_refusal_on_both_ranks(
      [](const Communicator& ranks) { Space(box_mesh(2, 1, 1), 2 + ranks.rank(), ranks); },
      "the order");
  expect_refusal_on_both_ranks(
      [](const Communicator& ranks) { Space(box_mesh(2 + ranks.rank(), 1, 1), 2, ranks); },
      "number of elements");
  expect_refusal_on_both_ranks(
      [](const Communicator& ranks) { Space(box_mesh(2, 1, 1), 2, ranks, std::vector{0, 2}); },
      "element 2 to rank 2");
}

TEST(OwnElements, ThatDoNotFitTogetherAreRefused) {
  const Space whole(box_mesh(2, 1, 1), 4);
  const auto expect_refusal = [&](const std::function<void(FlowCodeArrays&)>& spoil,
                                  const char* words) {
    expect_refusal_on_both_ranks(
        [&](const Communicator& ranks) {
          FlowCodeArrays arrays(whole, {ranks.rank()});
          if (ranks.rank() == 1) spoil(arrays);
          Space(arrays.view(), ranks);
        },
        words);
  };
  expect_refusal([](FlowCodeArrays& arrays) { arrays.numbers[0] = 1; },
                 "two elements have the number 1");
  expect_refusal([](FlowCodeArrays& arrays) { arrays.ids.pop_back(); }, "point_ids has 124 values");
  expect_refusal([](FlowCodeArrays& arrays) { arrays.position[1][7] = NAN; },
                 "element 4 has a coordinate y");
  expect_refusal([](FlowCodeArrays& arrays) { std::swap(arrays.ids[30], arrays.ids[35]); },
                 "must be conforming");
  for (const int point : {5, 10, 15, 30, 35, 40, 55, 60, 65, 80, 85, 90}) {
    expect_refusal([&](FlowCodeArrays& arrays) { arrays.ids[point] = -1; }, "must be conforming");
  }
  expect_refusal([](FlowCodeArrays& arrays) { std::swap(arrays.position[0], arrays.position[1]); },
                 "element 4: the Jacobian");
}

TEST(OwnElements, HaveNoLabelsAndNoTopology) {
  const Space space(FlowCodeArrays(Space(box_mesh(2, 1, 1), 1), {1, 0}).view());
  EXPECT_THAT(space.label_counts(), testing::ElementsAre(testing::Pair("none", 10)));
  EXPECT_THROW(space.topology(), InputError);
  EXPECT_THROW(solve(space, {.boundary = {{dirichlet, "xmin", 0.0}}}), InputError);
}

}  // namespace
}  // namespace lockstep::test
