// The array functions on the GPU: checks, scratch and launches.
#include "array/arguments.hpp"
#include "array/axes/engine.hpp"
#include "array/reduce_kernels.hpp"
#include "array/stream_gpu.hpp"

namespace lockstep::array::backend {
namespace {

template <Real T>
void check_device_operands(const Operands<T>& operands) {
  check_operands(operands);
  if (!operands.a.empty()) StreamGpu::check_reachable(operands.a.data(), "the array");
  if (!operands.b.empty()) StreamGpu::check_reachable(operands.b.data(), "the second array");
}

int blocks_for(std::size_t size) {
  return reduce_blocks(size, reduce_blocks_per_multiprocessor * StreamGpu::multiprocessors());
}

}  // namespace

template <Real T>
T Device<T>::reduce(const Operands<T>& operands, Stream stream) {
  check_operands(operands);
  StreamGpu gpu(stream);
  T* const on_gpu = static_cast<T*>(gpu.scratch(sizeof(T)));
  reduce_async(operands, on_gpu, stream);
  T result = 0;
  gpu.fetch(&result, on_gpu, sizeof(T));
  return result;
}

template <Real T>
void Device<T>::reduce_async(const Operands<T>& operands, T* result, Stream stream) {
  check_device_operands(operands);
  StreamGpu::check_reachable(result, "the result");
  const int blocks = blocks_for(operands.a.size());
  if (operands.reduction == Reduction::min || operands.reduction == Reduction::max) {
    const internal::StreamScratch partials(blocks * sizeof(T), stream);
    launch_extreme(on_device, operands, blocks, partials.as<T>(), result, stream);
    return;
  }
  const internal::StreamScratch sum(sizeof(ExactSum), stream);
  sum.fill(0);
  launch_accumulate(on_device, operands, blocks, sum.as<ExactSum>(), stream);
  launch(on_device, {.stream = stream}, RoundKernel{}, sum.as<ExactSum>(), result);
}

template <Real T>
void Device<T>::accumulate(const Operands<T>& operands, ExactSum* sum, Stream stream) {
  check_device_operands(operands);
  StreamGpu::check_reachable(sum, "the sum");
  launch_accumulate(on_device, operands, blocks_for(operands.a.size()), sum, stream);
  launch(on_device, {.stream = stream}, CarryKernel{}, sum);
}

template <Real T>
void Device<T>::scan(Scan kind, std::span<const T> in, std::span<T> out, Stream stream) {
  check_scan<T>(in, out);
  if (in.empty()) return;
  StreamGpu::check_reachable(in.data(), "the input");
  StreamGpu::check_reachable(out.data(), "the output");
  make_gpu_engine(stream)->scan({in, out, std::ssize(in), kind});
}

template struct Device<float>;
template struct Device<double>;

}  // namespace lockstep::array::backend
