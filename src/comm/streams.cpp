#include "comm/streams.hpp"

#include <lockstep/array.hpp>
#include <lockstep/coop/device.hpp>

#include "comm/extremes.hpp"
#include "comm/network.hpp"
#include "runtime/buffer.hpp"

namespace lockstep::internal {

void finish_stream(const Communicator& communicator, [[maybe_unused]] const Execution& execution) {
  Communicator::Network* network = communicator.network();
#if LOCKSTEP_HAS_CUDA
  if (uses_device_memory(execution)) {
    const detail::CurrentGpu gpu(execution.gpu);
    // A failure ends the kernels' waits, and so this one.
    const bool listens = network != nullptr && !network->watch().transport_is_lost();
    for (Stopwatch clock; listens && cudaStreamQuery(execution.stream) == cudaErrorNotReady;) {
      network->watch().follow_kernels();
      network->transport()->idle(clock.seconds());
    }
    check_cuda(cudaStreamSynchronize(execution.stream), "waiting for the GPU");
  }
#endif
  if (network != nullptr) network->watch().check();
}

void fetch(const Communicator& ranks, const Execution& execution, void* target, const void* source,
           std::size_t bytes) {
  if (ranks.size() > 1) finish_stream(ranks, execution);
  copy_bytes(execution, target, source, bytes);
}

double extreme_on_backend(const Communicator& ranks, const Execution& execution,
                          std::span<const double> values, double sign) {
  if (ranks.size() > 1) finish_stream(ranks, execution);
  const detail::CurrentGpu gpu(execution.gpu);
  const auto on_side = [&](const auto& side) {
    return sign > 0 ? array::max(side, values, execution.stream)
                    : array::min(side, values, execution.stream);
  };
  const double own = uses_device_memory(execution)
                         ? on_side(on_device)
                         : on_side(OnHost{.cpu_threads = execution.threads});
  double maxima[] = {std::isnan(own) ? 1.0 : 0.0, sign * own};
  all_reduce_max(ranks, maxima);
  return maxima[0] > 0 ? NAN : sign * maxima[1];
}

}  // namespace lockstep::internal
