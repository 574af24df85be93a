#include "runtime/replay.hpp"

#include <memory>

#include <lockstep/coop/device.hpp>

namespace lockstep::internal {

#if LOCKSTEP_HAS_CUDA
namespace {

std::shared_ptr<CUgraph_st> capture(const Execution& execution, const KernelSequence& sequence) {
  // The caller's stream may be the default one, which cannot be captured.
  Execution capturing = execution;
  check_cuda(cudaStreamCreateWithFlags(&capturing.stream, cudaStreamNonBlocking),
             "creating a stream");
  const std::shared_ptr<CUstream_st> stream(capturing.stream, cudaStreamDestroy);

  check_cuda(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal),
             "recording a graph");
  cudaGraph_t graph = nullptr;
  try {
    sequence(capturing);
  } catch (...) {
    if (cudaStreamEndCapture(stream.get(), &graph) == cudaSuccess) cudaGraphDestroy(graph);
    throw;
  }
  check_cuda(cudaStreamEndCapture(stream.get(), &graph), "recording a graph");
  return {graph, cudaGraphDestroy};
}

}  // namespace
#endif

std::function<void()> record(const Execution& execution, const KernelSequence& sequence) {
#if LOCKSTEP_HAS_CUDA
  if (execution.backend == Backend::cuda) {
    cudaGraphExec_t instance = nullptr;
    check_cuda(cudaGraphInstantiate(&instance, capture(execution, sequence).get(), 0),
               "preparing a graph");
    return [graph = std::shared_ptr<CUgraphExec_st>(instance, cudaGraphExecDestroy),
            stream = execution.stream] {
      check_cuda(cudaGraphLaunch(graph.get(), stream), "launching a graph");
    };
  }
#endif
  return [execution, sequence] { sequence(execution); };
}

}  // namespace lockstep::internal
