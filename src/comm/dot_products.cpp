#include <lockstep/dot_products.hpp>

#include <fmt/format.h>

#include <lockstep/array/backend.hpp>

#include "comm/arguments.hpp"
#include "comm/collectives.hpp"
#include "comm/failure.hpp"
#include "comm/streams.hpp"
#include "runtime/stream_scratch.hpp"

namespace lockstep {
namespace internal {
namespace {

namespace backend = array::backend;

template <Real T>
backend::Operands<T> operands_of(const DotProduct<T>& product) {
  return {backend::Reduction::dot, product.a, product.b, product.weights};
}

template <Real T>
void check_product(const Execution& execution, const DotProduct<T>& product) {
  const std::size_t size = product.a.size();
  if (product.b.size() != size || (!product.weights.empty() && product.weights.size() != size)) {
    throw InputError(
        fmt::format("a dot product needs arrays of one length, not {} and {} with {} weights", size,
                    product.b.size(), product.weights.size()));
  }
  for (const std::span<const T> array : {product.a, product.b, product.weights}) {
    check_array(execution, array.data(), array.size());
  }
}

template <Real T>
std::vector<ExactSum> own_sums(const Communicator& communicator, const Execution& execution,
                               const std::vector<DotProduct<T>>& products) {
  std::vector<ExactSum> sums(products.size());
#if LOCKSTEP_HAS_CUDA
  if (uses_device_memory(execution) && !sums.empty()) {
    const StreamScratch on_gpu(sums.size() * sizeof(ExactSum), execution.stream);
    on_gpu.fill(0);
    for (auto* sum = on_gpu.as<ExactSum>(); const DotProduct<T>& product : products) {
      backend::Device<T>::accumulate(operands_of(product), sum++, execution.stream);
    }
    fetch(communicator, execution, sums.data(), on_gpu.as<ExactSum>(),
          sums.size() * sizeof(ExactSum));
    return sums;
  }
#endif
  for (ExactSum* sum = sums.data(); const DotProduct<T>& product : products) {
    backend::Host<T>::accumulate({.cpu_threads = execution.threads}, operands_of(product), sum++);
  }
  finish_stream(communicator, execution);
  return sums;
}

template <Real T>
std::vector<T> reduce(const Communicator& communicator, const std::vector<DotProduct<T>>& products,
                      const Execution& wanted) {
  std::vector<T> results;
  collectively(communicator, [&] {
    const Execution execution = resolve_on(communicator, wanted);
    const detail::CurrentGpu gpu(execution.gpu);
    for (const DotProduct<T>& product : products) check_product(execution, product);
    std::vector<ExactSum> sums = own_sums(communicator, execution, products);
    all_reduce(communicator, sums);
    for (const ExactSum& sum : sums) results.push_back(sum.round<T>());
  });
  return results;
}

}  // namespace
}  // namespace internal

std::vector<double> dot_products(const Communicator& communicator,
                                 const std::vector<DotProduct<double>>& products,
                                 const Execution& execution) {
  return internal::reduce(communicator, products, execution);
}

std::vector<float> dot_products(const Communicator& communicator,
                                const std::vector<DotProduct<float>>& products,
                                const Execution& execution) {
  return internal::reduce(communicator, products, execution);
}

}  // namespace lockstep
