// The array functions on the caller's streams and in graphs.
#include <lockstep/array.hpp>

#include "array/expected.hpp"
#include "array/matmul_case.hpp"
#include "coop/sides.hpp"

namespace lockstep::test {
namespace {

class ArraysOnStreams : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_gpu()) GTEST_SKIP() << "no GPU";
  }

  static std::shared_ptr<CUstream_st> make_stream() {
    Stream stream = nullptr;
    check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    check_cuda(cudaDeviceSynchronize(), "finishing uploads");
    return {stream, cudaStreamDestroy};
  }

  static void capture_and_replay_twice(const std::function<void(Stream)>& enqueue) {
    const auto stream = make_stream();
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    check_cuda(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal), "capturing");
    enqueue(stream.get());
    check_cuda(cudaStreamEndCapture(stream.get(), &graph), "capturing");
    check_cuda(cudaGraphInstantiate(&executable, graph), "instantiating");
    for (int replay = 0; replay < 2; ++replay) {
      check_cuda(cudaGraphLaunch(executable, stream.get()), "replaying");
    }
    synchronize(on_device, stream.get());
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
  }
};

TEST_F(ArraysOnStreams, AGraphCanCaptureAndReplayThem) {
  const std::vector<double> values = random_values<double>(300001);
  Buffer data(Side::device, values);
  Buffer results(Side::device, std::vector<double>(4));
  capture_and_replay_twice([&](Stream stream) {
    array::inclusive_scan(on_device, data.span(), data.span(), stream);
    array::sum_async(on_device, data.span(), results.data(), stream);
    array::dot_async(on_device, data.span(), data.span(), results.data() + 1, stream);
    array::min_async(on_device, data.span(), results.data() + 2, stream);
    array::max_async(on_device, data.span(), results.data() + 3, stream);
  });

  const std::vector<double> twice = expected_scan(expected_scan(values));
  const Reductions<double> expected = expected_reductions(twice, twice);
  EXPECT_TRUE(same_bits(results.read(), {expected.sum, expected.dot, expected.min, expected.max}));
}

// Run alone, this is also the first use of the tensor cores, whose check must stay out of the
// graph.
TEST_F(ArraysOnStreams, AGraphCanCaptureAProductOfMisalignedFactors) {
  MatmulCase product(101, 131, 75, 16);
  Buffer a(Side::device, product.a.storage);
  Buffer b(Side::device, product.b.storage);
  Buffer c(Side::device, product.c.storage);
  array::MatmulOptions options{.beta = 0.5, .group_rows = 2, .group_columns = 1};
  capture_and_replay_twice([&](Stream stream) {
    options.stream = stream;
    array::matmul(on_device, product.a.in(a.data()), product.b.in(b.data()), product.c.in(c.data()),
                  options);
  });
  product.c.storage = product.by_the_loop(options);
  EXPECT_TRUE(same_bits(c.read(), product.by_the_loop(options)));
}

TEST_F(ArraysOnStreams, LongScansOnTwoStreamsAtOnceRepeatTheCpusBits) {
  const std::vector<double> values = random_values<double>(20000003);
  std::vector<double> expected(values.size());
  array::inclusive_scan(on_host, values, expected);
  Buffer in(Side::device, values);
  Buffer<double> outs[] = {{Side::device, values}, {Side::device, values}};
  const std::shared_ptr<CUstream_st> streams[] = {make_stream(), make_stream()};
  for (int round = 0; round < 3; ++round) {
    for (const int i : {0, 1}) {
      array::inclusive_scan(on_device, in.span(), outs[i].span(), streams[i].get());
    }
    for (const int i : {0, 1}) {
      synchronize(on_device, streams[i].get());
      ASSERT_TRUE(same_bits(outs[i].read(), expected));
    }
  }
}

TEST_F(ArraysOnStreams, HostMemoryIsRefusedWhereTheGpuCannotReachIt) {
  int reachable = 0;
  check_cuda(cudaDeviceGetAttribute(&reachable, cudaDevAttrPageableMemoryAccess, 0), "asking");
  if (reachable != 0) GTEST_SKIP() << "this GPU reaches all host memory";
  EXPECT_THROW(array::sum(on_device, std::vector<float>(4)), InputError);
  double entries[2] = {};
  const auto factor = array::row_major(entries, 1, 1);
  EXPECT_THROW(array::matmul(on_device, factor, factor, array::row_major(entries + 1, 1, 1)),
               InputError);
}

}  // namespace
}  // namespace lockstep::test
