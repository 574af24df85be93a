// Where the reusable solver's arrays are, and when it asks for more.
#include <gmock/gmock.h>

#include <thread>

#include <lockstep/error.hpp>

#include "elliptic/allocations.hpp"
#include "elliptic/manufactured.hpp"
#include "support/backends.hpp"
#include "support/meshes.hpp"

namespace lockstep::test {
namespace {

class SolverMemory : public EveryWay {};
LOCKSTEP_TEST_EVERY_WAY(SolverMemory);

TEST_P(SolverMemory, AllocatesNothingInASolve) {
  if (execution().backend == Backend::emulate) GTEST_SKIP() << "the host executor allocates";
  const Manufactured known{Space(mixed_mesh(), 4)};
  const Values load = known.load(1.0, 0.0);
  for (const Preconditioner preconditioner : {Preconditioner::multigrid, Preconditioner::jacobi}) {
    for (const ConstField mask : {ConstField(known.mask), ConstField()}) {
      Solver solver(known.space, {.mask = mask},
                    {.execution = execution(), .preconditioner = preconditioner});
      Values u = known.start();
      Values again = u;
      solver.solve(u, load);
      const std::int64_t before = allocations_so_far();
      solver.solve(again, load);
      solver.precondition(u, load);
      EXPECT_EQ(allocations_so_far(), before);
    }
  }
}

#if LOCKSTEP_HAS_CUDA
TEST(SolverOnTheGpu, KeepsItsGpuOnAnotherThread) {
  if (!device_available()) GTEST_SKIP() << "no GPU";
  int gpus = 0;
  check_cuda(cudaGetDeviceCount(&gpus), "counting the GPUs");
  const Manufactured known{Space(mixed_mesh(), 3)};
  const Values load = known.load(known.diffusivity, 0.0);
  std::unique_ptr<Solver> solver;
  std::jthread([&] {
    check_cuda(cudaSetDevice(gpus - 1), "choosing the GPU");
    solver = std::make_unique<Solver>(known.space, Helmholtz{known.diffusivity, 0.0, known.mask});
  }).join();
  EXPECT_EQ(solver->execution().gpu, gpus - 1);
  Values u = known.start();
  EXPECT_TRUE(solver->solve(u, load).converged);
  EXPECT_EQ(detail::current_device(), 0);
  EXPECT_THROW(Solver(known.space, {}, {.execution = {.gpu = gpus}}), DeviceError);
}

TEST(SolverOnTheGpu, TakesDeviceArraysOnTheCallersStream) {
  if (!device_available()) GTEST_SKIP() << "no GPU";
  const Manufactured known{Space(mixed_mesh(), 7)};
  const Values load = known.load(known.diffusivity, 0.0);
  Values wanted = known.start();
  Solver(known.space, {known.diffusivity, 0.0, known.mask}, {.execution = one_core})
      .solve(wanted, load);

  Execution gpu{Backend::cuda};
  check_cuda(cudaStreamCreateWithFlags(&gpu.stream, cudaStreamNonBlocking), "creating a stream");
  const std::shared_ptr<CUstream_st> stream(gpu.stream, cudaStreamDestroy);
  const auto on_gpu = [&](const Values& values) {
    return internal::Buffer<double>::copy_of(gpu, values);
  };
  Solver solver(known.space, {on_gpu(known.diffusivity).span(), 0.0, on_gpu(known.mask).span()},
                {.execution = gpu});
  // The load is made on the stream just before the solve, and nothing waits in between.
  const auto u = on_gpu(known.start());
  const auto exact = on_gpu(known.exact);
  const auto diffusivity = on_gpu(known.diffusivity);
  const internal::Buffer<double> made(gpu, u.size());
  const Operators operators(known.space, gpu);
  operators.helmholtz(made.span(), exact.span(), diffusivity.span(), 0.0);
  solver.solve(u.span(), made.span());
  EXPECT_TRUE(same_bits(u.on(one_core).span(), wanted));
}
#endif

}  // namespace
}  // namespace lockstep::test
